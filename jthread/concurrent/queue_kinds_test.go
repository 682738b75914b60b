package concurrent_test

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync/atomic"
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

type intQueue = concurrent.BlockingQueue[int]

// longAgo makes every item due, the least first.
func longAgo(v int) time.Time { return time.Unix(int64(v), 0) }

func newBounded() *intQueue  { return concurrent.NewBlockingQueue[int](4) }
func newPriority() *intQueue { return concurrent.NewPriorityQueue(cmp.Compare[int]) }
func newOverdue() *intQueue  { return concurrent.NewDelayQueue(longAgo) }

// storingQueues makes each kind of queue that can hold four items.
var storingQueues = map[string]func() *intQueue{"bounded": newBounded, "priority": newPriority, "delay": newOverdue}

func eachStoringQueue(t *testing.T, test func(*testing.T, *intQueue)) {
	for name, newQueue := range storingQueues {
		waitqtest.Bubble(t, name, func(t *testing.T) { test(t, newQueue()) })
	}
}

func eachQueue(t *testing.T, test func(*testing.T, *intQueue)) {
	eachStoringQueue(t, test)
	waitqtest.Bubble(t, "synchronous", func(t *testing.T) { test(t, concurrent.NewSynchronousQueue[int]()) })
}

func filled(q *intQueue, items ...int) *intQueue {
	for _, v := range items {
		if !q.Offer(v) {
			panic("no room")
		}
	}
	return q
}

func putting(q *intQueue, v int) *waitqtest.Call {
	return waitqtest.Go(func() error { return q.Put(v) })
}

// A taker is a call of Take.
type taker struct {
	*waitqtest.Call
	item int
}

func taking(q *intQueue) *taker {
	c := new(taker)
	c.Call = waitqtest.Go(func() (err error) { c.item, err = q.Take(); return err })
	return c
}

func (c *taker) gets(t *testing.T, want int) {
	t.Helper()
	c.Returns(t, nil)
	require.Equal(t, want, c.item)
}

func isOdd(v int) bool { return v%2 == 1 }

// insertion describes a way to put 2 in q, which has no room until it is polled.
func insertion(t *testing.T, blocker any, q *intQueue, put func(int) error,
	withContext func(context.Context, int) error, timed func(int, time.Duration) (bool, error),
) waitqtest.Subject {
	synchronous, got := !q.Offer(1), 0
	return waitqtest.Subject{
		Blocker:   blocker,
		Plain:     func() error { return put(2) },
		Context:   func(ctx context.Context) error { return withContext(ctx, 2) },
		Timed:     func(d time.Duration) (bool, error) { return timed(2, d) },
		Transient: synchronous,
		Allow:     func() { got, _ = q.Poll() },
		Verify: func(through bool) {
			if !synchronous {
				got, _ = q.Poll()
			}
			require.Equal(t, map[bool]int{true: 2}[through], got)
			require.Empty(t, drainQueue(q))
		},
	}
}

func TestEveryInsertionObeysTheWaitingRules(t *testing.T) {
	for name, newQueue := range map[string]func() *intQueue{
		"bounded":     func() *intQueue { return concurrent.NewBlockingQueue[int](1) },
		"synchronous": concurrent.NewSynchronousQueue[int],
	} {
		t.Run(name, func(t *testing.T) {
			waitqtest.Check(t, func(t *testing.T) waitqtest.Subject {
				q := newQueue()
				return insertion(t, q, q, q.Put, q.PutContext, q.OfferTimeout)
			})
		})
	}
	t.Run("PutFirst", func(t *testing.T) {
		waitqtest.Check(t, func(t *testing.T) waitqtest.Subject {
			d := concurrent.NewBlockingDeque[int](1)
			return insertion(t, d, &d.BlockingQueue, d.PutFirst, d.PutFirstContext, d.OfferFirstTimeout)
		})
	})
}

// removal describes a way to take from q, which is empty until 1 is offered.
func removal(t *testing.T, blocker any, q *intQueue, take func() (int, error),
	withContext func(context.Context) (int, error), timed func(time.Duration) (int, bool, error),
) waitqtest.Subject {
	var sum atomic.Int32
	keep := func(v int, err error) error { sum.Add(int32(v)); return err }
	synchronous := q.RemainingCapacity() == 0
	return waitqtest.Subject{
		Blocker: blocker,
		Plain:   func() error { return keep(take()) },
		Context: func(ctx context.Context) error { return keep(withContext(ctx)) },
		Timed: func(d time.Duration) (bool, error) {
			v, ok, err := timed(d)
			return ok, keep(v, err)
		},
		Transient: synchronous,
		Allow:     func() { _ = q.Offer(1) },
		Verify: func(through bool) {
			require.Equal(t, map[bool]int32{true: 1}[through], sum.Load())
			require.Equal(t, map[bool][]int{false: {1}}[through || synchronous], drainQueue(q))
			require.Zero(t, q.WaitingConsumers())
		},
	}
}

func TestEveryRemovalObeysTheWaitingRules(t *testing.T) {
	for name, newQueue := range map[string]func() *intQueue{
		"bounded": newBounded, "priority": newPriority, "delay": newOverdue, "synchronous": concurrent.NewSynchronousQueue[int],
	} {
		t.Run(name, func(t *testing.T) {
			waitqtest.Check(t, func(t *testing.T) waitqtest.Subject {
				q := newQueue()
				return removal(t, q, q, q.Take, q.TakeContext, q.PollTimeout)
			})
		})
	}
	t.Run("TakeLast", func(t *testing.T) {
		waitqtest.Check(t, func(t *testing.T) waitqtest.Subject {
			d := concurrent.NewBlockingDeque[int](1)
			return removal(t, d, &d.BlockingQueue, d.TakeLast, d.TakeLastContext, d.PollLastTimeout)
		})
	})
}

func TestQueueWithNoBoundStillHeedsTheFlag(t *testing.T) {
	never := concurrent.NewDelayQueue(func(int) time.Time { panic("asked") })
	for _, q := range []*intQueue{concurrent.NewBlockingQueue[int](concurrent.Unbounded), newPriority(), never} {
		jthread.Current().Interrupt()
		require.ErrorIs(t, q.Put(1), jthread.ErrInterrupted)
		jthread.Current().Interrupt()
		require.ErrorIs(t, waitqtest.Outcome(q.OfferTimeout(1, 0)), jthread.ErrInterrupted)
		require.Zero(t, q.Len())
	}
}

func TestRemainingCapacity(t *testing.T) {
	require.Equal(t, 3, filled(newBounded(), 1).RemainingCapacity())
	for _, q := range []*intQueue{concurrent.NewBlockingQueue[int](concurrent.Unbounded), newPriority(), newOverdue()} {
		require.Equal(t, concurrent.Unbounded, filled(q, 1).RemainingCapacity())
	}
}

func TestCollectionMethodsGoInTheOrderOfTake(t *testing.T) {
	eachStoringQueue(t, func(t *testing.T, q *intQueue) {
		all := q.All()
		filled(q, 1, 2, 3, 5)
		for v := range all { // sees neither change
			q.RemoveFirstFunc(func(w int) bool { return w == v })
			filled(q, v+10)
		}
		require.Equal(t, []int{11, 12, 13, 15}, slices.Collect(all))
		for range all {
			break
		}
		require.True(t, q.RemoveFirstFunc(isOdd))
		require.Empty(t, slices.Concat(q.Drain(0), q.Drain(math.MinInt)))
		require.Equal(t, []int{12}, q.Drain(1))
		require.Equal(t, 2, filled(q, 16).RemoveFunc(isOdd))
		require.False(t, q.RemoveFirstFunc(isOdd))
		require.Equal(t, []int{16, 17}, filled(q, 17).Drain(math.MaxInt))
		filled(q, 1, 2).Clear()
		require.Zero(t, q.Len())
	})
}

func TestWhateverMakesRoomAdmitsProducersInOrder(t *testing.T) {
	for name, c := range map[string]struct {
		makeRoom func(*testing.T, *intQueue)
		want     []int
	}{
		"Clear":           {func(_ *testing.T, q *intQueue) { q.Clear() }, []int{5, 6, 7}},
		"RemoveFunc":      {func(t *testing.T, q *intQueue) { require.Equal(t, 2, q.RemoveFunc(isOdd)) }, []int{2, 4, 5, 6}},
		"RemoveFirstFunc": {func(t *testing.T, q *intQueue) { require.True(t, q.RemoveFirstFunc(isOdd)) }, []int{2, 3, 4, 5}},
		"Drain":           {func(t *testing.T, q *intQueue) { require.Equal(t, []int{1, 2, 3, 4, 5, 6}, q.Drain(6)) }, []int{7}},
		"a match that panics": {func(t *testing.T, q *intQueue) {
			require.Panics(t, func() { q.RemoveFunc(func(v int) bool { return []bool{1: true}[v] }) })
		}, []int{2, 3, 4, 5}},
	} {
		waitqtest.Bubble(t, name, func(t *testing.T) {
			q := filled(newBounded(), 1, 2, 3, 4)
			putters := []*waitqtest.Call{putting(q, 5), putting(q, 6), putting(q, 7)}
			c.makeRoom(t, q)
			putters[0].Returns(t, nil)
			require.Equal(t, c.want, slices.Collect(q.All()))
			q.Clear()
		})
	}
}

func TestTransferNeedsAConsumer(t *testing.T) {
	eachQueue(t, func(t *testing.T, q *intQueue) {
		require.False(t, q.TryTransfer(1))
		first, second := taking(q), taking(q)
		require.Equal(t, 2, q.WaitingConsumers())
		require.True(t, q.TryTransfer(2))
		require.Equal(t, 1, q.WaitingConsumers())
		second.Interrupt()
		require.False(t, q.TryTransfer(3))
		first.gets(t, 2)
		require.Zero(t, q.Len())
	})
}

func TestSynchronousQueueHoldsNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := concurrent.NewSynchronousQueue[int]()
		require.False(t, q.Offer(1))
		putters := []*waitqtest.Call{putting(q, 1), putting(q, 3), putting(q, 5), putting(q, 7)}
		q.Clear()
		_, seen := q.Peek()
		require.Equal(t, []any{false, 0, 0, 0, false}, []any{seen, q.Len(), q.RemainingCapacity(), q.RemoveFunc(isOdd), q.RemoveFirstFunc(isOdd)})
		require.Empty(t, slices.Collect(q.All()))
		putters[0].Waits(t, status.WordParked, q)

		require.Equal(t, []int{1, 3}, q.Drain(2))
		putters[1].Returns(t, nil)
		putters[2].Waits(t, status.WordParked, q)
		require.Equal(t, []int{5, 7}, drainQueue(q))
	})
}

func TestOrderedQueuesKeepTiesAsInserted(t *testing.T) {
	for _, q := range []*intQueue{
		concurrent.NewPriorityQueue(func(a, b int) int { return a/10 - b/10 }),
		concurrent.NewDelayQueue(func(v int) time.Time { return longAgo(v / 10) }),
	} {
		filled(q, 25, 19, 21, 13, 27, 11, 15)
		require.Equal(t, []int{19, 13, 11, 15, 25, 21, 27}, slices.Collect(q.All()))
		require.True(t, q.RemoveFirstFunc(func(v int) bool { return v < 19 }))
		require.Equal(t, []int{19, 11, 15, 25, 21, 27}, append(q.Drain(2), drainQueue(q)...))
	}
}

func TestDequeWorksAtBothEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := concurrent.NewBlockingDeque[int](3)
		_, seen := d.PeekLast()
		_, polled := d.PollLast()
		require.False(t, seen || polled)
		require.True(t, d.Offer(2) && d.OfferFirst(1) && d.Offer(3) && !d.OfferFirst(0))
		waitqtest.Go(func() error { return d.PutFirst(4) })
		putting(&d.BlockingQueue, 5).Waits(t, status.WordParked, d)

		peeked, _ := d.PeekLast()
		last, _ := d.PollLast()
		next, _ := d.TakeLast()
		require.Equal(t, []int{3, 3, 2}, []int{peeked, last, next})
		require.Equal(t, []int{4, 1, 5}, d.Drain(9))
	})
}

func TestQueuesRefuseBadArguments(t *testing.T) {
	for op, call := range map[string]func(){
		"NewPriorityQueue: nil":        func() { concurrent.NewPriorityQueue[int](nil) },
		"NewDelayQueue: nil":           func() { concurrent.NewDelayQueue[int](nil) },
		"RemoveFunc: nil":              func() { newBounded().RemoveFunc(nil) },
		"RemoveFirstFunc: nil":         func() { newBounded().RemoveFirstFunc(nil) },
		"NewBlockingDeque: capacity 0": func() { concurrent.NewBlockingDeque[int](0) },
		"not made":                     func() { _ = new(concurrent.BlockingDeque[int]).OfferFirst(1) },
	} {
		testkit.Misuse(t, jthread.ErrIllegalArgument, call, op)
	}
}

func TestQueuesAllocateNothingEvenToWait(t *testing.T) {
	const burst = 256
	for name, newQueue := range map[string]func() *intQueue{
		"bounded": newBounded, "priority": newPriority, "delay": newOverdue, "synchronous": concurrent.NewSynchronousQueue[int],
		"delay, not yet due": func() *intQueue {
			return concurrent.NewDelayQueue(func(int) time.Time { return time.Now().Add(50 * time.Microsecond) })
		},
	} {
		t.Run(name, func(t *testing.T) {
			there, back := newQueue(), concurrent.NewBlockingDeque[int](burst)
			echo := jthread.Go(func() {
				for v, err := there.Take(); err == nil; v, err = there.Take() {
					_ = back.OfferFirst(v)
				}
			})
			defer func() { echo.Interrupt(); <-echo.Done() }()
			waitqtest.NoAllocs(t, func() {
				for i := range burst {
					_ = there.Put(i)
				}
				for range burst {
					_, _ = back.TakeLast()
				}
			})
		})
	}
}
