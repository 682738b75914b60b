//go:build jthreads_explore

package explore_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/explore"
	"github.com/jthreads/jthreads/internal/thread"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/locksupport"
	"github.com/jthreads/jthreads/monitor"
	"github.com/jthreads/jthreads/status"
)

// Each wait has its own word and blocker, so a mixture of two would show.
func TestObserveSeesOneWholeWait(t *testing.T) {
	explore.Check(t, explore.Scenario{Preemptions: 4, Outcomes: []string{"running", "parked", "waiting", "relocking"}, Body: func(r *explore.Run) {
		var m monitor.Monitor
		target := r.Thread("target", func() {
			locksupport.Park("blocker")
			m.Lock()
			_, err := m.WaitTimeout(time.Second)
			require.NoError(r, err)
			m.Unlock()
		})
		r.Go("unparker", func() { locksupport.Unpark(target) })
		for range 2 {
			got := (*thread.Thread)(target).Observe()
			want, outcome := thread.Observation{Status: got.Status}, "running"
			switch got.Status {
			case status.WordParked:
				want.Kind, want.Blocker, outcome = thread.Parking, "blocker", "parked"
			case status.WordInObjectWaitTimed:
				want.Lock, want.Kind, outcome = implOf(&m), thread.InWaitSet, "waiting"
			case status.WordBlockedOnMonitorEnter:
				want.Lock, want.Kind, outcome = implOf(&m), thread.Reentering, "relocking"
			}
			if outcome != "running" {
				want.Episode = got.Episode
			}
			require.Equal(r, want, got)
			r.Reach(outcome)
		}
	}})
}

func TestTwoObserversShareThePin(t *testing.T) {
	explore.Check(t, explore.Scenario{Preemptions: 3, Outcomes: []string{"first", "second"}, Body: func(r *explore.Run) {
		target := r.Thread("target", func() {
			locksupport.ParkNanos("first", time.Second)
			locksupport.Park("second")
			require.True(r, jthread.Interrupted())
		})
		for _, name := range []string{"a", "b"} {
			r.Go(name, func() {
				if blocker, ok := locksupport.Blocker(target).(string); ok {
					r.Reach(blocker)
				}
			})
		}
		target.Interrupt()
	}})
}
