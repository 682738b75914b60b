package locks

import (
	"context"
	"time"

	"github.com/jthreads/jthreads/internal/thread"
	"github.com/jthreads/jthreads/jthread"
)

// A ReentrantLock is a mutual exclusion lock that its owner may take again. The
// zero value is unlocked and not fair: a running thread may go ahead of waiting
// ones, but none of them starves. It must not be copied after first use.
//
// A thread can have [math.MaxInt32] holds; asking for more panics. A lock that a
// thread holds when it ends stays locked.
//
// Java: ReentrantLock.
type ReentrantLock struct{ impl lock }

// NewFairLock returns a lock that is granted in order of arrival; only
// [ReentrantLock.TryLock] goes ahead of waiting threads. Under contention it is
// much slower, since every release has to wake the next owner.
//
// Java: new ReentrantLock(true).
func NewFairLock() *ReentrantLock {
	l := new(ReentrantLock)
	l.impl.fair.Set(true)
	return l
}

// Lock takes one hold on l, waiting while another thread owns it. An interrupt
// only sets the flag.
//
// It panics if the caller's goroutine took l outside the running
// [jthread.Attach], which could never end.
//
// Java: Lock.lock.
func (l *ReentrantLock) Lock() {
	thread.Keyed(l, thread.FastKey, (*ReentrantLock).lockFast, (*ReentrantLock).lockSlow)
}

func (l *ReentrantLock) lockFast(key thread.Key) bool { return l.impl.retake(key) }
func (l *ReentrantLock) lockSlow(thread.Key)          { l.impl.lockSlow(l.self()) }

// LockInterruptibly is [ReentrantLock.Lock], but an interrupt ends it with
// [jthread.ErrInterrupted] and no new hold.
//
// Java: Lock.lockInterruptibly.
func (l *ReentrantLock) LockInterruptibly() error {
	return l.impl.lockInterruptibly("LockInterruptibly", l.self(), thread.Terms{})
}

// LockContext is [ReentrantLock.LockInterruptibly], but also ends with ctx and
// returns its error.
//
// Java: Lock.lockInterruptibly, with a second way to cancel it.
func (l *ReentrantLock) LockContext(ctx context.Context) error {
	return l.impl.lockContext(ctx, l.self())
}

// TryLock takes one hold and reports true, unless another thread owns l. It
// ignores the interrupt flag, and waiting threads even if l is fair.
//
// Java: Lock.tryLock().
func (l *ReentrantLock) TryLock() bool { return l.impl.tryLock() }

// TryLockTimeout is [ReentrantLock.LockInterruptibly] for at most d, and reports
// whether it took a hold. It respects fairness even if d is zero.
//
// Java: Lock.tryLock(long, TimeUnit).
func (l *ReentrantLock) TryLockTimeout(d time.Duration) (bool, error) {
	return l.impl.tryLockTimeout(l.self(), d)
}

// Unlock gives up one hold, and with the last one releases l. It panics if the
// caller does not own l.
//
// Java: Lock.unlock.
func (l *ReentrantLock) Unlock() {
	thread.Keyed(&l.impl, thread.FastKey, (*lock).unlockFast, (*lock).unlockSlow)
}

// IsHeldByCurrentThread reports whether the caller owns l.
//
// Java: ReentrantLock.isHeldByCurrentThread.
func (l *ReentrantLock) IsHeldByCurrentThread() bool { return l.impl.ownedByCaller() }

// HoldCount returns the number of holds that the caller has.
//
// Java: ReentrantLock.getHoldCount.
func (l *ReentrantLock) HoldCount() int { return l.impl.holdCount() }

// QueueLength returns the number of threads that wait for l. A condition's
// waiter counts from the time it is signalled.
//
// Java: ReentrantLock.getQueueLength.
func (l *ReentrantLock) QueueLength() int { return l.impl.queueLength() }

// QueuedThreads returns the threads that [ReentrantLock.QueueLength] counts, the
// longest waiter first.
//
// Java: ReentrantLock.getQueuedThreads.
func (l *ReentrantLock) QueuedThreads() []*jthread.Thread { return l.impl.queuedThreads() }

// IsLocked reports whether any thread owns l.
//
// Java: ReentrantLock.isLocked.
func (l *ReentrantLock) IsLocked() bool { return l.impl.ownerKey() != 0 }

// Owner returns the thread that owns l, or nil.
//
// Java: ReentrantLock.getOwner.
func (l *ReentrantLock) Owner() *jthread.Thread { return l.impl.ownerThread() }

// NewCondition returns a new wait set of l.
//
// Java: Lock.newCondition.
func (l *ReentrantLock) NewCondition() *Condition { return l.impl.newCondition(l.self()) }

// A lockView is a ReentrantLock as a thread.Lock.
type lockView ReentrantLock

func (l *ReentrantLock) self() thread.Lock { return (*lockView)(l) }

func (v *lockView) OwnerKey() thread.Key { return v.impl.ownerKey() }
func (v *lockView) Public() any          { return (*ReentrantLock)(v) }
