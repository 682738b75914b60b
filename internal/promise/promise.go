// Package promise implements futures: an outcome, the threads that wait for it, and
// the stages that depend on it. It knows no pool.
//
// A call that gives a promise its outcome does not run the stages. It returns them
// as a [Ready], for its caller to run once it holds nothing that they could need.
package promise

import (
	"errors"
	"time"

	"github.com/jthreads/jthreads/internal/list"
	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/race"
	"github.com/jthreads/jthreads/internal/thread"
)

// ErrCancelled is the cause that a cancelled promise passes to its stages.
var ErrCancelled = errors.New("task cancelled")

// A Failure is the outcome of a promise that did not succeed.
type Failure struct{ Err error }

// Cancellation is the failure of the promises that were cancelled, and of no others.
var Cancellation = &Failure{ErrCancelled}

func failureOf(err error) *Failure {
	if err == nil {
		return nil
	}
	return &Failure{err}
}

func (f *Failure) cause() error {
	if f == nil {
		return nil
	}
	return f.Err
}

// A Promise gets an outcome once: a value, and a failure unless it succeeded. It
// must have no exported or embedded field, since concurrent.Future would show it.
type Promise[T any] struct {
	core  Core
	value prim.Var[T]
	fn    prim.Var[func() (T, error)] // while it is a job that may begin; under the mutex
}

// A Core is the part of a Promise that does not depend on its type.
type Core struct {
	edge    race.Edge   // from the outcome, and each run of a job
	isDone  prim.Uint32 // stored last, under the mutex
	made    prim.Var[bool]
	kind    prim.Var[Kind]
	failure prim.Var[*Failure] // while a job is pending, one that wins over its own

	mu         prim.Mutex // guards the rest; a pool's mutex may be locked under it
	waiters    list.List[thread.Thread]
	dependents list.List[link]
	channel    prim.Var[chan struct{}] // made on demand, and only while pending
	origin     prim.Var[Origin]
	runner     prim.Var[*thread.Thread] // whom Cancel interrupts; once done, until it has
}

// An Origin is where a promise expects its outcome from: the sources of a stage, or
// the place of a job in a pool. If the outcome comes from elsewhere, it is told.
type Origin interface {
	// Withdraw is called under the promise's mutex, before anyone can see the outcome.
	// If it reports true, Release is called afterwards, under no lock.
	Withdraw() bool
	Release()
}

// New returns a pending promise.
func New[T any]() *Promise[T] {
	p := new(Promise[T])
	p.core.init(nil)
	return p
}

func (c *Core) init(origin Origin) {
	c.made.Set(true)
	c.origin.Set(origin)
}

// Core returns the part of p that does not depend on T.
func (p *Promise[T]) Core() *Core { return &p.core }

// Made reports whether p came from this package, and is neither nil nor a zero value.
func (p *Promise[T]) Made() bool { return p != nil && p.core.made.Get() }

// Checked returns p, and panics, naming the public call op, unless it was made.
func (p *Promise[T]) Checked(op string) *Promise[T] {
	if !p.Made() {
		panic(NotMade(op))
	}
	return p
}

// NotMade returns the error of passing op a promise that was not made.
func NotMade(op string) error {
	return thread.Misuse(thread.ErrIllegalArgument, "%s: the Future is nil, or was not made by Submit, NewFuture or their like", op)
}

// Complete gives p a value, and a failure if err is not nil. It reports false if p
// has an outcome already.
func (p *Promise[T]) Complete(v T, err error) (Ready, bool) {
	if !p.core.lockIfPending() {
		return Ready{}, false
	}
	return p.preempt(v, failureOf(err), false), true
}

// Fail is Complete with the zero value.
func (p *Promise[T]) Fail(err error) (Ready, bool) {
	var zero T
	return p.Complete(zero, err)
}

// Cancel makes [Cancellation] the outcome, and reports false if there is one already.
// It can interrupt the thread that is performing p.
func (p *Promise[T]) Cancel(interrupt bool) (Ready, bool) {
	if !p.core.lockIfPending() {
		return Ready{}, false
	}
	var zero T
	return p.preempt(zero, Cancellation, interrupt), true
}

// lockIfPending locks the mutex, unless it reports false.
func (c *Core) lockIfPending() bool {
	c.mu.Lock()
	if c.isDone.Load() != 0 {
		c.mu.Unlock()
		return false
	}
	return true
}

// settle gives p the outcome that its origin has produced, unless it has one.
func (p *Promise[T]) settle(v T, failure *Failure) Ready {
	if !p.core.lockIfPending() {
		return Ready{}
	}
	return p.publish(v, failure)
}

// preempt is publish for an outcome that does not come from p's origin.
func (p *Promise[T]) preempt(v T, failure *Failure, interrupt bool) Ready {
	c := &p.core
	origin, runner := c.origin.Get(), c.runner.Get()
	release := origin != nil && origin.Withdraw()
	if !interrupt {
		runner = nil
		c.runner.Set(nil)
	}
	ready := p.publish(v, failure)

	returned := false
	defer func() {
		if !returned { // Both calls can run the user's code.
			ready.Run()
		}
	}()
	if runner != nil {
		c.interruptRunner(runner)
	}
	if release {
		origin.Release()
	}
	returned = true
	return ready
}

// publish gives p its outcome and wakes its waiters. The mutex is locked on entry,
// and unlocked on return.
func (p *Promise[T]) publish(v T, failure *Failure) Ready {
	c := &p.core
	p.value.Set(v)
	p.fn.Set(nil)
	c.failure.Set(failure)
	c.origin.Set(nil)
	c.edge.Release()
	c.isDone.Store(1)
	if channel := c.channel.Get(); channel != nil {
		c.edge.Acquire() // so that the channel passes on a job's earlier runs
		close(channel)
	}
	if !c.waiters.Empty() {
		c.wakeWaiters()
	}
	ready := Ready{c.dependents}
	c.dependents = list.List[link]{}
	c.mu.Unlock()
	return ready
}

// Delay returns how long it is until p's origin is due, if that has a time.
func (p *Promise[T]) Delay() time.Duration {
	c := &p.core
	c.mu.Lock()
	defer c.mu.Unlock()
	if timed, ok := c.origin.Get().(interface{ Delay() time.Duration }); ok {
		return timed.Delay()
	}
	return 0
}
