package concurrent_test

import (
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/internal/waitq/waitqtest"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/concurrent"
	"github.com/jthreads/jthreads/status"
)

// The plain variables here are checked by the race detector as well.

func increment(n *int) { *n++ }

type pointerQueue = concurrent.BlockingQueue[*int]

// pointerQueues makes each kind of queue. A priority queue counts its comparisons.
var pointerQueues = map[string]func(calls *int) *pointerQueue{
	"bounded":     func(*int) *pointerQueue { return concurrent.NewBlockingQueue[*int](2) },
	"synchronous": func(*int) *pointerQueue { return concurrent.NewSynchronousQueue[*int]() },
	"priority": func(calls *int) *pointerQueue {
		return concurrent.NewPriorityQueue(func(a, b *int) int { *calls++; return *a - *b })
	},
	"delay": func(*int) *pointerQueue {
		return concurrent.NewDelayQueue(func(v *int) time.Time { return time.Now().Add(time.Duration(*v) * time.Microsecond) })
	},
}

func TestQueueOrdersInsertionBeforeEveryWayToSeeAnItem(t *testing.T) {
	const items = 60
	for name, newQueue := range pointerQueues {
		t.Run(name, func(t *testing.T) {
			calls := 0
			q := newQueue(&calls)
			looks := []func() []*int{
				func() []*int { v, _ := q.Peek(); return []*int{v} },
				func() []*int { return slices.Collect(q.All()) },
				func() []*int { q.RemoveFunc(func(v *int) bool { calls++; return *v < 0 }); return nil },
				func() []*int { q.RemoveFirstFunc(func(v *int) bool { calls++; return *v < 0 }); return nil },
			}
			var wg sync.WaitGroup
			sums := make([]int, len(looks))
			for p, look := range looks {
				wg.Go(func() {
					for i := range items {
						if !q.TryTransfer(&i) {
							assert.NoError(t, q.Put(&i))
						}
					}
				})
				wg.Go(func() {
					for range items {
						for _, v := range look() {
							assert.True(t, v == nil || *v < items)
						}
						got := q.Drain(p % 2)
						if len(got) == 0 {
							v, _ := q.Take()
							got = append(got, v)
						}
						sums[p] += *got[0]
						runtime.Gosched()
					}
				})
			}
			wg.Wait()
			require.Equal(t, len(looks)*items*(items-1)/2, sums[0]+sums[1]+sums[2]+sums[3])
		})
	}
}

func TestQueuesHideNoRace(t *testing.T) {
	for name, newQueue := range pointerQueues {
		t.Run("counting, "+name, func(t *testing.T) {
			q := newQueue(new(int))
			waitqtest.Unordered(t, increment, func() { _ = q.Offer(new(int)) }, func() { q.Len(); q.RemainingCapacity(); q.WaitingConsumers(); q.Drain(0) })
		})
	}
	for name, q := range map[string]*intQueue{"bounded": newBounded(), "delay": newOverdue()} {
		t.Run("two producers, "+name, func(t *testing.T) {
			waitqtest.Unordered(t, increment, func() { filled(q, 1) }, func() { _ = q.Put(2) })
		})
	}
	t.Run("a failed poll", func(t *testing.T) {
		q := newTimetable()
		waitqtest.Unordered(t, increment, func() { filled(q, 3600) }, func() { _, _, _ = q.PollTimeout(time.Microsecond) })
	})
	t.Run("a comparator's own race", func(t *testing.T) {
		testkit.RaceReported(t, func() {
			shared := 0
			q := filled(concurrent.NewPriorityQueue(func(a, b int) int { shared++; return a - b }), 1)
			testkit.AwaitStatus(t, jthread.Go(func() { shared++ }), status.WordTerminated)
			filled(q, 2)
		})
	})
}
