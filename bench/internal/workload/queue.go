package workload

import (
	"cmp"
	"container/heap"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jthreads/jthreads/bench/internal/measure"
	"github.com/jthreads/jthreads/jthread/concurrent"
)

// otherQueues returns the workloads of the queues that are not first in, first out,
// as run by n threads. A synchronous queue takes at least two.
func otherQueues(n int, load string) []Workload {
	const underMutex = "container/heap, sync.Mutex"
	pairs := (n + 1) / 2
	return []Workload{{
		Name: fmt.Sprint("synchronous-", 2*pairs), Title: fmt.Sprintf("Synchronous queue, %d threads", 2*pairs), Limit: 1.25,
		Ours: ours(pairs, queueTraffic(2*pairs, 0)), Baseline: side("unbuffered channel", pairs, channelTraffic(2*pairs, 0)),
	}, {
		Name: fmt.Sprint("priority-", n), Title: "Priority queue of 1,000, " + load, Limit: 1.5,
		Ours: ours(n, reorder(n, newPriorityQueue)), Baseline: side(underMutex, n, heapReorder(n)),
	}, {
		Name: fmt.Sprint("delay-", n), Title: "Delay queue of 1,000, " + load, Limit: 1.5,
		Ours: ours(n, reorder(n, newDelayQueue)), Baseline: side(underMutex, n, timelineReorder(n)),
	}}
}

// traffic times n members, half of which send and half receive; one alone does
// both. Each returns the sum of what it sent less that of what it received.
func (c crew) traffic(m *measure.Meter, n int, member func(sends, receives bool) int) {
	var total atomic.Uint32
	c.time(m, n, func(i int) { total.Add(uint32(member(i%2 == 0, i%2 == 1 || n == 1))) })
	m.Expect("sum sent less sum received", int(total.Load()), 0)
}

//go:noinline
func queueTraffic(n, capacity int) run {
	return func(m *measure.Meter, rounds int) {
		q := concurrent.NewSynchronousQueue[int]()
		if capacity > 0 {
			q = concurrent.NewBlockingQueue[int](capacity)
		}
		threads.traffic(m, n, func(sends, receives bool) (balance int) {
			for item := range rounds {
				if sends {
					m.Check(q.Put(item))
					balance += item
				}
				if receives {
					got, err := q.Take()
					m.Check(err)
					balance -= got
				}
			}
			return balance
		})
	}
}

//go:noinline
func channelTraffic(n, capacity int) run {
	return func(m *measure.Meter, rounds int) {
		ch := make(chan int, capacity)
		goroutines.traffic(m, n, func(sends, receives bool) (balance int) {
			for item := range rounds {
				if sends {
					ch <- item
					balance += item
				}
				if receives {
					balance -= <-ch
				}
			}
			return balance
		})
	}
}

// In a round each member puts a random item in an ordered queue that has this many,
// and takes the least. Every item is due already.
const backlog = 1000

// nextItem returns an item that ranks among the backlog that v was the least of.
func nextItem(v int, random *uint64) int {
	*random = churn(*random, 1)
	return v + int(*random>>8%backlog)
}

func dueAt(v int) time.Time { return time.Unix(0, int64(v)) }

func newPriorityQueue() *concurrent.BlockingQueue[int] {
	return concurrent.NewPriorityQueue(cmp.Compare[int])
}

func newDelayQueue() *concurrent.BlockingQueue[int] { return concurrent.NewDelayQueue(dueAt) }

//go:noinline
func reorder(n int, newQueue func() *concurrent.BlockingQueue[int]) run {
	return func(m *measure.Meter, rounds int) {
		q := newQueue()
		for v := range backlog {
			m.Check(q.Put(v))
		}
		threads.time(m, n, func(i int) {
			least, random := 0, uint64(i)
			for range rounds {
				m.Check(q.Put(nextItem(least, &random)))
				var err error
				least, err = q.Take()
				m.Check(err)
			}
		})
		m.Expect("items left", q.Len(), backlog)
	}
}

type intHeap []int

func (h intHeap) Len() int           { return len(h) }
func (h intHeap) Less(i, j int) bool { return h[i] < h[j] }
func (h intHeap) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *intHeap) Push(v any)        { *h = append(*h, v.(int)) }
func (h *intHeap) Pop() any          { return popLast((*[]int)(h)) }

type delayed struct {
	due  time.Time
	item int
}

type timeline []delayed

func (h timeline) Len() int           { return len(h) }
func (h timeline) Less(i, j int) bool { return h[i].due.Before(h[j].due) }
func (h timeline) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *timeline) Push(v any)        { *h = append(*h, v.(delayed)) }
func (h *timeline) Pop() any          { return popLast((*[]delayed)(h)) }

func popLast[T any](s *[]T) (v T) {
	last := len(*s) - 1
	v, *s = (*s)[last], (*s)[:last]
	return v
}

//go:noinline
func heapReorder(n int) run {
	return func(m *measure.Meter, rounds int) {
		mu, h := new(sync.Mutex), new(intHeap)
		for v := range backlog {
			heap.Push(h, v)
		}
		goroutines.time(m, n, func(i int) {
			least, random := 0, uint64(i)
			for range rounds {
				v := nextItem(least, &random)
				mu.Lock()
				heap.Push(h, v)
				mu.Unlock()
				mu.Lock()
				least = heap.Pop(h).(int)
				mu.Unlock()
			}
		})
		m.Expect("items left", h.Len(), backlog)
	}
}

//go:noinline
func timelineReorder(n int) run {
	return func(m *measure.Meter, rounds int) {
		mu, h := new(sync.Mutex), new(timeline)
		for v := range backlog {
			heap.Push(h, delayed{dueAt(v), v})
		}
		goroutines.time(m, n, func(i int) {
			least, random := 0, uint64(i)
			for range rounds {
				v := nextItem(least, &random)
				mu.Lock()
				heap.Push(h, delayed{dueAt(v), v})
				mu.Unlock()
				mu.Lock()
				if time.Until((*h)[0].due) <= 0 {
					least = heap.Pop(h).(delayed).item
				}
				mu.Unlock()
			}
		})
		m.Expect("items left", h.Len(), backlog)
	}
}
