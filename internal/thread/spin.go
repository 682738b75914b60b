package thread

import (
	"time"

	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/race"
)

func (t *Thread) spinTime() time.Duration { return t.spinFor.Get() }

// spin busy-waits, for a thread with a spin time, until it has a wake-up to take,
// stop reports true, or that time or the timeout has passed. It does not on one
// processor, where the waker could not run, nor in a bubble, whose clock would not.
func (t *Thread) spin(terms Terms, stop func() bool) {
	start, limit := time.Now(), t.spinTime()
	if prim.InBubble(start) || !prim.Parallel() {
		return
	}
	if terms.Timed() {
		limit = min(limit, terms.Left())
	}
	for !t.parker.Pending() && !stop() && time.Since(start) < limit { //nolint:revive // The condition is the work.
	}
}

// cancelled reports whether the context is done, without running the user's code.
func (terms Terms) cancelled() bool {
	race.Disable()
	defer race.Enable()
	select {
	case <-terms.done:
		return true
	default:
		return false
	}
}
