package thread

import (
	"runtime"
	"time"

	"github.com/jthreads/jthreads/internal/list"
	"github.com/jthreads/jthreads/internal/prim"
)

// Go's mutex profile counts only waits for a sync.Mutex, and charges each to the
// stack that ended it. While it is on, a thread that waits for a lock sleeps on
// one. To charge a holder for the threads that stay queued, its release gives them
// an extra wake-up, marked by the flag charged, after which they sleep again.
//
// A wait that gives up is charged, from the last release on, to the alarm or the
// interrupter that ended it. One with a context must sleep in a select, and is left out.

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

// A queue is charged once in chargeInterval for each thread in it. That keeps the
// cost to a few percent, and a long hold is still sure to be seen. These are in
// microseconds, on a clock that wraps.
const (
	chargeInterval  = 20
	longestInterval = 100_000
)

// ChargeQueue charges the caller, which is releasing a lock, for the threads that will
// go on waiting for it: those of queue from first up to end, which may be nil. It must
// keep them from being woken.
func ChargeQueue(queue *list.List[Thread], first, end *list.Node[Thread]) {
	now, count := uint32(clock().Microseconds()), 0
	if first == end || first.Owner().waits().nextCharge.Get()-now <= longestInterval {
		return
	}
	for n := first; n != end; n = queue.Next(n) {
		count++
	}
	for n := first; n != end; n = queue.Next(n) {
		n.Owner().waits().nextCharge.Set(now + uint32(min(count*chargeInterval, longestInterval)))
		n.Owner().charge()
	}
}
