//jvet:ignore waitloop These tests control when each wait ends.

package locksupport_test

import (
	"context"
	"math"
	"testing"
	"testing/synctest"
	"time"
	"weak"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/locksupport"
	"github.com/jthreads/jthreads/monitor"
	"github.com/jthreads/jthreads/status"
)

// parks are the ways to park that nothing but another thread will end.
var parks = map[string]struct {
	call func(blocker any)
	word status.Word
}{
	"Park":      {locksupport.Park, status.WordParked},
	"ParkNanos": {func(b any) { locksupport.ParkNanos(b, math.MaxInt64) }, status.WordParkedTimed},
	"ParkContext": {func(b any) {
		ctx, cancel := context.WithCancel(context.Background())
		defer cancel()
		locksupport.ParkContext(ctx, b)
	}, status.WordParked},
	"ParkUntil": {func(b any) { locksupport.ParkUntil(b, time.Now().AddDate(5000, 0, 0)) }, status.WordParkedTimed},
}

// eachPark runs test in a bubble of its own for each of parks.
func eachPark(t *testing.T, test func(t *testing.T, park func(any), word status.Word)) {
	for name, park := range parks {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) { test(t, park.call, park.word) })
		})
	}
}

// elapsed returns the fake time that f takes.
func elapsed(f func()) time.Duration {
	start := time.Now()
	f()
	return time.Since(start)
}

// takePermit uses up the caller's permit, and reports whether it had one. The
// caller must be in a bubble, with its flag clear.
func takePermit() bool {
	return elapsed(func() { locksupport.ParkNanos(nil, time.Second) }) == 0
}

func finish(t *testing.T, th *jthread.Thread) {
	t.Helper()
	require.NoError(t, th.Join())
	require.NoError(t, th.Err())
}

func TestParkLastsUntilUnparkAndShowsItsBlocker(t *testing.T) {
	eachPark(t, func(t *testing.T, park func(any), word status.Word) {
		for _, blocker := range []any{nil, "a name", new(int), []int{1}} {
			th := jthread.Go(func() {
				park(blocker)
				assert.Nil(t, locksupport.Blocker(jthread.Current()))
				assert.Equal(t, status.WordRunnable, jthread.Current().Status())
				assert.False(t, takePermit(), "the permit is used up")
			})
			time.Sleep(10 * 365 * 24 * time.Hour)
			assert.Equal(t, word, th.Status())
			assert.Equal(t, blocker, locksupport.Blocker(th))
			locksupport.Unpark(th)
			finish(t, th)
		}
	})
}

func TestPermitsDoNotAddUp(t *testing.T) {
	eachPark(t, func(t *testing.T, park func(any), _ status.Word) {
		for range 3 {
			locksupport.Unpark(jthread.Current())
		}
		assert.Zero(t, elapsed(func() { park(nil) }))
		assert.False(t, takePermit())
	})
}

func TestInterruptEndsEveryParkUntilTheFlagIsCleared(t *testing.T) {
	eachPark(t, func(t *testing.T, park func(any), word status.Word) {
		th := jthread.Go(func() {
			park(nil)
			assert.Zero(t, elapsed(func() { park("again"); park("and again") }))
			assert.Nil(t, locksupport.Blocker(jthread.Current()))
			assert.True(t, jthread.Interrupted())
			assert.False(t, takePermit())
		})
		synctest.Wait()
		assert.Equal(t, word, th.Status())
		th.Interrupt()
		finish(t, th)
	})
}

func TestInterruptLeavesAPermit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		self := jthread.Current()
		self.Interrupt()
		require.True(t, jthread.Interrupted())
		assert.True(t, takePermit())

		time.AfterFunc(time.Second, self.Interrupt)
		require.ErrorIs(t, jthread.Sleep(time.Hour), jthread.ErrInterrupted)
		assert.True(t, takePermit())
		assert.False(t, takePermit())
	})
}

func TestTimedParkLastsExactlyItsTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for _, d := range []time.Duration{time.Hour, 1, time.Second} {
			assert.Equal(t, d, elapsed(func() { locksupport.ParkNanos(t, d) }))
			assert.Equal(t, d, elapsed(func() { locksupport.ParkUntil(t, time.Now().Add(d)) }))
			assert.Nil(t, locksupport.Blocker(jthread.Current()))
		}
	})
}

func TestParkWithNoTimeReturnsAtOnce(t *testing.T) {
	for name, tc := range map[string]struct {
		park        func()
		keepsPermit bool
	}{
		"ParkNanos/zero":      {func() { locksupport.ParkNanos(nil, 0) }, true},
		"ParkNanos/negative":  {func() { locksupport.ParkNanos(nil, math.MinInt64) }, true},
		"ParkUntil/now":       {func() { locksupport.ParkUntil(nil, time.Now()) }, false},
		"ParkUntil/past":      {func() { locksupport.ParkUntil(nil, time.Now().Add(-time.Hour)) }, false},
		"ParkUntil/zero Time": {func() { locksupport.ParkUntil(nil, time.Time{}) }, false},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				assert.Zero(t, elapsed(tc.park))
				locksupport.Unpark(jthread.Current())
				assert.Zero(t, elapsed(tc.park))
				assert.Equal(t, tc.keepsPermit, takePermit())
			})
		})
	}
}

func TestOtherWaitsNeitherUseNorGrantThePermit(t *testing.T) {
	var m monitor.Monitor
	second := func() { time.Sleep(time.Second) }
	for name, wait := range map[string]func() error{ // Each takes a second.
		"Sleep": func() error { return jthread.Sleep(time.Second) },
		"Join":  func() error { return jthread.Go(second).Join() },
		"Lock": func() error { //nolint:unparam // The table fixes the signature.
			go m.Synchronized(second)
			synctest.Wait()
			m.Synchronized(nil)
			return nil
		},
		"Wait": func() error {
			m.Lock()
			defer m.Unlock()
			time.AfterFunc(time.Second, func() { m.Synchronized(m.Notify) })
			return m.Wait()
		},
	} {
		for when, unpark := range map[string]func(*jthread.Thread){
			"never":  func(*jthread.Thread) {},
			"before": locksupport.Unpark,
			"during": func(th *jthread.Thread) { time.AfterFunc(time.Millisecond, func() { locksupport.Unpark(th) }) },
		} {
			t.Run(name+"/"+when, func(t *testing.T) {
				synctest.Test(t, func(t *testing.T) {
					self := jthread.Current()
					unpark(self)
					time.AfterFunc(time.Second/2, func() { assert.Nil(t, locksupport.Blocker(self), "it is not parked") })
					assert.Equal(t, time.Second, elapsed(func() { require.NoError(t, wait()) }))
					assert.Equal(t, when != "never", takePermit())
				})
			})
		}
	}
}

func TestUnparkOfANilNewOrEndedThreadDoesNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		locksupport.Unpark(nil)
		assert.Nil(t, locksupport.Blocker(nil))

		th := jthread.New(func() { assert.False(t, takePermit()) })
		locksupport.Unpark(th)
		assert.Equal(t, status.WordNew, th.Status())
		assert.Nil(t, locksupport.Blocker(th))

		th.Start()
		finish(t, th)
		locksupport.Unpark(th)
		assert.Equal(t, status.WordTerminated, th.Status())
		assert.Nil(t, locksupport.Blocker(th))
	})
}

func TestUnparkStraightAfterStartIsKept(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for range 200 {
			th := jthread.Go(func() { assert.True(t, takePermit()) })
			locksupport.Unpark(th)
			finish(t, th)
		}
	})
}

// Park is not in a loop here: a lost permit is a deadlock, and an early return
// reads the wrong turn.
func TestEachUnparkEndsExactlyOnePark(t *testing.T) {
	const rounds = 1000
	eachPark(t, func(t *testing.T, park func(any), _ status.Word) {
		self, turn := jthread.Current(), 0
		partner := jthread.Go(func() {
			for range rounds {
				park(nil)
				turn++
				locksupport.Unpark(self)
			}
		})
		for round := range rounds {
			turn++
			locksupport.Unpark(partner)
			park(nil)
			require.Equal(t, 2*(round+1), turn)
		}
		finish(t, partner)
	})
}

func TestBlockerIsNotKeptAliveAfterThePark(t *testing.T) {
	blocker := new([64]byte)
	ref := weak.Make(blocker)
	locksupport.ParkNanos(blocker, 1)
	testkit.Collected(t, "the blocker", func() bool { return ref.Value() == nil })
}

// A thread reads RUNNABLE from its timeout on, which is a moment before it runs.
func TestPermitGivenAfterATimeoutIsForTheNextPark(t *testing.T) {
	for range 100 {
		given := make(chan struct{})
		th := jthread.Go(func() {
			locksupport.ParkNanos(nil, 500*time.Microsecond)
			select {
			case <-given:
			case <-time.After(10 * time.Millisecond): // Its wait was missed.
				return
			}
			locksupport.Park(nil)
		})
		testkit.SpinUntil(func() bool { return th.GetState() != status.Runnable })
		testkit.SpinUntil(func() bool { return th.GetState() != status.TimedWaiting })
		locksupport.Unpark(th)
		close(given)
		testkit.AwaitStatus(t, th, status.WordTerminated)
	}
}
