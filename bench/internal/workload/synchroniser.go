package workload

import (
	"context"
	"fmt"
	"sync"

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
		Ours: ours(n, acquireRelease(n, concurrent.NewSemaphore)), Baseline: side("x/sync/semaphore", n, weightedAcquireRelease(n)),
	}, {
		Name: "fair-semaphore", Title: "Fair semaphore of 2", Limit: 1.25,
		Ours: ours(n, acquireRelease(n, concurrent.NewFairSemaphore)), Baseline: side("x/sync/semaphore", n, weightedAcquireRelease(n)),
	}, {
		Name: "synchronizer", Title: "A mutex on Synchronizer",
		Ours: ours(n, synchronizerCounter(n)), Baseline: side("sync.Mutex", n, mutexCounter(n)),
	}, {
		Name: "queue", Title: "BlockingQueue of 16", Limit: 1.25,
		Ours: ours(senders, queueTraffic(n, capacity)), Baseline: side("buffered channel", senders, channelTraffic(n, capacity)),
	}}
	for i := range workloads {
		w := &workloads[i]
		w.Name, w.Title = fmt.Sprint(w.Name, "-", n), w.Title+", "+load
	}
	return append(workloads, otherQueues(n, load)...)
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
func acquireRelease(n int, newSemaphore func(int) *concurrent.Semaphore) run {
	return func(m *measure.Meter, rounds int) {
		s := newSemaphore(permits)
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

//go:noinline
func synchronizerCounter(n int) run {
	return func(m *measure.Meter, rounds int) {
		count, s := 0, locks.NewSynchronizer(0, locks.Rules{
			TryAcquire: func(s *locks.Synchronizer, _ int64) bool { return s.CompareAndSetState(0, 1) },
			TryRelease: func(s *locks.Synchronizer, _ int64) bool { s.SetState(0); return true },
		})
		threads.time(m, n, func(int) {
			for range rounds {
				s.Acquire(1)
				count++
				s.Release(1)
			}
		})
		m.Expect("count", count, n*rounds)
	}
}
