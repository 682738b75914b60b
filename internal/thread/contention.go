package thread

import (
	"iter"
	"runtime"
	"time"

	"github.com/jthreads/jthreads/internal/prim"
)

// Go's mutex profile counts only waits for a sync.Mutex, and charges each to the
// stack that ended it. While it is on, a thread that waits for a lock sleeps on
// one. To charge a holder for the threads that stay queued, its release gives them
// an extra wake-up, marked by the flag charged, after which they sleep again.
//
// A wait that can give up is left out, since it would be charged to a timer or an
// interrupter.

// Profiling reports whether the profile is on.
func Profiling() bool { return runtime.SetMutexProfileFraction(-1) > 0 }

// chargeable reports whether the wait of t, the caller, belongs in the profile.
func (t *Thread) chargeable() bool {
	return t.state.load().has(contends) && !prim.InBubble(time.Now())
}

func (t *Thread) charge() {
	if t.state.markCharged() {
		t.Wake()
	}
}

// chargeInterval, for each thread in a queue, is how often the queue is charged.
// It keeps the cost to a few percent, and a long hold is still sure to be seen.
const chargeInterval = 20 * time.Microsecond

// ChargeQueue charges the caller, which is releasing a lock, for the threads that
// will go on waiting for it, oldest first. It must keep them from being woken.
func ChargeQueue(queue iter.Seq[*Thread]) {
	now, n := clock(), 0
	for t := range queue {
		if n++; n == 1 && now < t.nextCharge.Get() {
			return
		}
	}
	for t := range queue {
		t.nextCharge.Set(now + time.Duration(n)*chargeInterval)
		t.charge()
	}
}
