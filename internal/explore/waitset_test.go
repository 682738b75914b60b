//go:build jthreads_explore

package explore_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/explore"
	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/monitor"
	"github.com/jthreads/jthreads/status"
)

// One Notify races whatever else can end the first of two waits. Exactly one of
// the waiters must get it.
func TestNotifyIsNeverLost(t *testing.T) {
	for _, rival := range []string{"timeout", "interrupt", "cancel"} {
		t.Run(rival, func(t *testing.T) {
			explore.Check(t, explore.Scenario{Preemptions: 5, Outcomes: []string{"notify", rival}, Body: func(r *explore.Run) {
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

// The waiters are still on their way in, and the notifier on its way out, while
// the first waiter is interrupted.
func TestNotifyAllReleasesEveryGuardedWait(t *testing.T) {
	explore.Check(t, explore.Scenario{Preemptions: 3, Outcomes: []string{"opened", "interrupted"}, Body: func(r *explore.Run) {
		var m monitor.Monitor
		var open prim.Var[bool]
		await := func() (err error) {
			m.Lock()
			defer m.Unlock()
			for err == nil && !open.Get() {
				err = m.Wait()
				require.True(r, err != nil || open.Get(), "a spurious return")
			}
			return err
		}
		var err error
		first := r.Thread("first", func() { err = await() })
		r.Thread("second", func() { require.NoError(r, await()) })
		first.Interrupt()
		m.Synchronized(func() { open.Set(true); m.NotifyAll() })
		r.Wait()
		interruptSeenOnce(r, first, err, "opened")
	}})
}

// interruptSeenOnce checks that t's one interrupt is either in err or still in
// its flag, and reaches the outcome "interrupted" or the other one.
func interruptSeenOnce(r *explore.Run, t *jthread.Thread, err error, otherwise string) {
	require.Equal(r, err == nil, t.IsInterrupted(), "the flag, after the result %v", err)
	if err == nil {
		r.Reach(otherwise)
		return
	}
	require.ErrorIs(r, err, jthread.ErrInterrupted)
	r.Reach("interrupted")
}

func TestNotifyReachesAThreadThatReadsWaiting(t *testing.T) {
	explore.Check(t, explore.Scenario{Preemptions: 3, Body: func(r *explore.Run) {
		var m monitor.Monitor
		waiter := r.Thread("waiter", func() {
			m.Lock()
			m.Lock()
			require.NoError(r, m.Wait())
			m.Unlock()
			require.True(r, m.HoldsLock(), "the second hold")
			m.Unlock()
			require.False(r, m.HoldsLock())
		})
		r.Go("barger", func() { m.Synchronized(func() {}) })
		r.AwaitStatus(waiter, status.WordInObjectWait)
		m.Lock()
		m.Notify()
		require.Equal(r, status.WordBlockedOnMonitorEnter, waiter.Status())
		m.Unlock()
	}})
}

// A wake-up that loses its race must not be left over to end the next wait.
func TestAWaitLeavesNothingForTheNext(t *testing.T) {
	t.Run("timeout", func(t *testing.T) {
		twoWaits(t, func(r *explore.Run, m *monitor.Monitor) bool {
			notified, err := m.WaitTimeout(time.Second)
			require.NoError(r, err)
			return notified
		})
	})
	t.Run("cancel", func(t *testing.T) {
		twoWaits(t, func(r *explore.Run, m *monitor.Monitor) bool {
			ctx, cancel := r.WithCancel()
			r.Go("canceller", cancel)
			return m.WaitContext(ctx) == nil
		})
	})
}

func twoWaits(t *testing.T, first func(*explore.Run, *monitor.Monitor) (notified bool)) {
	explore.Check(t, explore.Scenario{Preemptions: 4, Outcomes: []string{"notified", "gave up"}, Body: func(r *explore.Run) {
		var m monitor.Monitor
		var round prim.Var[int]
		var again bool
		r.Thread("waiter", func() {
			m.Lock()
			defer m.Unlock()
			if first(r, &m) {
				r.Reach("notified")
			} else {
				r.Reach("gave up")
			}
			round.Set(1)
			again = true
			require.NoError(r, m.Wait())
			require.Equal(r, 2, round.Get())
		})
		m.Synchronized(func() {
			if round.Get() == 0 {
				m.Notify()
			}
		})
		r.Await(func() bool { return again })
		m.Synchronized(func() { round.Set(2); m.Notify() })
	}})
}
