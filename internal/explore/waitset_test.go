//go:build jthreads_explore

package explore_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/explore"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/monitor"
	"github.com/jthreads/jthreads/status"
)

// One Notify races whatever else can end the first of two waits. Exactly one of
// the waiters must get it.
func TestNotifyIsNeverLost(t *testing.T) {
	for _, rival := range []string{"timeout", "interrupt", "cancel"} {
		t.Run(rival, func(t *testing.T) {
			explore.Check(t, explore.Scenario{Preemptions: 3, Outcomes: []string{"notify", rival}, Body: func(r *explore.Run) {
				var (
					m             monitor.Monitor
					first, second *jthread.Thread
					notified      bool
					err           error
				)
				ctx, cancel := r.WithCancel()
				r.Setup(func() {
					first = r.Thread("first", func() {
						m.Lock()
						defer m.Unlock()
						if rival == "timeout" {
							notified, err = m.WaitTimeout(time.Second)
						} else {
							err = m.WaitContext(ctx)
							notified = err == nil
						}
					})
					r.Settle()
					second = r.Thread("second", func() { m.Synchronized(func() { require.NoError(r, m.Wait()) }) })
					r.Settle()
				})
				var want error
				switch rival {
				case "interrupt":
					want = jthread.ErrInterrupted
					r.Go("interrupter", first.Interrupt)
				case "cancel":
					want = context.Canceled
					r.Go("canceller", cancel)
				}
				m.Synchronized(func() {
					m.Notify()
					require.Contains(r, []status.State{first.GetState(), second.GetState()}, status.Blocked)
				})

				r.Settle()
				require.False(r, first.IsAlive())
				require.Equal(r, notified, second.IsAlive(), "the second waits on only if the first was notified")
				require.Equal(r, notified && rival == "interrupt", first.IsInterrupted())
				if notified {
					r.Reach("notify")
					r.Setup(func() { m.Synchronized(m.Notify); r.Wait() })
				} else {
					r.Reach(rival)
					require.Equal(r, want, err)
				}
			}})
		})
	}
}
