//jvet:ignore waitloop These tests control when each wait ends.

package stress

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/locksupport"
	"github.com/jthreads/jthreads/monitor"
	"github.com/jthreads/jthreads/status"
)

// A victim is a thread that is interrupted again only once it has heard the
// last interrupt, since two would merge in its flag.
type victim struct {
	*jthread.Thread
	sent  int64
	heard atomic.Int64
}

func (v *victim) settled() bool { return v.heard.Load() >= v.sent }

func (v *victim) interrupt() {
	v.sent++
	v.Interrupt()
}

// within calls wait with a context that ends after d.
func within(d time.Duration, wait func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(context.Background(), d)
	defer cancel()
	return wait(ctx)
}

func TestNotificationsSentEqualThoseSeen(t *testing.T) {
	const anchors, racers = 2, 6
	var (
		m monitor.Monitor
		// m guards these, so a lapse in its exclusion spoils the counts too.
		sent, notified, timedOut, cancelled, interrupted int
		stop                                             bool
	)
	threads := make([]victim, anchors+racers)
	for i := range threads {
		v, d := &threads[i], newDice(i)
		wait := func() (bool, error) {
			var err error
			switch kind := d.IntN(4); {
			case i < anchors || kind == 0:
				err = m.Wait()
			case kind == 1:
				err = within(d.moment(), m.WaitContext)
			default:
				return m.WaitTimeout(d.moment() - 1)
			}
			return err == nil, err
		}
		v.Thread = jthread.Go(func() {
			holds := 1 + i%3
			for range holds {
				m.Lock()
				defer m.Unlock()
			}
			for !stop {
				switch ok, err := wait(); {
				case ok:
					notified++
				case err == nil:
					timedOut++
				case errors.Is(err, jthread.ErrInterrupted):
					interrupted++
					v.heard.Add(1)
				default:
					cancelled++
				}
			}
			if jthread.Interrupted() {
				v.heard.Add(1)
			}
		})
	}

	// A Notify with no waiter is rightly lost. Nothing else ends an anchor's
	// wait, so while one is waiting, somebody must take the notification.
	anchored := func() bool {
		return threads[0].Status() == status.WordInObjectWait || threads[1].Status() == status.WordInObjectWait
	}
	d := newDice(-1)
	for enough := false; !enough; d.dawdle() {
		testkit.Eventually(t, "an anchor waits", anchored)
		m.Synchronized(func() {
			for range 1 + d.IntN(3) {
				if v := &threads[anchors+d.IntN(racers)]; v.settled() {
					v.interrupt()
				}
				if d.IntN(4) == 0 {
					d.dawdle()
				}
				if anchored() {
					m.Notify()
					sent++
				}
			}
			enough = sent >= rounds(5000) && min(timedOut, cancelled, interrupted) >= rounds(50)
			stop = enough
		})
	}
	for i := range threads {
		v := &threads[i]
		if v.settled() {
			v.interrupt()
		}
		require.NoError(t, v.Join())
		require.NoError(t, v.Err())
		if v.IsInterrupted() { // The last came after it had looked.
			v.heard.Add(1)
		}
		assert.Equal(t, v.sent, v.heard.Load(), "interrupts of thread %d", i)
	}
	assert.Equal(t, sent, notified)
	assert.True(t, m.TryLock(), "a hold was left")
	t.Logf("%d notified, %d timed out, %d cancelled, %d interrupted", notified, timedOut, cancelled, interrupted)
}

// briefWaits returns waits that end by themselves in a moment. Each returns
// ErrInterrupted if it saw and cleared the flag, and none uses the permit.
func briefWaits(d dice, m *monitor.Monitor) []func() error {
	locked := func(wait func() error) func() error {
		return func() error {
			m.Lock()
			defer m.Unlock()
			m.Notify()
			return wait()
		}
	}
	return []func() error{
		func() error { return jthread.Sleep(d.moment()) },
		func() error {
			return within(d.moment(), func(ctx context.Context) error { return jthread.SleepContext(ctx, d.moment()) })
		},
		func() error { _, err := jthread.Current().JoinTimeout(d.moment()); return err },
		func() error {
			child := jthread.Go(nil)
			defer func() { <-child.Done() }()
			return within(d.moment(), child.JoinContext)
		},
		locked(func() error { _, err := m.WaitTimeout(d.moment()); return err }),
		locked(func() error { return within(d.moment(), m.WaitContext) }),
		func() error { _, _, err := jthread.Recv(time.After(d.moment())); return err },
	}
}

func TestInterruptsSentEqualThoseSeen(t *testing.T) {
	var m monitor.Monitor
	var interrupters sync.WaitGroup
	interrupts := int64(rounds(1500))
	flag := func() error {
		if jthread.Interrupted() {
			return jthread.ErrInterrupted
		}
		return nil
	}
	for i := range 4 {
		v, d := new(victim), newDice(i)
		// A lost interrupt leaves the thread in one of these for ever.
		waits := append(briefWaits(d, &m),
			func() error { return jthread.Current().Join() },
			func() error { return jthread.Send(nil, 0) },
			func() error { locksupport.Park(nil); return flag() },
			func() error { locksupport.ParkNanos(nil, d.moment()); return flag() },
			func() error {
				ctx, cancel := jthread.InterruptContext(context.Background())
				defer cancel()
				<-ctx.Done()
				return flag()
			},
			func() error {
				unblocked := make(chan struct{})
				_ = jthread.Interruptible(func() { <-unblocked }, func() { close(unblocked) })
				return flag()
			})
		v.Thread = jthread.Go(func() {
			for v.heard.Load() < interrupts {
				if errors.Is(waits[d.IntN(len(waits))](), jthread.ErrInterrupted) {
					v.heard.Add(1)
				}
			}
		})
		interrupters.Go(func() {
			for d := newDice(100 + i); v.sent < interrupts; {
				d.dawdle()
				if !assert.Equal(t, v.sent, v.heard.Load()) {
					return
				}
				v.interrupt()
				testkit.Eventually(t, "the interrupt is heard", v.settled)
			}
			<-v.Done()
			assert.False(t, v.IsInterrupted())
		})
	}
	interrupters.Wait()
}

func TestPermitsSentEqualThoseSeen(t *testing.T) {
	// Each thread unparks the next just once a lap, so none merge, and a lost
	// one stops the ring. They arrive during waits that must leave them alone.
	var m monitor.Monitor
	var passes atomic.Int64
	ring := make([]*jthread.Thread, 4)
	laps := rounds(300)
	for i := range ring {
		d := newDice(i)
		waits := briefWaits(d, &m)
		ring[i] = jthread.New(func() {
			for lap := range laps {
				if d.IntN(2) == 0 {
					_ = waits[d.IntN(len(waits))]()
				}
				locksupport.Park(nil)
				assert.EqualValues(t, lap*len(ring)+i+1, passes.Add(1), "Park returned out of turn")
				locksupport.Unpark(ring[(i+1)%len(ring)])
			}
		})
	}
	for _, th := range ring {
		th.Start()
	}
	locksupport.Unpark(ring[0])
	for lap := range laps {
		testkit.Eventually(t, "the permit has gone round", func() bool { return passes.Load() >= int64((lap+1)*len(ring)) })
	}
	for _, th := range ring {
		require.NoError(t, th.Join())
	}
}

func TestPermitThatRacesATimeoutIsUsedOrKeptButNotBoth(t *testing.T) {
	type report struct{ early, beforeUnpark bool }
	var (
		timeouts, reports = make(chan time.Duration), make(chan report)
		unparking, probed atomic.Bool
	)
	th := jthread.Go(func() {
		for timeout := range timeouts {
			start := time.Now()
			locksupport.ParkNanos(nil, timeout)
			reports <- report{time.Since(start) < timeout, !unparking.Load()}
			locksupport.Park(nil)
			probed.Store(true)
		}
	})
	d := newDice(0)
	var used, kept int
	for round := 0; round < rounds(3000) || min(used, kept) < 10; round++ {
		unparking.Store(false)
		probed.Store(false)
		timeouts <- d.moment()
		d.dawdle()
		unparking.Store(true)
		locksupport.Unpark(th)
		r := <-reports

		testkit.Eventually(t, "Park returns or blocks", func() bool { return probed.Load() || th.Status() == status.WordParked })
		if probed.Load() {
			kept++
			assert.False(t, r.early, "round %d: ParkNanos returned early and kept the permit", round)
		} else {
			used++
			assert.False(t, r.beforeUnpark, "round %d: the permit was lost", round)
			locksupport.Unpark(th)
			testkit.Eventually(t, "Park returns", probed.Load)
		}
	}
	close(timeouts)
	require.NoError(t, th.Join())
	t.Logf("%d used, %d kept", used, kept)
}
