package concurrent_test

import (
	"math"
	"slices"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/internal/waitq/waitqtest"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/concurrent"
	"github.com/jthreads/jthreads/status"
)

func TestLatchAwaitObeysTheWaitingRules(t *testing.T) {
	waitqtest.Check(t, func(t *testing.T) waitqtest.Subject {
		l := concurrent.NewCountDownLatch(1)
		return waitqtest.Subject{
			Blocker: l, Plain: l.Await, Context: l.AwaitContext, Timed: l.AwaitTimeout, Allow: l.CountDown,
			Verify: func(bool) { require.Zero(t, l.Count()) },
		}
	})
}

func TestLatchOpensForEveryWaiterAtZeroAndStaysThere(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := concurrent.NewCountDownLatch(2)
		var calls []*waitqtest.Call
		for range 200 {
			calls = append(calls, waitqtest.Go(l.Await))
		}
		l.CountDown()
		require.Equal(t, 1, l.Count())
		calls[0].Waits(t, status.WordParked, l)

		l.CountDown()
		for _, c := range slices.Backward(calls) {
			c.Interrupt() // too late, even for the last in the queue
		}
		for _, c := range calls {
			c.Returns(t, nil)
		}
		l.CountDown()
		require.Zero(t, l.Count())
	})
}

func TestLatchCountIsAnyIntFromZeroUp(t *testing.T) {
	require.NoError(t, concurrent.NewCountDownLatch(0).Await())
	require.Equal(t, math.MaxInt, concurrent.NewCountDownLatch(math.MaxInt).Count())
	testkit.Misuse(t, jthread.ErrIllegalArgument, func() { concurrent.NewCountDownLatch(-1) }, "NewCountDownLatch", "-1")
}

func TestLatchOrdersEveryCountDownBeforeAwait(t *testing.T) {
	l := concurrent.NewCountDownLatch(3)
	var results [3]int
	for i := range results {
		go func() {
			results[i] = i + 1
			l.CountDown()
		}()
	}
	require.NoError(t, l.Await())
	require.Equal(t, [3]int{1, 2, 3}, results)
}

func TestLatchDoesNotOrderThoseWhoCountDown(t *testing.T) {
	testkit.RaceReported(t, func() {
		l, shared := concurrent.NewCountDownLatch(2), 0
		go func() {
			shared++
			l.CountDown()
		}()
		testkit.Eventually(t, "the other has counted down", func() bool { return l.Count() == 1 })
		l.CountDown()
		shared++
	})
}
