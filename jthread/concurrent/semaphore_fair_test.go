package concurrent_test

import (
	"math"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/internal/waitq/waitqtest"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/concurrent"
	"github.com/jthreads/jthreads/status"
)

func TestFairSemaphoreLetsOnlyTryAcquireBarge(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := concurrent.NewFairSemaphore(2)
		large, small, none := acquiring(s, 3), acquiring(s, 1), acquiring(s, 0)
		require.Equal(t, 3, s.QueueLength())
		require.ErrorIs(t, waitqtest.Outcome(s.TryAcquireTimeout(1, 0)), waitqtest.ErrTimedOut)
		require.True(t, s.TryAcquire(1))

		s.Release(2)
		large.Returns(t, nil)
		none.Waits(t, status.WordParked, s)
		small.Interrupt()
		none.Returns(t, nil)
		require.Zero(t, s.QueueLength())
	})
}

func TestAcquireUninterruptiblyKeepsItsPlaceAndTheFlag(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := concurrent.NewFairSemaphore(0)
		first, second := waitqtest.Do(func() { jthread.Current().Interrupt(); s.AcquireUninterruptibly(1) }), acquiring(s, 1)
		first.Interrupt()
		first.Waits(t, status.WordParked, s)
		s.Release(1)
		first.Returns(t, nil)
		require.True(t, first.IsInterrupted())
		second.Waits(t, status.WordParked, s)
		s.Release(1)
	})
}

func TestDrainAndReduce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := concurrent.NewSemaphore(3)
		require.Equal(t, []int{3, 0}, []int{s.Drain(), s.Available()})
		s.Reduce(2)
		none := acquiring(s, 0)
		require.Equal(t, []int{-2, 0}, []int{s.Drain(), s.Available()})
		none.Returns(t, nil)

		s.Reduce(math.MaxInt)
		testkit.Misuse(t, jthread.ErrIllegalArgument, func() { s.Reduce(2) }, "Reduce", "overflow")
		testkit.Misuse(t, jthread.ErrIllegalArgument, func() { s.Reduce(-1) }, "Reduce: -1")
		testkit.Misuse(t, jthread.ErrIllegalArgument, func() { s.AcquireUninterruptibly(-1) }, "AcquireUninterruptibly: -1")
		s.Reduce(1)
		require.Equal(t, math.MinInt, s.Drain())
	})
}

func TestDrainIsOrderedAfterTheReleasesThatItTakes(t *testing.T) {
	s, shared := concurrent.NewFairSemaphore(0), 0
	testkit.AwaitStatus(t, jthread.Go(func() { shared++; s.Release(1) }), status.WordTerminated)
	require.Equal(t, 1, s.Drain())
	require.Equal(t, 1, shared)
}

func TestReduceOrdersNothing(t *testing.T) {
	s := concurrent.NewFairSemaphore(0)
	waitqtest.Unordered(t, increment, func() { s.Release(1) }, func() { s.Reduce(1); s.Drain(); s.QueueLength() })
}
