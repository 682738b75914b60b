package locks

import (
	"context"
	"time"

	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/thread"
	"github.com/jthreads/jthreads/internal/waitq"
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
	awaiting prim.Var[int]        // threads inside await; used by the lock's owner alone
	waiters  waitq.Queue[request] // guarded by the lock's mutex
}

func (l *lock) newCondition(public any) *Condition {
	if l.public.Load() == nil {
		v := new(prim.Var[any])
		v.Set(public)
		l.public.Store(v)
	}
	c := new(Condition)
	c.lock.Set(l)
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
	_, err := c.awaitWithin("Await", thread.Limit{})
	return err
}

// AwaitContext is [Condition.Await], but also ends with ctx and returns its
// error. If ctx is already done it does not release the lock.
//
// Java: Condition.await(), with a second way to cancel it.
func (c *Condition) AwaitContext(ctx context.Context) error {
	_, err := c.awaitWithin("AwaitContext", thread.Until(ctx, "AwaitContext"))
	return err
}

// AwaitTimeout is [Condition.Await] for at most d, plus the time to get the lock
// back. It reports whether the caller was signalled. If d is zero or less it
// only releases the lock and takes it again.
//
// Java: Condition.await(long, TimeUnit).
func (c *Condition) AwaitTimeout(d time.Duration) (signalled bool, err error) {
	return c.awaitWithin("AwaitTimeout", thread.After(d))
}

// AwaitUninterruptibly is [Condition.Await], but an interrupt only sets the flag.
//
// Java: Condition.awaitUninterruptibly.
func (c *Condition) AwaitUninterruptibly() {
	c.await(c.ownedLock("AwaitUninterruptibly"), thread.OnCondition.Uninterruptible(), thread.Limit{})
}

func (c *Condition) awaitWithin(op string, limit thread.Limit) (signalled bool, err error) {
	l := c.ownedLock(op)
	if err := waitq.Check(limit); err != nil {
		return false, err
	}
	if c.await(l, thread.OnCondition, limit) {
		return true, nil
	}
	return false, waitq.Cause(limit)
}

func (c *Condition) await(l *lock, kind thread.Kind, limit thread.Limit) bool {
	t, holds := thread.Current(), l.holds.Get()
	c.awaiting.Set(c.awaiting.Get() + 1)

	// The next owner needs the mutex to signal, and t is queued by then.
	w := l.admit(l.surrender())
	l.publish(w, l.waiters.Len() > 0)
	terms := waitq.Terms{Blocker: c, Lock: l, Limit: limit, Kind: kind}
	_, signalled := c.waiters.Wait(&l.mu, terms, request{writer: t})

	// A signal moved t to the lock's queue, where its turn has now come.
	l.contend(l.guard(), t, waitq.Terms{Blocker: l.Public(), Kind: uninterruptible}, signalled)
	l.holds.Set(holds)
	c.awaiting.Set(c.awaiting.Get() - 1)
	return signalled
}

// Signal moves the longest waiter to the lock's queue. With no waiter it does
// nothing.
//
// Java: Condition.signal.
func (c *Condition) Signal() {
	if l := c.ownedLock("Signal"); c.awaiting.Get() > 0 {
		w := l.freeze()
		c.waiters.Transfer(&l.waiters)
		l.thaw(w)
	}
}

// SignalAll is [Condition.Signal] for every waiter.
//
// Java: Condition.signalAll.
func (c *Condition) SignalAll() {
	if l := c.ownedLock("SignalAll"); c.awaiting.Get() > 0 {
		w := l.freeze()
		for c.waiters.Len() > 0 {
			c.waiters.Transfer(&l.waiters)
		}
		l.thaw(w)
	}
}

// WaitQueueLength returns the number of threads that wait to be signalled. One
// that is just giving up may still count.
//
// Java: ReentrantLock.getWaitQueueLength.
func (c *Condition) WaitQueueLength() int {
	l := c.ownedLock("WaitQueueLength")
	l.mu.Lock()
	defer l.mu.Unlock()
	return c.waiters.Len()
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
