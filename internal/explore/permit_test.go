//go:build jthreads_explore

package explore_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/explore"
	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/locksupport"
	"github.com/jthreads/jthreads/status"
)

func TestUnparkIsNeverLost(t *testing.T) {
	for name, park := range map[string]func(){
		"untimed": func() { locksupport.Park(nil) },
		"timed":   func() { locksupport.ParkNanos(nil, explore.Forever) },
	} {
		t.Run(name, func(t *testing.T) {
			explore.Check(t, explore.Scenario{Preemptions: 5, Body: func(r *explore.Run) {
				var events prim.Uint32
				parker := r.Thread("parker", func() {
					for parks := 0; events.Load() < 2; parks++ {
						require.Less(r, parks, 2, "Park returned without a permit")
						park()
					}
				})
				for _, name := range []string{"a", "b"} {
					r.Go(name, func() { events.Add(1); locksupport.Unpark(parker) })
				}
			}})
		})
	}
}

func TestInterruptEndsParkAndStaysSet(t *testing.T) {
	explore.Check(t, explore.Scenario{Preemptions: 5, Body: func(r *explore.Run) {
		parker := r.Thread("parker", func() {
			locksupport.Park(nil)
			if !jthread.Current().IsInterrupted() {
				locksupport.Park(nil) // The first took the Unpark.
			}
			locksupport.Park(nil)
			require.True(r, jthread.Interrupted())
		})
		r.Go("unparker", func() { locksupport.Unpark(parker) })
		parker.Interrupt()
	}})
}

// The one permit ends exactly one of two parks, whenever the first times out.
func TestAPermitOutlivesATimeout(t *testing.T) {
	explore.Check(t, explore.Scenario{Preemptions: 5, Outcomes: []string{"used", "kept"}, Body: func(r *explore.Run) {
		var early bool
		start := time.Now()
		parker := r.Thread("parker", func() {
			locksupport.ParkNanos(nil, time.Second)
			early = time.Since(start) < time.Second
			locksupport.Park(nil)
		})
		locksupport.Unpark(parker)
		r.Await(func() bool { return parker.Status() == status.WordParked || !parker.IsAlive() })
		r.Settle()
		if parker.IsAlive() {
			r.Reach("used")
			locksupport.Unpark(parker)
		} else {
			r.Reach("kept")
			require.False(r, early, "the first park returned early, and yet left the permit")
		}
	}})
}

func TestSleepEndsOnlyForItsOwnCauses(t *testing.T) {
	explore.Check(t, explore.Scenario{Preemptions: 3, Outcomes: []string{"interrupted", "cancelled", "slept"}, Body: func(r *explore.Run) {
		ctx, cancel := r.WithCancel()
		var err error
		var slept time.Duration
		sleeper := r.Thread("sleeper", func() {
			start := time.Now()
			err = jthread.SleepContext(ctx, time.Second)
			slept = time.Since(start)
			locksupport.Park(nil) // The permit is still there, or on its way.
		})
		r.Go("interrupter", sleeper.Interrupt)
		r.Go("canceller", cancel)
		locksupport.Unpark(sleeper)
		r.Wait()
		if err == ctx.Err() { //nolint:errorlint // It must be that very error.
			interruptSeenOnce(r, sleeper, nil, "cancelled")
			return
		}
		interruptSeenOnce(r, sleeper, err, "slept")
		require.True(r, err != nil || slept >= time.Second, "a spurious return")
	}})
}
