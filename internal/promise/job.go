package promise

import (
	"cmp"
	"runtime/debug"

	"github.com/jthreads/jthreads/internal/thread"
)

// A Job is a promise with the function that is to complete it, as a dispatcher sees
// it.
type Job interface {
	// Run is Perform, and then runs what that has made ready.
	Run()
	// Perform calls the function, unless that has begun or the promise is done, and
	// completes the promise with its result, panic or Goexit. A [Periodic] job that has
	// succeeded stays pending instead, and again is true. o may be nil.
	Perform(o Observer) (ready Ready, again bool)
	// SetOrigin says where the job waits. It reports false if the promise is done.
	SetOrigin(Origin) bool

	Fail(err error) (Ready, bool)
	Cancel(interrupt bool) (Ready, bool)
	IsCancelled() bool
}

// An Observer is a thread that performs a job, and follows how that goes.
type Observer interface {
	// Thread returns the caller's thread, more quickly than looking it up.
	Thread() *thread.Thread
	// Returned is called when the function has ended, before the outcome can be seen.
	Returned(err error)
}

// A Kind says how a job is performed.
type Kind uint8

// The kinds of job.
const (
	Plain         Kind = iota // Cancel interrupts nobody
	Interruptible             // Cancel can interrupt whoever performs it
	Periodic                  // the same, and it can be performed until it fails
)

// InitJob makes p, a zero Promise, the job of fn. origin may be nil.
func (p *Promise[T]) InitJob(fn func() (T, error), kind Kind, origin Origin) {
	p.core.init(origin)
	p.core.kind.Set(kind)
	p.fn.Set(fn)
}

// NewJob returns the job of fn.
func NewJob[T any](fn func() (T, error), kind Kind) *Promise[T] {
	p := new(Promise[T])
	p.InitJob(fn, kind, nil)
	return p
}

// SetOrigin implements [Job].
func (p *Promise[T]) SetOrigin(origin Origin) bool {
	if !p.core.lockIfPending() {
		return false
	}
	p.core.origin.Set(origin)
	p.core.mu.Unlock()
	return true
}

// CancelIfWaiting is Cancel, unless the job has begun.
func (p *Promise[T]) CancelIfWaiting() Ready {
	p.core.mu.Lock()
	if p.fn.Get() == nil {
		p.core.mu.Unlock()
		return Ready{}
	}
	var zero T
	return p.preempt(zero, Cancellation, false)
}

// Run implements [Job].
func (p *Promise[T]) Run() {
	ready, _ := p.Perform(nil)
	ready.Run()
}

// Perform implements [Job].
func (p *Promise[T]) Perform(o Observer) (ready Ready, again bool) {
	c := &p.core
	var self *thread.Thread
	switch {
	case c.kind.Get() == Plain:
	case o != nil:
		self = o.Thread()
	default:
		self = thread.Current()
	}
	c.mu.Lock()
	fn := p.fn.Get()
	if fn == nil {
		c.mu.Unlock()
		return Ready{}, false
	}
	p.fn.Set(nil)
	c.runner.Set(self)
	c.mu.Unlock()

	c.edge.Acquire()
	var v T
	err, exiting := thread.ErrGoexit, true
	defer func() {
		if exiting {
			ready, _ = p.finish(fn, v, err, o, self)
			ready.Run()
		}
	}()
	call(fn, &v, &err)
	exiting = false
	return p.finish(fn, v, err, o, self)
}

// finish ends a performance by self.
func (p *Promise[T]) finish(fn func() (T, error), v T, err error, o Observer, self *thread.Thread) (ready Ready, again bool) {
	c := &p.core
	if o != nil {
		o.Returned(err)
	}
	failure := failureOf(err)
	c.mu.Lock()
	if c.isDone.Load() != 0 {
		c.awaitInterrupt(self)
		return Ready{}, false
	}
	if c.runner.Set(nil); err != nil || c.kind.Get() != Periodic {
		return p.publish(v, cmp.Or(c.failure.Get(), failure)), false
	}
	c.edge.Release()
	p.fn.Set(fn)
	c.mu.Unlock()
	return Ready{}, true
}

// interruptRunner is how Cancel interrupts. That runs the user's code, so the mutex is
// not held. The runner waits for it in awaitInterrupt, so the interrupt cannot reach
// what it does next.
func (c *Core) interruptRunner(runner *thread.Thread) {
	defer func() {
		c.mu.Lock()
		c.runner.Set(nil)
		c.wakeWaiters()
		c.mu.Unlock()
	}()
	runner.InterruptTask()
}

// awaitInterrupt unlocks the mutex of a promise that was done before its function, and
// returns once interruptRunner has, if that is called. self may be nil for a Plain job.
func (c *Core) awaitInterrupt(self *thread.Thread) {
	if c.runner.Get() == nil {
		c.mu.Unlock()
	} else {
		c.waiters.Push(self.WaitNode())
		self.Block(thread.Reason{}, thread.Terms{}.Uninterruptible(), &c.mu)
	}
	if self != nil && c.failure.Get() == Cancellation {
		self.EndTask()
	}
}

// call stores the results of fn, where a panic is an error. After Goexit it does not
// return, and its caller must still give the outcome and run what is ready.
func call[T any](fn func() (T, error), v *T, err *error) {
	defer Recover(err)
	*v, *err = fn()
}

// Recover is deferred to make a panic the error.
func Recover(err *error) {
	if value := recover(); value != nil {
		*err = &thread.PanicError{Value: value, Stack: debug.Stack()}
	}
}
