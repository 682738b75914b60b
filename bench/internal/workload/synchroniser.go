package workload

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"github.com/jthreads/jthreads/bench/internal/measure"
	"github.com/jthreads/jthreads/jthread/concurrent"
	"github.com/jthreads/jthreads/jthread/concurrent/locks"
)

// synchronisers returns the workloads of locks and queues, as run by n threads.
func synchronisers(n int, load string) []Workload {
	senders := (n + 1) / 2
	workloads := []Workload{{
		Name: "reentrant-lock", Title: "ReentrantLock", Limit: 1.25,
		Ours: ours(n, reentrantCounter(n)), Baseline: side("sync.Mutex", n, mutexCounter(n)),
	}, {
		Name: "read-lock", Title: "Read lock", Limit: 3,
		Ours: ours(n, reentrantReaders(n)), Baseline: side("sync.RWMutex", n, rwMutexReaders(n)),
	}, {
		Name: "semaphore", Title: "Semaphore of 2", Limit: 1.25,
		Ours: ours(n, acquireRelease(n)), Baseline: side("x/sync/semaphore", n, weightedAcquireRelease(n)),
	}, {
		Name: "queue", Title: "BlockingQueue of 16", Limit: 1.25,
		Ours: ours(senders, queueTraffic(n)), Baseline: side("buffered channel", senders, channelTraffic(n)),
	}}
	for i := range workloads {
		w := &workloads[i]
		w.Name, w.Title = fmt.Sprint(w.Name, "-", n), w.Title+", "+load
	}
	return workloads
}

//go:noinline
func reentrantCounter(n int) run {
	return func(m *measure.Meter, rounds int) {
		g := new(guarded[locks.ReentrantLock])
		threads.time(m, n, func(int) {
			for range rounds {
				g.lock.Lock()
				g.count++
				g.lock.Unlock()
			}
		})
		m.Expect("count", g.count, n*rounds)
	}
}

//go:noinline
func reentrantReaders(n int) run {
	return func(m *measure.Meter, rounds int) {
		g := &guarded[locks.ReentrantRWLock]{count: 1}
		threads.time(m, n, func(int) {
			sum := 0
			for range rounds {
				g.lock.RLock()
				sum += g.count
				g.lock.RUnlock()
			}
			m.Expect("reads", sum, rounds)
		})
	}
}

//go:noinline
func rwMutexReaders(n int) run {
	return func(m *measure.Meter, rounds int) {
		g := &guarded[sync.RWMutex]{count: 1}
		goroutines.time(m, n, func(int) {
			sum := 0
			for range rounds {
				g.lock.RLock()
				sum += g.count
				g.lock.RUnlock()
			}
			m.Expect("reads", sum, rounds)
		})
	}
}

const permits = 2

//go:noinline
func acquireRelease(n int) run {
	return func(m *measure.Meter, rounds int) {
		s := concurrent.NewSemaphore(permits)
		threads.time(m, n, func(int) {
			for range rounds {
				m.Check(s.Acquire(1))
				s.Release(1)
			}
		})
		m.Expect("permits left", s.Available(), permits)
	}
}

//go:noinline
func weightedAcquireRelease(n int) run {
	return func(m *measure.Meter, rounds int) {
		s, ctx := semaphore.NewWeighted(permits), context.Background()
		goroutines.time(m, n, func(int) {
			for range rounds {
				m.Check(s.Acquire(ctx, 1))
				s.Release(1)
			}
		})
		left := 0
		for s.TryAcquire(1) {
			left++
		}
		m.Expect("permits left", left, permits)
	}
}

// traffic times n members, half of which send and half receive; one alone does
// both. Each returns the sum of what it sent less that of what it received.
func (c crew) traffic(m *measure.Meter, n int, member func(sends, receives bool) int) {
	var total atomic.Uint32
	c.time(m, n, func(i int) { total.Add(uint32(member(i%2 == 0, i%2 == 1 || n == 1))) })
	m.Expect("sum sent less sum received", int(total.Load()), 0)
}

//go:noinline
func queueTraffic(n int) run {
	return func(m *measure.Meter, rounds int) {
		q := concurrent.NewBlockingQueue[int](capacity)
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
func channelTraffic(n int) run {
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
