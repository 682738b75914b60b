package corpus

import (
	"sync"
	"testing"

	"github.com/jthreads/jthreads/jthread/concurrent"
	"github.com/jthreads/jthreads/jthread/concurrent/locks"
	"github.com/jthreads/jthreads/monitor"
)

func both(first, second sync.Locker) func() {
	return func() {
		first.Lock()
		second.Lock()
		second.Unlock()
		first.Unlock()
	}
}

// ring has each of as many threads as locks take one lock and the next.
func ring(fixed bool, all ...sync.Locker) {
	var bodies []func()
	for i := range all {
		first, second := i, (i+1)%len(all)
		if fixed {
			first, second = min(first, second), max(first, second)
		}
		bodies = append(bodies, both(all[first], all[second]))
	}
	threads(bodies...)
}

var (
	packageMutex   sync.Mutex
	packageMonitor monitor.Monitor
)

// The order of locks.
func init() {
	add("two-monitors", "deadlock", func(_ *testing.T, fixed bool) { ring(fixed, new(monitor.Monitor), new(monitor.Monitor)) })
	add("two-mutexes", "deadlock", func(_ *testing.T, fixed bool) { ring(fixed, new(sync.Mutex), new(sync.Mutex)) })
	add("package-level-locks", "deadlock", func(_ *testing.T, fixed bool) { ring(fixed, &packageMutex, &packageMonitor) })
	add("four-kinds-of-lock", "deadlock", func(_ *testing.T, fixed bool) {
		ring(fixed, new(monitor.Monitor), new(sync.Mutex), new(locks.ReentrantLock), new(sync.RWMutex))
	})
	add("five-philosophers", "deadlock", func(_ *testing.T, fixed bool) {
		var forks [5]locks.ReentrantLock
		ring(fixed, &forks[0], &forks[1], &forks[2], &forks[3], &forks[4])
	})

	add("recursive-read-lock", "deadlock", func(_ *testing.T, fixed bool) {
		var rw sync.RWMutex
		threads(func() {
			rw.RLock()
			defer rw.RUnlock()
			if !fixed {
				rw.RLock()
				defer rw.RUnlock()
			}
		}, func() {
			rw.Lock()
			defer rw.Unlock()
		})
	})

	add("nested-monitor", "deadlock", func(_ *testing.T, fixed bool) {
		var outer, inner monitor.Monitor
		ready := false
		guarded := func(f func()) {
			if !fixed {
				outer.Lock()
				defer outer.Unlock()
			}
			inner.Synchronized(f)
		}
		threads(func() {
			guarded(func() { ready = true; inner.Notify() })
		}, func() {
			guarded(func() {
				for !ready {
					_ = inner.Wait()
				}
			})
		})
	})

	add("send-under-lock", "deadlock", func(_ *testing.T, fixed bool) {
		var mu sync.Mutex
		events := make(chan int, count(fixed))
		go func() {
			mu.Lock()
			defer mu.Unlock()
			events <- 1
		}()
		mu.Lock()
		mu.Unlock()
		<-events
	})

	add("permits-one-by-one", "deadlock", func(_ *testing.T, fixed bool) {
		s := concurrent.NewSemaphore(2)
		use := func() {
			if fixed {
				_ = s.Acquire(2)
			} else {
				_, _ = s.Acquire(1), s.Acquire(1)
			}
			s.Release(2)
		}
		threads(use, use)
	})
}
