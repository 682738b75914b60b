//go:build jthreads_explore

package explore

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"time"

	"github.com/jthreads/jthreads/internal/goid"
	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/thread"
)

const (
	maxTasks     = 16
	maxDecisions = 10_000
	maxAccesses  = 100_000

	notDeterministic = "the scenario is not deterministic"
)

// A Run is one schedule of a scenario. It is a TestingT for testify.
type Run struct {
	search     *search
	report     *report // nil unless steps are being recorded
	coroutines [maxTasks]*coroutine
	storage    [maxTasks]task
	channels   prim.Mark
	options    []option

	execution
}

// An execution is the part of a Run that each schedule starts afresh.
type execution struct {
	ahead     schedule // the turns still to take
	last      *turn
	decisions int32
	accesses  int
	branching bool // no state since the last turn had been seen before

	tasks      []task
	current    *task // nil once all have ended
	objects    []object
	invariants []func()
	now        time.Duration
	lastUnseen uint64 // the history of the last caller of Step

	inSetup bool
	peeking bool // operations are the explorer's own looks, not steps
	over    bool
	failure string
}

// A task is a goroutine of the scenario.
type task struct {
	*coroutine
	index int
	name  string
	ended bool
	calm  bool // never preempted

	// The step that it is about to take.
	op       string
	ready    func() bool
	settling bool          // it waits until no other can run
	behind   uint32        // the tasks that it has yielded to, by index
	timed    bool          // it can expire
	deadline time.Duration // if timed
	expired  bool          // it has had its free expiry

	history uint64
	clock   clock
}

func newRun(x *search) *Run {
	r := &Run{search: x}
	thread.SetDefaultHandler(r)
	return r
}

// Uncaught implements thread.Handler.
func (r *Run) Uncaught(t *thread.Thread, err error) {
	r.Errorf("uncaught in thread %q: %v\n%s", t.Name(), err, debug.Stack())
}

func (r *Run) close() {
	thread.SetDefaultHandler(nil)
	for _, c := range r.coroutines {
		if c != nil {
			c.close()
		}
	}
}

// execute runs the scenario once, and returns why it failed, or "".
func (r *Run) execute(turns schedule) string {
	r.execution = execution{
		ahead: turns, branching: r.report == nil,
		tasks: r.storage[:0], objects: r.objects[:0], invariants: r.invariants[:0],
	}
	prim.Control((*scheduler)(r))
	defer prim.Release()

	r.current = r.spawn(func() { r.search.Body(r) })
	r.current.name = "main"
	for r.current != nil && !r.over {
		r.current.resume()
	}
	r.over = true
	r.report.nameTasks(r.tasks)
	for i := range r.tasks {
		if c := r.coroutines[i]; c.body != nil {
			c.close()
			r.coroutines[i] = nil
		}
	}
	if r.failure == "" && len(r.ahead) > 0 {
		return r.misfit()
	}
	return r.failure
}

func (r *Run) spawn(body func()) *task {
	i := len(r.tasks)
	if i == maxTasks {
		r.Errorf("a scenario can have at most %d goroutines", maxTasks)
	}
	if r.coroutines[i] == nil {
		r.coroutines[i] = newCoroutine()
	}
	r.tasks = append(r.tasks, task{coroutine: r.coroutines[i], index: i, op: "begin"})
	t := &r.tasks[i]
	if parent := r.current; parent != nil {
		parent.note(uint64(i))
		t.calm, t.history, t.clock = parent.calm, parent.history, parent.clock
		parent.clock[parent.index]++
	}
	t.clock[i]++
	t.body = func() { r.runTask(t, body) }
	return t
}

func (r *Run) runTask(t *task, body func()) {
	returned := false
	defer func() {
		if v := recover(); r.over {
			return
		} else if v != nil {
			r.Errorf("panic: %v\n%s", v, debug.Stack())
		}
		t.ended = true
		r.current = r.next()
		if !returned {
			t.suspend() // Its Goexit must not spread to execute.
		}
	}()
	r.stepped(t)
	body()
	returned = true
}

// step returns when the caller has been chosen to do op.
func (r *Run) step(op string, ready func() bool) {
	switch {
	case r.over:
		runtime.Goexit()
	case goid.FastWorks && goid.Fast() != r.current.id:
		panic("explore: " + op + " on a goroutine that the explorer did not start")
	case r.peeking:
		if ready != nil && !ready() {
			r.Errorf("an invariant or condition would block in %s", op)
		}
		return
	}
	t := r.current
	t.op, t.ready = op, ready
	r.report.arrive(t)
	if r.current = r.next(); r.current != t {
		t.suspend()
	}
	r.stepped(t)
}

// stepped records that t is taking the step it waited for.
func (r *Run) stepped(t *task) {
	t.ready, t.settling, t.behind = nil, false, 0
	for i := range r.tasks {
		r.tasks[i].behind &^= 1 << t.index
	}
	// Before its next step it may read the clock, or poll a channel, unseen.
	t.note(r.lastUnseen ^ (uint64(r.now)<<8 | uint64(len(t.op))))
	r.report.step(t)
}

// Errorf fails the schedule. It does not return.
func (r *Run) Errorf(format string, args ...any) {
	if !r.over {
		r.over, r.failure = true, fmt.Sprintf(format, args...)
		r.current.suspend()
	}
	runtime.Goexit()
}

// FailNow fails the schedule. It does not return.
func (r *Run) FailNow() { r.Errorf("FailNow was called") }
