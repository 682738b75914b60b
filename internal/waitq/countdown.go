package waitq

import (
	"time"

	"github.com/jthreads/jthreads/internal/thread"
)

// A Countdown spreads one limit over several waits.
type Countdown struct {
	limit thread.Limit
	start time.Time
}

// StartCountdown starts limit's timeout, if it has one.
func StartCountdown(limit thread.Limit) Countdown {
	if d, _ := limit.Timeout(); d > 0 {
		return Countdown{limit, time.Now()}
	}
	return Countdown{limit: limit}
}

// Rest returns the limit for the next wait.
func (c Countdown) Rest() thread.Limit {
	if d, _ := c.limit.Timeout(); d > 0 {
		return thread.After(d - time.Since(c.start))
	}
	return c.limit
}
