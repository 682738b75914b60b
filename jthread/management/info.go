package management

import (
	"time"

	"github.com/jthreads/jthreads/internal/thread"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/status"
)

// A ThreadInfo says what a thread is doing, and how much it has waited while
// monitoring was on. As in Java, a wait for a lock of package locks is WAITING, and a
// notified waiter is BLOCKED from Notify until it has its monitor again.
//
// Java: ThreadInfo.
type ThreadInfo struct {
	State status.State
	// LockOwner holds the monitor or lock that it waits to get. It is nil if that is
	// no live thread, as for readers or a plain goroutine that was never adopted.
	LockOwner *jthread.Thread
	// The times that it became BLOCKED; WAITING or TIMED_WAITING.
	BlockedCount, WaitedCount int64
	// The time that it has spent so, the present wait included.
	BlockedTime, WaitedTime time.Duration
}

// Info returns t's state and totals, which outlive it. It does not stop the world.
//
// It panics with [jthread.ErrIllegalArgument] if t is nil.
//
// Java: ThreadMXBean.getThreadInfo.
func Info(t *jthread.Thread) ThreadInfo {
	if t == nil {
		panic(thread.Misuse(thread.ErrIllegalArgument, "management.Info: the thread is nil"))
	}
	l := ledgerOf((*thread.Thread)(t))
	o := l.catchUp((*thread.Thread)(t))
	info := l.totals()
	info.State = o.Status.State()
	if owner := ownerInTheWay((*thread.Thread)(t), &o); owner != 0 {
		info.LockOwner = (*jthread.Thread)(owner.Thread())
	}
	return info
}

// ownerInTheWay returns the holder of the lock that t was seen to want, or 0.
func ownerInTheWay(t *thread.Thread, o *thread.Observation) thread.Key {
	if !o.WantsLock() {
		return 0
	}
	if owner := o.Lock.OwnerKey(); owner != t.Key() { // It may just have been handed the lock.
		return owner
	}
	return 0
}
