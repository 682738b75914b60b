package concurrent_test

import (
	"math/rand/v2"
	"runtime"
	"testing"
	"testing/synctest"
	"weak"

	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/internal/waitq/waitqtest"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/concurrent"
	"github.com/jthreads/jthreads/status"
)

func drainQueue[T any](q *concurrent.BlockingQueue[T]) (items []T) {
	for v, ok := q.Poll(); ok; v, ok = q.Poll() {
		items = append(items, v)
	}
	return items
}

func TestQueueBehavesAsABoundedSlice(t *testing.T) {
	type item [1 << 10]int64 // so large that the ring shrinks early
	random := rand.New(rand.NewPCG(1, 2))
	for _, capacity := range []int{1, 3, 50, concurrent.Unbounded} {
		q, model := concurrent.NewBlockingQueue[item](capacity), []int64{}
		for i := range int64(1600) {
			if filling := i/200%2 == 0; random.IntN(4) > 0 == filling {
				room := len(model) < capacity
				require.Equal(t, room, q.Offer(item{i}))
				if room {
					model = append(model, i)
				}
			} else {
				peeked, seen := q.Peek()
				polled, ok := q.Poll()
				require.Equal(t, []bool{len(model) > 0, len(model) > 0}, []bool{seen, ok})
				if ok {
					require.Equal(t, []int64{model[0], model[0]}, []int64{peeked[0], polled[0]})
					model = model[1:]
				}
			}
			require.Equal(t, len(model), q.Len())
		}
	}
}

func TestQueueServesWaitersInOrderOfArrival(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := concurrent.NewBlockingQueue[int](1)
		var got [3]int
		for i := range got {
			waitqtest.Do(func() { got[i], _ = q.Take() })
		}
		for v := 1; v <= 7; v++ {
			waitqtest.Go(func() error { return q.Put(v) })
		}
		require.Equal(t, [3]int{1, 2, 3}, got)
		require.Equal(t, 1, q.Len())
		require.Equal(t, []int{4, 5, 6, 7}, drainQueue(q))
	})
}

func TestQueueCallsThatNeverWaitIgnoreTheFlag(t *testing.T) {
	q := concurrent.NewBlockingQueue[*int](1)
	jthread.Current().Interrupt()
	require.True(t, q.Offer(nil))
	require.False(t, q.Offer(nil))
	require.Equal(t, []*int{nil}, drainQueue(q))
	require.True(t, jthread.Interrupted())
}

func TestQueueNeedsACapacity(t *testing.T) {
	for _, capacity := range []int{0, -1} {
		testkit.Misuse(t, jthread.ErrIllegalArgument, func() { concurrent.NewBlockingQueue[int](capacity) }, "capacity")
	}
	var q concurrent.BlockingQueue[int]
	testkit.Misuse(t, jthread.ErrIllegalArgument, func() { _ = q.Put(1) }, "NewBlockingQueue")
	testkit.Misuse(t, jthread.ErrIllegalArgument, func() { _, _ = q.Take() }, "NewBlockingQueue")
}

func TestQueueMemoryFollowsItsLength(t *testing.T) {
	const items, size, slack = 20_000, 256, 1 << 20
	before := liveHeapBytes()
	q := concurrent.NewBlockingQueue[[size]byte](1 << 30)
	require.Less(t, liveHeapBytes()-before, slack)
	for range items {
		_ = q.Offer([size]byte{})
	}
	require.Less(t, liveHeapBytes()-before, 2*items*size+slack)
	for range items - 1 {
		q.Poll()
	}
	require.Less(t, liveHeapBytes()-before, slack)
	require.Equal(t, 1, q.Len())
}

func TestQueueKeepsNoItemThatHasLeft(t *testing.T) {
	type queue = concurrent.BlockingQueue[*[64]byte]
	parked := func(f func()) *jthread.Thread {
		waiter := jthread.Go(f)
		testkit.AwaitStatus(t, waiter, status.WordParked)
		return waiter
	}
	for name, passThrough := range map[string]func(*queue, *[64]byte){
		"polled": func(q *queue, v *[64]byte) { _ = q.Offer(v); q.Poll() },
		"handed to a taker": func(q *queue, v *[64]byte) {
			taker := parked(func() { _, _ = q.Take() })
			_ = q.Offer(v)
			<-taker.Done()
		},
		"taken from a putter": func(q *queue, v *[64]byte) {
			_ = q.Offer(nil)
			putter := parked(func() { _ = q.Put(v) })
			drainQueue(q)
			<-putter.Done()
		},
		"timed out": func(q *queue, v *[64]byte) { _ = q.Offer(nil); _, _ = q.OfferTimeout(v, 1) },
	} {
		q, v := concurrent.NewBlockingQueue[*[64]byte](1), new([64]byte)
		ref := weak.Make(v)
		passThrough(q, v)
		testkit.Collected(t, "an item "+name, func() bool { return ref.Value() == nil })
		runtime.KeepAlive(q)
	}
}
