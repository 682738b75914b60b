package concurrent_test

import (
	"context"
	"math/rand/v2"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
	"weak"

	"github.com/stretchr/testify/assert"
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

func TestQueuePutObeysTheWaitingRules(t *testing.T) {
	waitqtest.Check(t, func(t *testing.T) waitqtest.Subject {
		q := concurrent.NewBlockingQueue[string](1)
		q.Offer("old")
		return waitqtest.Subject{
			Blocker: q,
			Plain:   func() error { return q.Put("new") },
			Context: func(ctx context.Context) error { return q.PutContext(ctx, "new") },
			Timed:   func(d time.Duration) (bool, error) { return q.OfferTimeout("new", d) },
			Allow:   func() { q.Poll() },
			Verify:  func(through bool) { require.Equal(t, map[bool][]string{true: {"new"}}[through], drainQueue(q)) },
		}
	})
}

func TestQueueTakeObeysTheWaitingRules(t *testing.T) {
	waitqtest.Check(t, func(t *testing.T) waitqtest.Subject {
		q := concurrent.NewBlockingQueue[string](1)
		var got atomic.Value
		got.Store("")
		keep := func(v string, err error) error {
			if v != "" { // A call that gives up must not overwrite the item.
				got.Store(v)
			}
			return err
		}
		return waitqtest.Subject{
			Blocker: q,
			Plain:   func() error { return keep(q.Take()) },
			Context: func(ctx context.Context) error { return keep(q.TakeContext(ctx)) },
			Timed: func(d time.Duration) (bool, error) {
				v, ok, err := q.PollTimeout(d)
				return ok, keep(v, err)
			},
			Allow: func() { q.Offer("item") },
			Verify: func(through bool) {
				require.Equal(t, map[bool]string{true: "item"}[through], got.Load())
				require.Equal(t, map[bool][]string{false: {"item"}}[through], drainQueue(q))
			},
		}
	})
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
	heap := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	const items, size, slack = 20_000, 256, 1 << 20
	before := heap()
	q := concurrent.NewBlockingQueue[[size]byte](1 << 30)
	require.Less(t, heap()-before, slack)
	for range items {
		q.Offer([size]byte{})
	}
	require.Less(t, heap()-before, 2*items*size+slack)
	for range items - 1 {
		q.Poll()
	}
	require.Less(t, heap()-before, slack)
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
		"polled": func(q *queue, v *[64]byte) { q.Offer(v); q.Poll() },
		"handed to a taker": func(q *queue, v *[64]byte) {
			taker := parked(func() { _, _ = q.Take() })
			q.Offer(v)
			<-taker.Done()
		},
		"taken from a putter": func(q *queue, v *[64]byte) {
			q.Offer(nil)
			putter := parked(func() { _ = q.Put(v) })
			drainQueue(q)
			<-putter.Done()
		},
		"timed out": func(q *queue, v *[64]byte) { q.Offer(nil); _, _ = q.OfferTimeout(v, 1) },
	} {
		q, v := concurrent.NewBlockingQueue[*[64]byte](1), new([64]byte)
		ref := weak.Make(v)
		passThrough(q, v)
		testkit.Collected(t, "an item "+name, func() bool { return ref.Value() == nil })
		runtime.KeepAlive(q)
	}
}

func TestQueueOrdersInsertionBeforeRemoval(t *testing.T) {
	const pairs, items = 4, 300
	for _, capacity := range []int{1, 16, concurrent.Unbounded} {
		q := concurrent.NewBlockingQueue[*int](capacity)
		var (
			wg   sync.WaitGroup
			sums [pairs]int
		)
		for p := range pairs {
			wg.Go(func() {
				for i := range items {
					assert.NoError(t, q.Put(&i))
				}
			})
			wg.Go(func() {
				for range items {
					if v, ok := q.Peek(); ok {
						assert.Less(t, *v, items)
					}
					v, _ := q.Take()
					sums[p] += *v
				}
			})
		}
		wg.Wait()
		require.Equal(t, pairs*items*(items-1)/2, sums[0]+sums[1]+sums[2]+sums[3])
	}
}

func TestQueueDoesNotOrderItsProducers(t *testing.T) {
	testkit.RaceReported(t, func() {
		q, shared := concurrent.NewBlockingQueue[int](2), 0
		go func() {
			shared++
			q.Offer(1)
		}()
		testkit.Eventually(t, "the item is there", func() bool { return q.Len() == 1 })
		_ = q.Put(2)
		shared++
	})
}

func TestQueueAllocatesNothingEvenToWait(t *testing.T) {
	const burst = 1024
	there, back := concurrent.NewBlockingQueue[int](1), concurrent.NewBlockingQueue[int](burst)
	echo := jthread.Go(func() {
		for v, err := there.Take(); err == nil; v, err = there.Take() {
			back.Offer(v)
		}
	})
	defer func() { echo.Interrupt(); <-echo.Done() }()
	waitqtest.NoAllocs(t, func() {
		for i := range burst {
			_ = there.Put(i)
		}
		for range burst {
			_, _ = back.Take()
		}
	})
}
