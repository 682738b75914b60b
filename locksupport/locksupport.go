package locksupport

import (
	"context"
	"time"

	"github.com/jthreads/jthreads/internal/thread"
	"github.com/jthreads/jthreads/jthread"
)

// Park blocks until the caller has its permit, and uses it up. It also returns
// if the caller's interrupt flag is set, and leaves the flag set. It does not
// say which happened, and the permit may be an old one, so call it in a loop.
//
// The blocker, which may be nil, tells [Blocker] and thread dumps what the
// caller is waiting for.
//
// Java: LockSupport.park.
func Park(blocker any) { thread.Park(blocker, thread.Terms{}) }

// ParkNanos is [Park] for at most d. If d is zero or less it does nothing, and
// keeps the permit.
//
// Java: LockSupport.parkNanos.
func ParkNanos(blocker any, d time.Duration) {
	if d > 0 {
		thread.Park(blocker, thread.After(d))
	}
}

// ParkUntil is [Park] until the deadline at the latest. It uses up the permit
// even if the deadline has passed. Setting the system clock during the call
// does not move its end.
//
// Java: LockSupport.parkUntil.
func ParkUntil(blocker any, deadline time.Time) {
	thread.Park(blocker, thread.After(time.Until(deadline)))
}

// ParkContext is [Park], but also returns once ctx is done. A permit wins, and is
// used up, even if ctx is done already. It panics with
// [jthread.ErrIllegalArgument] if ctx is nil.
//
// Java: none; LockSupport.park with a cancellation that unparks.
func ParkContext(ctx context.Context, blocker any) {
	thread.Park(blocker, thread.Until(ctx, "ParkContext"))
}

// Unpark grants t its permit. It does nothing if t is nil, NEW or ended.
//
// Java: LockSupport.unpark.
func Unpark(t *jthread.Thread) {
	if t != nil {
		(*thread.Thread)(t).Unpark()
	}
}

// Blocker returns what t is parked on, or nil if t is nil or not parked.
//
// Java: LockSupport.getBlocker.
func Blocker(t *jthread.Thread) any {
	if t == nil {
		return nil
	}
	return (*thread.Thread)(t).ParkBlocker()
}
