package prim

import (
	"runtime"
	"sync/atomic"
	"time"

	"github.com/jthreads/jthreads/internal/race"
)

// A Switch is a setting that is read often and changes seldom. It orders nothing,
// and is no step for the explorer.
type Switch struct{ on atomic.Bool }

// On reports whether s is on.
func (s *Switch) On() bool {
	if race.Enabled {
		race.Disable()
		defer race.Enable()
	}
	return s.on.Load()
}

// Set turns s on or off.
func (s *Switch) Set(on bool) {
	race.Disable()
	s.on.Store(on)
	race.Enable()
}

// Parallel reports whether two goroutines can run at once.
func Parallel() bool { return !hooked && min(runtime.GOMAXPROCS(0), runtime.NumCPU()) > 1 }

// InBubble reports whether now, a result of time.Now, was read in a synctest
// bubble. The clock there has no monotonic reading for Round to strip.
func InBubble(now time.Time) bool { return now == now.Round(0) } //nolint:staticcheck // Equal would ignore the reading.
