//go:build jthreads_explore

package explore_test

import (
	"testing"
	"time"
	"unsafe"

	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/explore"
	"github.com/jthreads/jthreads/internal/mon"
	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/thread"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/monitor"
	"github.com/jthreads/jthreads/status"
)

// noWakeUpIsLeft checks that nothing cuts the caller's next wait short.
func noWakeUpIsLeft(r *explore.Run) {
	start := time.Now()
	require.NoError(r, jthread.Sleep(time.Second))
	require.GreaterOrEqual(r, time.Since(start), time.Second, "a wake-up was left over")
}

func TestUnlockWakesAThreadAboutToBlock(t *testing.T) {
	for _, c := range []struct {
		name                         string
		threads, rounds, preemptions int
	}{
		{"two threads twice", 2, 2, 5},
		{"three threads", 3, 1, 4},
		{"three threads twice", 3, 2, 3},
		{"four threads", 4, 1, 2},
	} {
		t.Run(c.name, func(t *testing.T) {
			explore.Check(t, explore.Scenario{Preemptions: c.preemptions, Outcomes: []string{"blocked"}, Body: func(r *explore.Run) {
				var m monitor.Monitor
				var count prim.Var[int]
				settled := false
				r.Setup(func() {
					for _, name := range []string{"a", "b", "c", "d"}[:c.threads] {
						contender := r.Thread(name, func() {
							for range c.rounds {
								m.Synchronized(func() { count.Set(count.Get() + 1) })
							}
							r.Await(func() bool { return settled })
							noWakeUpIsLeft(r)
						})
						r.Invariant(func() {
							if contender.Status() == status.WordBlockedOnMonitorEnter {
								r.Reach("blocked")
							}
						})
					}
				})
				r.Settle()
				r.Setup(func() { settled = true; r.Wait() })
				require.Equal(r, c.threads*c.rounds, count.Get())
				require.True(r, m.TryLock())
			}})
		})
	}
}

func TestLockIgnoresInterruptAndUnpark(t *testing.T) {
	explore.Check(t, explore.Scenario{Preemptions: 4, Body: func(r *explore.Run) {
		var m monitor.Monitor
		var released prim.Var[bool]
		m.Lock()
		contender := r.Thread("contender", func() {
			m.Synchronized(func() { require.True(r, released.Get()) })
		})
		r.Go("interrupter", contender.Interrupt)
		r.Go("unparker", (*thread.Thread)(contender).Unpark)
		released.Set(true)
		m.Unlock()
		r.Wait()
		require.True(r, contender.IsInterrupted())
	}})
}

// implOf returns the only field of m.
func implOf(m *monitor.Monitor) *mon.Monitor { return (*mon.Monitor)(unsafe.Pointer(m)) }

// Main barges back in after each release, and lets the starver lose before the
// next. A latecomer arrives at any point of this.
func TestAStarvingThreadIsHandedTheMonitor(t *testing.T) {
	explore.Check(t, explore.Scenario{Outcomes: []string{"handed over", "won"}, Body: func(r *explore.Run) {
		var (
			m       monitor.Monitor
			count   prim.Var[int]
			starver *jthread.Thread
		)
		enter := func() { m.Lock(); count.Set(count.Get() + 1); m.Unlock() }
		r.Setup(func() {
			m.Lock()
			starver = r.Thread("starver", enter)
			r.Thread("latecomer", func() { require.NoError(r, jthread.Sleep(time.Second)); enter() })
			r.Settle()
		})
		key, last := (*thread.Thread)(starver).Key(), implOf(&m).OwnerKey()
		r.Invariant(func() {
			owner := implOf(&m).OwnerKey()
			if owner == key && last == 0 {
				r.Reach("won")
			} else if owner == key && last != key {
				r.Reach("handed over") // The monitor was never free in between.
			}
			last = owner
		})
		for losses := 0; starver.IsAlive(); losses++ {
			require.Less(r, losses, 8, "the starver is still waiting")
			m.Unlock()
			if !m.TryLock() {
				m.Lock()
			}
			r.Settle()
		}
		m.Unlock()
		r.Wait()
		require.Equal(r, 2, count.Get())
	}})
}

// The second contender may be anywhere in Lock when time passes and makes it overdue too.
func TestAnOverdueThreadIsHandedTheMonitor(t *testing.T) {
	explore.Check(t, explore.Scenario{Preemptions: 2, Body: func(r *explore.Run) {
		var (
			m     monitor.Monitor
			count prim.Var[int]
		)
		enter := func() { m.Lock(); count.Set(count.Get() + 1); m.Unlock() }
		r.Setup(func() {
			m.Lock()
			r.Thread("overdue", enter)
			require.NoError(r, jthread.Sleep(time.Second))
		})
		r.Thread("second", enter)
		require.NoError(r, jthread.Sleep(time.Second))
		m.Unlock()
		m.Lock()
		require.NotZero(r, count.Get(), "main passed an overdue thread")
		m.Unlock()
		r.Wait()
		require.Equal(r, 2, count.Get())
	}})
}
