//go:build jthreads_explore

package explore

import (
	"context"
	"slices"

	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/status"
)

// Thread starts a watched thread. Only its body is explored: its start and end
// are never preempted, which saves most of the schedules. To explore those too,
// use jthread.New and [Run.Watch].
func (r *Run) Thread(name string, body func()) *jthread.Thread {
	defer r.calmly()()
	t := jthread.New(func() {
		self := r.current
		self.name, self.calm = name, false
		defer func() { self.calm = true }()
		body()
	})
	r.Watch(t)
	t.Start()
	return t
}

// calmly keeps the caller from being preempted until it runs the result.
func (r *Run) calmly() func() {
	t, was := r.current, r.current.calm
	t.calm = true
	return func() { t.calm = was }
}

// Go starts a plain goroutine, which is cheaper to explore than a thread.
func (r *Run) Go(name string, body func()) {
	t := r.spawn(body)
	t.name, t.calm = name, false
}

// Setup runs f in one order only, with no timer expiring while anything can run.
// With [Run.Settle], it brings a scenario to the state where its race begins.
func (r *Run) Setup(f func()) {
	r.inSetup = true
	f()
	r.inSetup = false
}

// Settle blocks until every other goroutine has ended or is blocked, as
// synctest.Wait does.
func (r *Run) Settle() {
	r.current.settling = true
	r.step("Settle", nil)
	r.followAll()
}

// Wait blocks until every other goroutine has ended.
func (r *Run) Wait() {
	self := r.current
	r.step("Wait", func() bool {
		for i := range r.tasks {
			if t := &r.tasks[i]; t != self && !t.ended {
				return false
			}
		}
		return true
	})
	r.followAll()
}

// Await blocks until cond holds. cond takes no steps and orders nothing, and it
// must not block or change anything.
func (r *Run) Await(cond func() bool) { r.step("Await", cond) }

// AwaitStatus blocks until t shows the word want.
func (r *Run) AwaitStatus(t *jthread.Thread, want status.Word) {
	r.Await(func() bool { return t.Status() == want })
}

// Step is a step for what the explorer cannot see: call it right before using a
// channel without blocking, or a plain variable that no lock guards. All such
// steps are ordered, as if they held one lock.
func (r *Run) Step(op string) {
	r.onChannels(op, prim.Update)
	r.lastUnseen = r.current.history
}

func (r *Run) onChannels(op string, effect prim.Effect) {
	r.step(op, nil)
	(*scheduler)(r).Sync(&r.channels, effect, 0)
}

// WithCancel returns a context whose Err and cancel are steps.
func (r *Run) WithCancel() (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(context.Background())
	return steppedContext{ctx, r}, func() {
		r.onChannels("cancel", prim.Update)
		cancel()
	}
}

type steppedContext struct {
	context.Context
	r *Run
}

func (c steppedContext) Err() error {
	c.r.onChannels("Context.Err", prim.Read)
	return c.Context.Err()
}

// Reach records that this schedule had one of the scenario's Outcomes.
func (r *Run) Reach(outcome string) { r.search.reached[outcome] = true }

// Invariant has check run after every step from now on. Like the condition of
// [Run.Await], it takes no steps.
func (r *Run) Invariant(check func()) { r.invariants = append(r.invariants, check) }

// Watch checks, after every step, that t shows one of the nine words and has
// made only a legal transition. It returns t.
func (r *Run) Watch(t *jthread.Thread) *jthread.Thread {
	r.peeking = true
	last := t.Status()
	r.peeking = false
	r.Invariant(func() {
		if now := t.Status(); now != last {
			if !slices.Contains(successors[last], now) {
				r.Errorf("illegal transition of %s from %v to %v", t.Name(), last, now)
			}
			last = now
		}
	})
	return t
}

// successors holds the words that may follow each word.
var successors = map[status.Word][]status.Word{
	status.WordNew: {status.WordRunnable},
	status.WordRunnable: {
		status.WordSleeping, status.WordInObjectWait, status.WordInObjectWaitTimed, status.WordParked,
		status.WordParkedTimed, status.WordBlockedOnMonitorEnter, status.WordTerminated,
	},
	status.WordSleeping:              {status.WordRunnable},
	status.WordInObjectWait:          {status.WordRunnable, status.WordBlockedOnMonitorEnter},
	status.WordInObjectWaitTimed:     {status.WordRunnable, status.WordBlockedOnMonitorEnter},
	status.WordParked:                {status.WordRunnable},
	status.WordParkedTimed:           {status.WordRunnable, status.WordParked}, // a condition's waiter, now wanting the lock
	status.WordBlockedOnMonitorEnter: {status.WordRunnable},
}
