package promise

import "github.com/jthreads/jthreads/internal/thread"

// IsDone reports whether there is an outcome, and if so orders the caller after it.
func (c *Core) IsDone() bool {
	if c.isDone.Load() == 0 {
		return false
	}
	if c.channel.Get() != nil { // Whoever has seen the outcome must find it closed.
		c.mu.Lock()
		c.mu.Unlock() //nolint:staticcheck // Only the wait matters.
	}
	c.edge.Acquire()
	return true
}

// IsCancelled reports whether the outcome is [Cancellation].
func (p *Promise[T]) IsCancelled() bool {
	return p.core.IsDone() && p.core.failure.Get() == Cancellation
}

// Outcome returns the outcome, which the caller knows that there is.
func (p *Promise[T]) Outcome() (T, *Failure) { return p.value.Get(), p.core.failure.Get() }

// Get is the whole of the public call op, which waits parked on blocker. So no frame is
// left between the wait and its caller, where each would be slow to return through.
//
// If done, it returns the outcome, with the error that describe makes of a failure. That
// wins over any cause of giving up, on entry too. Otherwise the error is that of
// [thread.Terms.Check].
func (p *Promise[T]) Get(op string, blocker any, terms thread.Terms, describe func(*Failure) error) (v T, done bool, err error) {
	c := &p.Checked(op).core
	if c.isDone.Load() == 0 && terms.Err() == nil && !terms.Expired() {
		self := thread.Current()
		if c.lockIfPending() {
			c.waiters.Push(self.WaitNode())
			if !self.Block(thread.Reason{Blocker: blocker}, terms, &c.mu) {
				c.mu.Lock()
				c.waiters.Remove(self.WaitNode())
				c.mu.Unlock()
			}
		}
	}
	if !c.IsDone() {
		return v, false, terms.Check()
	}
	if failure := c.failure.Get(); failure != nil {
		err = describe(failure)
	}
	return p.value.Get(), true, err
}

// wakeWaiters is called under the mutex, which those that it wakes do not need again.
func (c *Core) wakeWaiters() {
	for t := c.waiters.Pop(); t != nil; t = c.waiters.Pop() {
		t.Signal() // One that has just given up will see the outcome anyway.
	}
}

// Done returns a channel that is closed at the outcome.
func (c *Core) Done() <-chan struct{} {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.channel.Get() == nil {
		if c.isDone.Load() != 0 {
			c.edge.Acquire()
			return closed
		}
		c.channel.Set(make(chan struct{}))
	}
	return c.channel.Get()
}

// closed is the channel of promises that were done before they had one. It belongs
// to no synctest bubble.
var closed = func() chan struct{} {
	c := make(chan struct{})
	close(c)
	return c
}()
