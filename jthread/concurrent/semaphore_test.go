package concurrent_test

import (
	"context"
	"math"
	"runtime"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/internal/waitq/waitqtest"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/concurrent"
	"github.com/jthreads/jthreads/status"
)

func TestSemaphoreAcquireObeysTheWaitingRules(t *testing.T) {
	t.Run("unfair", func(t *testing.T) { checkAcquire(t, concurrent.NewSemaphore) })
	t.Run("fair", func(t *testing.T) { checkAcquire(t, concurrent.NewFairSemaphore) })
}

func checkAcquire(t *testing.T, newSemaphore func(int) *concurrent.Semaphore) {
	waitqtest.Check(t, func(t *testing.T) waitqtest.Subject {
		s := newSemaphore(1)
		return waitqtest.Subject{
			Blocker: s,
			Plain:   func() error { return s.Acquire(2) },
			Context: func(ctx context.Context) error { return s.AcquireContext(ctx, 2) },
			Timed:   func(d time.Duration) (bool, error) { return s.TryAcquireTimeout(2, d) },
			Allow:   func() { s.Release(1) },
			Verify:  func(through bool) { require.Equal(t, map[bool]int{true: 0, false: 2}[through], s.Available()) },
		}
	})
}

func acquiring(s *concurrent.Semaphore, n int) *waitqtest.Call {
	return waitqtest.Go(func() error { return s.Acquire(n) })
}

func TestSemaphoreWaitersGoInOrderAndNewcomersBarge(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := concurrent.NewSemaphore(0)
		large, small, last := acquiring(s, 3), acquiring(s, 1), acquiring(s, 1)
		s.Release(2)
		small.Waits(t, status.WordParked, s)
		require.Equal(t, 2, s.Available())

		require.True(t, s.TryAcquire(1))
		acquiring(s, 1).Returns(t, nil)
		require.False(t, s.TryAcquire(1))

		s.Release(4)
		large.Returns(t, nil)
		small.Returns(t, nil)
		last.Waits(t, status.WordParked, s)
		s.Release(3)
		last.Returns(t, nil)
		require.Equal(t, 2, s.Available())
	})
}

func TestSemaphoreWaiterThatGivesUpLetsSmallerOnesThrough(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := concurrent.NewSemaphore(0)
		large, first, second := acquiring(s, 5), acquiring(s, 1), acquiring(s, 2)
		s.Release(4)
		large.Interrupt()
		large.Returns(t, jthread.ErrInterrupted)
		first.Returns(t, nil)
		second.Returns(t, nil)
		require.Equal(t, 1, s.Available())
	})
}

func TestSemaphoreInDebtRefusesEvenNoPermits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := concurrent.NewSemaphore(-2)
		require.False(t, s.TryAcquire(0))
		none := acquiring(s, 0)
		s.Release(1)
		none.Waits(t, status.WordParked, s)
		s.Release(1)
		none.Returns(t, nil)
		require.Zero(t, s.Available())
	})
}

func TestSemaphoreCountNeverWraps(t *testing.T) {
	s := concurrent.NewSemaphore(math.MinInt)
	require.Equal(t, math.MinInt, s.Available())
	require.False(t, s.TryAcquire(math.MaxInt))
	s.Release(math.MaxInt)
	s.Release(math.MaxInt)
	testkit.Misuse(t, jthread.ErrIllegalArgument, func() { s.Release(2) }, "Release", "overflow")
	s.Release(1)
	require.Equal(t, math.MaxInt, s.Available())
	require.True(t, s.TryAcquire(math.MaxInt))
	require.Zero(t, s.Available())
}

func TestSemaphoreRefusesNegativePermits(t *testing.T) {
	s := concurrent.NewSemaphore(1)
	for op, call := range map[string]func(){
		"Acquire":           func() { _ = s.Acquire(-1) },
		"AcquireContext":    func() { _ = s.AcquireContext(t.Context(), -1) },
		"TryAcquire":        func() { _ = s.TryAcquire(-1) },
		"TryAcquireTimeout": func() { _, _ = s.TryAcquireTimeout(-1, 0) },
		"Release":           func() { s.Release(-1) },
	} {
		testkit.Misuse(t, jthread.ErrIllegalArgument, call, op+": -1")
	}
	require.Equal(t, 1, s.Available())
}

func TestSemaphoreTryAcquireIgnoresTheFlag(t *testing.T) {
	jthread.Current().Interrupt()
	require.True(t, concurrent.NewSemaphore(1).TryAcquire(1))
	require.True(t, jthread.Interrupted())
}

func TestSemaphoreOrdersReleaseBeforeAcquire(t *testing.T) {
	s, count := concurrent.NewSemaphore(1), 0
	var wg sync.WaitGroup
	for range 8 {
		wg.Go(func() {
			for i := range 300 {
				if !s.TryAcquire(1) && s.Acquire(1) != nil {
					return
				}
				if count++; i%8 == 0 {
					runtime.Gosched()
				}
				s.Release(1)
			}
		})
	}
	wg.Wait()
	require.Equal(t, 8*300, count)
}

func TestSemaphoreOrdersNothingForAFailedAcquire(t *testing.T) {
	testkit.RaceReported(t, func() {
		s, shared := concurrent.NewSemaphore(0), 0
		go func() {
			shared++
			s.Release(1)
		}()
		testkit.Eventually(t, "the permit is there", func() bool { return s.Available() == 1 })
		_, _ = s.TryAcquireTimeout(2, time.Microsecond)
		shared++
	})
}

func TestSemaphoreAllocatesNothingEvenToWait(t *testing.T) {
	ping, pong := concurrent.NewSemaphore(0), concurrent.NewSemaphore(0)
	peer := jthread.Go(func() {
		for ping.Acquire(1) == nil {
			pong.Release(1)
		}
	})
	defer func() { peer.Interrupt(); <-peer.Done() }()
	waitqtest.NoAllocs(t, func() {
		ping.Release(1)
		_, _ = pong.TryAcquireTimeout(1, time.Minute)
	})
}
