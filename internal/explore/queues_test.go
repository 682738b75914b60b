//go:build jthreads_explore

package explore_test

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/explore"
	"github.com/jthreads/jthreads/jthread/concurrent"
)

type intQueue = concurrent.BlockingQueue[int]

// take is call for a removal from queue. It returns the item, or 0.
func (q *quitter) take(queue *intQueue) (v int) {
	q.call(func(d time.Duration) (ok bool, err error) { v, ok, err = queue.PollTimeout(d); return ok, err },
		func(ctx context.Context) (err error) { v, err = queue.TakeContext(ctx); return err })
	return v
}

// put is call for an insertion.
func (q *quitter) put(queue *intQueue, v int) {
	q.call(func(d time.Duration) (bool, error) { return queue.OfferTimeout(v, d) },
		func(ctx context.Context) error { return queue.PutContext(ctx, v) })
}

func TestSynchronousItemIsDeliveredOrKept(t *testing.T) {
	againstEachRival(t, 3, func(r *explore.Run, q *quitter) {
		queue := concurrent.NewSynchronousQueue[int]()
		q.queueUp(func() { q.put(queue, 1) }, func() { require.NoError(r, queue.Put(2)) })
		got, _ := queue.Poll()
		want := map[bool][]int{true: {1, 2}, false: {2}}[q.granted()]
		r.Setup(func() { require.Equal(r, want, append([]int{got}, queue.Drain(2)...)); r.Wait() })
	})
}

// Two producers and a consumer meet at a comparator that takes steps of its own.
func TestComparatorRunsAloneAndLosesNoWakeUp(t *testing.T) {
	explore.Check(t, explore.Scenario{Preemptions: 2, Body: func(r *explore.Run) {
		calls, got := new(guardedCount), 0
		queue := concurrent.NewPriorityQueue(func(a, b int) int { calls.Set(calls.Get() + 1); return a - b })
		r.Setup(func() { _ = queue.Offer(3) })
		r.Thread("producer", func() { require.NoError(r, queue.Put(1)) })
		r.Thread("consumer", func() { got, _ = queue.Take() })
		require.NoError(r, queue.Put(2))
		r.Wait()
		require.ElementsMatch(r, []int{1, 2, 3}, append(queue.Drain(3), got))
	}})
}

// A timeout does not end a wait for the gate, so it is no rival here.
func TestTakerThatGivesUpAtTheGateStrandsNobody(t *testing.T) {
	explore.Check(t, explore.Scenario{Preemptions: 3, Outcomes: []string{"grant", "interrupt"}, Body: func(r *explore.Run) {
		q, queue, latch := &quitter{r: r, rival: "interrupt", ctx: context.Background()}, concurrent.NewBlockingQueue[int](2), concurrent.NewCountDownLatch(1)
		r.Setup(func() {
			require.True(r, queue.Offer(1) && queue.Offer(2))
			r.Thread("matcher", func() { queue.RemoveFunc(func(int) bool { return latch.Await() != nil }) })
			r.Settle()
		})
		q.queueUp(func() { q.take(queue) }, func() { _, _ = queue.Take() })
		latch.CountDown()
		want := map[bool][]int{false: {2}}[q.granted()]
		r.Wait()
		require.Equal(r, want, slices.Collect(queue.All()))
	}})
}

// newTimetable returns a delay queue whose item v is due in v seconds, or never if it
// is negative.
func newTimetable() *intQueue {
	start := time.Now()
	return concurrent.NewDelayQueue(func(v int) time.Time {
		if v < 0 {
			return start.AddDate(5000, 0, 0)
		}
		return start.Add(time.Duration(v) * time.Second)
	})
}

// A consumer that slept on for the item that is never due would be a deadlock.
func TestNewEarliestItemWakesItsConsumer(t *testing.T) {
	explore.Check(t, explore.Scenario{Preemptions: 2, Body: func(r *explore.Run) {
		queue := newTimetable()
		var got [2]int
		r.Setup(func() {
			_ = queue.Offer(-1)
			r.Thread("first", func() { got[0], _ = queue.Take() })
			r.Settle()
		})
		r.Thread("newcomer", func() { got[1], _ = queue.Take() })
		require.True(r, queue.Offer(2) && queue.Offer(1))
		r.Wait()
		require.ElementsMatch(r, []int{1, 2}, got)
	}})
}

// The one behind must get whichever item the quitter leaves, with no further call.
func TestTimekeeperThatGivesUpHandsOnTheTime(t *testing.T) {
	againstEachRival(t, 2, func(r *explore.Run, q *quitter) {
		queue := newTimetable()
		var first, second int
		q.queueUp(func() { first = q.take(queue) }, func() { second, _ = queue.Take() })
		require.True(r, queue.Offer(1) && queue.Offer(2))
		r.Wait()
		require.Equal(r, q.granted(), first != 0)
		require.ElementsMatch(r, []int{1, 2}, slices.DeleteFunc(
			append(slices.Collect(queue.All()), first, second), func(v int) bool { return v == 0 }))
	})
}
