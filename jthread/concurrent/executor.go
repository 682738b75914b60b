package concurrent

import (
	"cmp"
	"math"
	"strconv"
	"time"

	"github.com/jthreads/jthreads/internal/list"
	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/race"
	"github.com/jthreads/jthreads/internal/thread"
	"github.com/jthreads/jthreads/internal/waitq"
	"github.com/jthreads/jthreads/jthread"
)

// An Executor is a pool of worker threads that run tasks, at once or on a
// schedule. Get one from [NewFixedThreadPool] or [NewBoundedThreadPool], and end
// it with [Executor.Close]: until it is shut down its workers stay alive.
//
// Each of its first n tasks starts a worker. Workers are named "pool-N-thread-M",
// or "x-M" under jthread.WithName("x"). Unless the options say otherwise they are
// no daemons, have normal priority, and are in the group of the pool's maker.
//
// A task starts with its interrupt flag clear, unless [Executor.ShutdownNow] has
// been called. Its submission happens before it runs, and a run happens before
// the next run, the outcome and the pool's termination.
//
// Java: ScheduledExecutorService.
type Executor struct {
	ended race.Edge // from Shutdown and the end of each worker, to termination

	config   thread.Config // for every worker; the name lacks its number
	capacity int           // how many immediate tasks may be unfinished

	shortcut shortcut

	// Its mutex guards the rest too. It is released with unlock, which wakes
	// whoever the change concerns.
	guard
	phase     prim.Var[poolPhase]
	queue     taskQueue
	lastSeq   prim.Var[uint64]
	immediate prim.Var[int] // unfinished tasks, waiting or running
	scheduled prim.Var[int] // likewise

	workers    list.List[worker] // those whose threads have yet to end
	lastWorker prim.Var[uint64]
	vacancies  prim.Uint64 // workers yet to be started; never rises
	idle       idleWorkers
	awaiting   waitq.Queue[struct{}] // for termination
}

// A poolPhase is how far a pool's shutdown has come. It only advances.
type poolPhase uint8

const (
	accepting poolPhase = iota
	draining            // after Shutdown
	stopping            // after ShutdownNow
)

var lastPool prim.Uint64

// NewFixedThreadPool returns a pool of n workers, made with opts, that is never
// full. It panics with jthread.ErrIllegalArgument if n is less than 1.
//
// Java: Executors.newFixedThreadPool and newScheduledThreadPool.
func NewFixedThreadPool(n int, opts ...jthread.Option) *Executor {
	return newExecutor("NewFixedThreadPool", n, math.MaxInt, opts)
}

// NewBoundedThreadPool returns a pool of n workers, made with opts, that is full
// while n + backlog tasks from [Executor.Execute] and [Submit] are unfinished. It
// panics with jthread.ErrIllegalArgument if n is less than 1 or backlog is negative.
//
// Java: a ThreadPoolExecutor with an ArrayBlockingQueue and AbortPolicy.
func NewBoundedThreadPool(n, backlog int, opts ...jthread.Option) *Executor {
	return newExecutor("NewBoundedThreadPool", n, backlog, opts)
}

func newExecutor(op string, n, backlog int, opts []jthread.Option) *Executor {
	if n < 1 {
		panic(thread.Misuse(thread.ErrIllegalArgument, "%s: n is %d, and must be at least 1", op, n))
	}
	if backlog < 0 {
		panic(thread.Misuse(thread.ErrIllegalArgument, "%s: backlog is %d, and must not be negative", op, backlog))
	}
	e := &Executor{capacity: n + min(backlog, math.MaxInt-n)}
	e.pool.Set(e)
	e.vacancies.Store(uint64(n))

	c := &e.config
	if given := thread.Configure(opts); given != nil {
		*c = *given
	}
	if !c.HasName {
		c.Name = "pool-" + strconv.FormatUint(lastPool.Add(1), 10) + "-thread"
	}
	// A worker is made by whoever submits, and must not take after it.
	c.HasDaemon = true
	c.Priority = cmp.Or(c.Priority, thread.NormPriority)
	c.Group = cmp.Or(c.Group, thread.Current().Group())
	return e
}

// Execute has a worker run fn. It never waits: it returns [ErrRejected] if e has
// been shut down, and [ErrQueueFull] if e is full.
//
// A panic or runtime.Goexit in fn ends the worker as it would any thread, and
// another takes its place. A nil fn panics with jthread.ErrIllegalArgument.
//
// Java: Executor.execute.
func (e *Executor) Execute(fn func()) error {
	e.checkTask("Execute", fn == nil)
	t := new(task)
	t.job.Set(plainJob(fn))
	return e.accept(t, 0)
}

// checkTask panics if the public call op lacks a pool or a task.
func (e *Executor) checkTask(op string, isNil bool) {
	if e == nil || e.capacity == 0 {
		panic(thread.Misuse(thread.ErrIllegalArgument,
			"%s: the Executor is nil or was not made by NewFixedThreadPool or NewBoundedThreadPool", op))
	}
	if isNil {
		panic(thread.Misuse(thread.ErrIllegalArgument, "%s: nil task", op))
	}
}

// accept takes t on, to run after delay if it is scheduled, or says why not.
func (e *Executor) accept(t *task, delay time.Duration) error {
	if e.shortcut.take(t) {
		return nil
	}
	t.guard.Set(&e.guard)

	// Making a thread runs the user's code for inheritable locals, so it comes
	// first: the mutex is not held, and a panic leaves the pool as it was.
	var recruit *worker
	if e.vacancies.Load() > 0 {
		recruit = e.newWorker()
	}
	t.edge.Release()

	e.mu.Lock()
	if err := e.admit(t, delay); err != nil {
		e.mu.Unlock()
		return err
	}
	if recruit == nil || e.vacancies.Load() == 0 {
		e.dispatch(t)
		e.unlock()
		return nil
	}
	e.vacancies.Add(^uint64(0))
	if t.scheduled() {
		e.queue.push(t)
	} else {
		recruit.assign(t)
	}
	recruit.unlockAndStart()
	return nil
}

// admit counts t as unfinished and fixes its turn, unless it must be refused.
func (e *Executor) admit(t *task, delay time.Duration) error {
	switch {
	case e.phase.Get() != accepting:
		return ErrRejected
	case !t.scheduled() && e.immediate.Get() == e.capacity:
		return ErrQueueFull
	}
	e.count(t, +1)
	e.lastSeq.Set(e.lastSeq.Get() + 1)
	t.seq.Set(e.lastSeq.Get())
	if e.scheduled.Get() > 0 {
		t.due.Set(now().add(max(delay, 0)))
	} else {
		t.due.Set(longAgo) // Nothing can come before it, so spare the clock.
	}
	return nil
}

// retire forgets t, which is neither queued nor with a worker, and never runs
// again.
func (e *Executor) retire(t *task, end outcome) {
	e.count(t, -1)
	t.end(end)
}

func (e *Executor) count(t *task, delta int) {
	n := &e.immediate
	if t.scheduled() {
		n = &e.scheduled
	}
	n.Set(n.Get() + delta)
}

// unlock releases e.mu after a change, and wakes those who must act on it.
func (e *Executor) unlock() {
	e.reviewShortcut()
	e.summon()
	if e.awaiting.Len() > 0 && e.terminated() {
		e.awaiting.GrantAll(&e.mu, struct{}{})
	}
	e.mu.Unlock()
}
