package locks

import (
	"context"
	"sync"
	"time"

	"github.com/jthreads/jthreads/internal/thread"
	"github.com/jthreads/jthreads/jthread"
)

// A ReentrantRWLock is held by any number of readers or by one writer, and each
// may take it again. The zero value is unlocked and not fair. It must not be
// copied after first use.
//
// A new reader waits behind a waiting writer, and a thread that holds either
// lock does not. So a writer may downgrade: RLock, then Unlock. There is no
// upgrade: for a thread with only read holds, TryLock and TryLockTimeout report
// false at once, and the other write forms panic where Java's would hang.
//
// Inside [jthread.Attach], read holds that the goroutine took before count as
// another thread's, so Lock would wait for them forever.
//
// A thread can have [math.MaxInt32] holds of each kind; asking for more panics.
//
// Java: ReentrantReadWriteLock.
type ReentrantRWLock struct{ impl lock }

// NewFairRWLock returns a lock that is granted in order of arrival, to adjacent
// readers together. Only [ReentrantRWLock.TryLock], [ReentrantRWLock.TryRLock] and
// a thread that holds it already go ahead of waiting threads.
//
// Java: new ReentrantReadWriteLock(true).
func NewFairRWLock() *ReentrantRWLock {
	l := new(ReentrantRWLock)
	l.impl.fair.Set(true)
	return l
}

// Lock is [ReentrantLock.Lock] for the write lock.
//
// Java: WriteLock.lock.
func (l *ReentrantRWLock) Lock() {
	thread.Keyed(l, thread.FastKey, (*ReentrantRWLock).lockFast, (*ReentrantRWLock).lockSlow)
}

func (l *ReentrantRWLock) lockFast(key thread.Key) bool { return l.impl.retake(key) }
func (l *ReentrantRWLock) lockSlow(thread.Key)          { l.impl.lockSlow(l.self()) }

// LockInterruptibly is [ReentrantLock.LockInterruptibly] for the write lock.
//
// Java: WriteLock.lockInterruptibly.
func (l *ReentrantRWLock) LockInterruptibly() error {
	return l.impl.lockInterruptibly("LockInterruptibly", l.self(), thread.Terms{})
}

// LockContext is [ReentrantLock.LockContext] for the write lock.
//
// Java: WriteLock.lockInterruptibly, with a second way to cancel it.
func (l *ReentrantRWLock) LockContext(ctx context.Context) error {
	return l.impl.lockContext(ctx, l.self())
}

// TryLock is [ReentrantLock.TryLock] for the write lock.
//
// Java: WriteLock.tryLock().
func (l *ReentrantRWLock) TryLock() bool { return l.impl.tryLock() }

// TryLockTimeout is [ReentrantLock.TryLockTimeout] for the write lock.
//
// Java: WriteLock.tryLock(long, TimeUnit).
func (l *ReentrantRWLock) TryLockTimeout(d time.Duration) (bool, error) {
	return l.impl.tryLockTimeout(l.self(), d)
}

// Unlock is [ReentrantLock.Unlock] for the write lock. Read holds are kept.
//
// Java: WriteLock.unlock.
func (l *ReentrantRWLock) Unlock() {
	thread.Keyed(&l.impl, thread.FastKey, (*lock).unlockFast, (*lock).unlockSlow)
}

// IsHeldByCurrentThread reports whether the caller holds the write lock.
//
// Java: ReentrantReadWriteLock.isWriteLockedByCurrentThread.
func (l *ReentrantRWLock) IsHeldByCurrentThread() bool { return l.impl.ownedByCaller() }

// HoldCount returns the number of write holds that the caller has.
//
// Java: ReentrantReadWriteLock.getWriteHoldCount.
func (l *ReentrantRWLock) HoldCount() int { return l.impl.holdCount() }

// QueueLength returns the number of threads that wait to read or to write. A
// condition's waiter counts from the time it is signalled.
//
// Java: ReentrantReadWriteLock.getQueueLength.
func (l *ReentrantRWLock) QueueLength() int { return l.impl.queueLength() }

// QueuedThreads returns the threads that [ReentrantRWLock.QueueLength] counts, the
// longest waiter first.
//
// Java: ReentrantReadWriteLock.getQueuedThreads.
func (l *ReentrantRWLock) QueuedThreads() []*jthread.Thread { return l.impl.queuedThreads() }

// IsLocked reports whether any thread holds the write lock.
//
// Java: ReentrantReadWriteLock.isWriteLocked.
func (l *ReentrantRWLock) IsLocked() bool { return l.impl.ownerKey() != 0 }

// Owner returns the thread that holds the write lock, or nil.
//
// Java: ReentrantReadWriteLock.getOwner.
func (l *ReentrantRWLock) Owner() *jthread.Thread { return l.impl.ownerThread() }

// NewCondition returns a new wait set of the write lock.
//
// Java: WriteLock.newCondition.
func (l *ReentrantRWLock) NewCondition() *Condition { return l.impl.newCondition(l.self()) }

// RLock takes one read hold. An interrupt only sets the flag.
//
// It panics if the caller's goroutine took the write lock outside the running
// [jthread.Attach], which could never end.
//
// Java: ReadLock.lock.
func (l *ReentrantRWLock) RLock() { l.impl.rlock(l.self()) }

// RLockInterruptibly is [ReentrantRWLock.RLock], but an interrupt ends it with
// [jthread.ErrInterrupted] and no new hold.
//
// Java: ReadLock.lockInterruptibly.
func (l *ReentrantRWLock) RLockInterruptibly() error {
	_, err := l.impl.rlockWithin("RLockInterruptibly", l.self(), thread.Terms{})
	return err
}

// RLockContext is [ReentrantRWLock.RLockInterruptibly], but also ends with ctx
// and returns its error.
//
// Java: ReadLock.lockInterruptibly, with a second way to cancel it.
func (l *ReentrantRWLock) RLockContext(ctx context.Context) error {
	_, err := l.impl.rlockWithin("RLockContext", l.self(), thread.Until(ctx, "RLockContext"))
	return err
}

// TryRLock takes one read hold and reports true, unless another thread holds the
// write lock. It ignores the interrupt flag and waiting writers.
//
// Java: ReadLock.tryLock().
func (l *ReentrantRWLock) TryRLock() bool { return l.impl.addReadHold("TryRLock", l.impl.enterBarging) }

// TryRLockTimeout is [ReentrantRWLock.RLockInterruptibly] for at most d, and
// reports whether it took a hold. It defers to waiting writers even if d is zero.
//
// Java: ReadLock.tryLock(long, TimeUnit).
func (l *ReentrantRWLock) TryRLockTimeout(d time.Duration) (bool, error) {
	return l.impl.rlockWithin("TryRLockTimeout", l.self(), thread.After(d))
}

// RUnlock gives up one read hold. It panics if the caller has none.
//
// Java: ReadLock.unlock.
func (l *ReentrantRWLock) RUnlock() { l.impl.runlock() }

// ReadHoldCount returns the number of read holds that the caller has.
//
// Java: ReentrantReadWriteLock.getReadHoldCount.
func (l *ReentrantRWLock) ReadHoldCount() int { return myReadHolds.Get().on(&l.impl) }

// ReadLockCount returns the number of read holds that all threads have.
//
// Java: ReentrantReadWriteLock.getReadLockCount.
func (l *ReentrantRWLock) ReadLockCount() int { return l.impl.readCount() }

// ReadLock returns l's read methods as a [Lock]. The blocker of its waiters is l.
//
// Java: ReadWriteLock.readLock.
func (l *ReentrantRWLock) ReadLock() Lock { return (*readLock)(l) }

// RLocker returns a Locker whose Lock and Unlock are l's RLock and RUnlock.
//
// Java: ReadWriteLock.readLock.
func (l *ReentrantRWLock) RLocker() sync.Locker { return l.ReadLock() }

type readLock ReentrantRWLock

func (r *readLock) whole() *ReentrantRWLock               { return (*ReentrantRWLock)(r) }
func (r *readLock) Lock()                                 { r.whole().RLock() }
func (r *readLock) LockInterruptibly() error              { return r.whole().RLockInterruptibly() }
func (r *readLock) LockContext(ctx context.Context) error { return r.whole().RLockContext(ctx) }
func (r *readLock) TryLock() bool                         { return r.whole().TryRLock() }
func (r *readLock) Unlock()                               { r.whole().RUnlock() }

func (r *readLock) TryLockTimeout(d time.Duration) (bool, error) { return r.whole().TryRLockTimeout(d) }

// A rwLockView is a ReentrantRWLock as a thread.Lock.
type rwLockView ReentrantRWLock

func (l *ReentrantRWLock) self() thread.Lock { return (*rwLockView)(l) }

func (v *rwLockView) OwnerKey() thread.Key { return v.impl.ownerKey() }
func (v *rwLockView) Public() any          { return (*ReentrantRWLock)(v) }
