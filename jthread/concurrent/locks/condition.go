package locks

import (
	"context"
	"time"

	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/thread"
	"github.com/jthreads/jthreads/internal/waitq"
	"github.com/jthreads/jthreads/jthread"
)

// A Condition is a wait set of a lock, which may have many. Get one from
// [ReentrantLock.NewCondition] or [ReentrantRWLock.NewCondition].
//
// Every method panics with monitor.ErrIllegalMonitorState unless the caller
// owns the lock.
//
// Java: Condition.
type Condition struct {
	lock     prim.Var[*lock]
	self     prim.Var[thread.Lock]
	awaiting prim.Var[int]        // threads inside await; used by the lock's owner alone
	waiters  waitq.Queue[request] // guarded by the lock's mutex
}

func (l *lock) newCondition(self thread.Lock) *Condition {
	c := new(Condition)
	c.lock.Set(l)
	c.self.Set(self)
	return c
}

// Await releases every hold on the lock, read holds included, and waits to be
// signalled. Whatever the result, the caller has all its holds again on return.
// It never returns spuriously, but another thread may change the guarded state
// first, so call it in a loop.
//
// If the caller is interrupted before it is signalled, Await clears the flag and
// returns jthread.ErrInterrupted, without releasing the lock if the flag was
// already set. An Await that returns an error has not used up a signal.
//
// Java: Condition.await().
func (c *Condition) Await() error {
	_, err := c.await("Await", thread.Terms{})
	return err
}

// AwaitContext is [Condition.Await], but also ends with ctx and returns its
// error. If ctx is already done it does not release the lock.
//
// Java: Condition.await(), with a second way to cancel it.
func (c *Condition) AwaitContext(ctx context.Context) error {
	_, err := c.await("AwaitContext", thread.Until(ctx, "AwaitContext"))
	return err
}

// AwaitTimeout is [Condition.Await] for at most d, plus the time to get the lock
// back. It reports whether the caller was signalled. If d is zero or less it
// only releases the lock and takes it again.
//
// Java: Condition.await(long, TimeUnit).
func (c *Condition) AwaitTimeout(d time.Duration) (signalled bool, err error) {
	return c.await("AwaitTimeout", thread.After(d))
}

// AwaitNanos is [Condition.AwaitTimeout], but returns what is left of d once the
// caller has the lock back. That is zero or less after a timeout.
//
// Java: Condition.awaitNanos.
func (c *Condition) AwaitNanos(d time.Duration) (left time.Duration, err error) {
	start := time.Now()
	_, err = c.await("AwaitNanos", thread.After(d))
	return max(d, 0) - time.Since(start), err
}

// AwaitUntil is [Condition.AwaitTimeout] for the time until deadline.
//
// Java: Condition.awaitUntil.
func (c *Condition) AwaitUntil(deadline time.Time) (signalled bool, err error) {
	return c.await("AwaitUntil", thread.After(time.Until(deadline)))
}

// AwaitUninterruptibly is [Condition.Await], but an interrupt only sets the flag.
//
// Java: Condition.awaitUninterruptibly.
func (c *Condition) AwaitUninterruptibly() {
	_, _ = c.await("AwaitUninterruptibly", uninterruptible) // It cannot fail.
}

func (c *Condition) await(op string, terms thread.Terms) (signalled bool, err error) {
	l, t := c.ownedLock(op), thread.Current()
	if err := t.Check(terms); err != nil {
		return false, err
	}
	self, holds := c.self.Get(), l.holds.Get()
	c.awaiting.Set(c.awaiting.Get() + 1)

	reads := 0
	if holds.reading {
		reads = myReadHolds.Get().on(l)
	}

	// The next owner needs the mutex to signal, and t is queued by then.
	if l.release(l.surrender()); reads > 0 {
		l.countReads(-reads)
	}
	why := thread.Reason{Kind: thread.OnCondition, Blocker: c, Lock: self}
	_, signalled = c.waiters.Wait(t, (*guard)(l), why, terms, request{writer: t})

	// An interrupt that comes while t gets the lock back is not why it gave up.
	interrupted := !signalled && t.IsInterrupted() && !terms.Expired() && !t.TimedOut()
	if signalled {
		l.compete(t, self, uninterruptible) // A signal moved t to the lock's queue.
	} else {
		// In order, or a loop of waits with no time would keep the queue out.
		l.queueFor(t, self, uninterruptible, true)
	}
	if l.holds.Set(holds); reads > 0 {
		l.countReads(reads)
	}
	c.awaiting.Set(c.awaiting.Get() - 1)
	switch {
	case signalled:
		return true, nil
	case interrupted:
		return false, t.Check(terms)
	}
	return false, terms.Err()
}

// Signal moves the longest waiter to the lock's queue. With no waiter it does
// nothing.
//
// Java: Condition.signal.
func (c *Condition) Signal() {
	if l := c.ownedLock("Signal"); c.awaiting.Get() > 0 {
		l.freeze()
		c.waiters.Transfer(&l.waiters)
		l.thaw()
	}
}

// SignalAll is [Condition.Signal] for every waiter.
//
// Java: Condition.signalAll.
func (c *Condition) SignalAll() {
	if l := c.ownedLock("SignalAll"); c.awaiting.Get() > 0 {
		l.freeze()
		for c.waiters.Len() > 0 {
			c.waiters.Transfer(&l.waiters)
		}
		l.thaw()
	}
}

// WaitQueueLength returns the number of threads that wait to be signalled. One
// that is just giving up may still count.
//
// Java: ReentrantLock.getWaitQueueLength.
func (c *Condition) WaitQueueLength() int {
	l := c.ownedLock("WaitQueueLength")
	l.word.Mutex.Lock()
	defer l.word.Mutex.Unlock()
	return c.waiters.Len()
}

// WaitingThreads returns the threads that wait to be signalled, the longest first.
//
// Java: ReentrantLock.getWaitingThreads.
func (c *Condition) WaitingThreads() []*jthread.Thread {
	l := c.ownedLock("WaitingThreads")
	l.word.Mutex.Lock()
	defer l.word.Mutex.Unlock()
	return listThreads(nil, c.waiters.Threads())
}

// ownedLock returns c's lock. It panics, naming the public call op, unless the
// caller owns it.
func (c *Condition) ownedLock(op string) *lock {
	l := c.lock.Get()
	switch {
	case l == nil:
		panic(misuse(op, "the Condition was not made by NewCondition"))
	case !l.ownedByCaller():
		panic(misuse(op, notOwner))
	}
	return l
}
