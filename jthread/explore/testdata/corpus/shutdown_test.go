package corpus

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jthreads/jthreads/jthread/concurrent"
	"github.com/jthreads/jthreads/jthread/explore"
)

// Leaks of channels and contexts, and races at shutdown.
func init() {
	add("result-after-cancel", "leak", func(t *testing.T, fixed bool) {
		ctx, cancel := context.WithCancel(t.Context())
		result := make(chan int, count(fixed))
		go cancel()
		go func() { result <- 1 }()
		select {
		case <-result:
		case <-ctx.Done():
		}
	})

	add("result-after-timeout", "leak", func(_ *testing.T, fixed bool) {
		result := make(chan int, count(fixed))
		go func() { result <- 1 }()
		select {
		case <-result:
		case <-time.After(time.Second):
		}
	}, explore.EarlyTimers())

	add("err-then-send", "leak", func(t *testing.T, fixed bool) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		numbers := make(chan int)
		go func() {
			var done <-chan struct{}
			if fixed {
				done = ctx.Done()
			}
			for ctx.Err() == nil {
				select {
				case numbers <- 1:
				case <-done:
				}
			}
		}()
		<-numbers
	})

	add("cancel-not-yet-stored", "leak", func(_ *testing.T, fixed bool) {
		var stop atomic.Pointer[context.CancelFunc]
		started := make(chan struct{}, 1)
		go func() {
			ctx, cancel := context.WithCancel(context.Background())
			if fixed {
				stop.Store(&cancel)
			}
			started <- struct{}{}
			stop.Store(&cancel)
			<-ctx.Done()
		}()
		<-started
		if cancel := stop.Load(); cancel != nil {
			(*cancel)()
		}
	})

	add("double-close", "panic", func(_ *testing.T, fixed bool) {
		done := make(chan struct{})
		stop := func() {
			select {
			case <-done:
			default:
				close(done)
			}
		}
		if fixed {
			stop = sync.OnceFunc(stop)
		}
		together(stop, stop)
	})

	add("send-after-close", "panic", func(_ *testing.T, fixed bool) {
		var mu sync.RWMutex
		closed, jobs := false, make(chan int, 1)
		together(func() {
			mu.RLock()
			open := !closed
			if fixed {
				defer mu.RUnlock()
			} else {
				mu.RUnlock()
			}
			if open {
				jobs <- 1
			}
		}, func() {
			mu.Lock()
			defer mu.Unlock()
			closed = true
			close(jobs)
		})
	})

	add("add-in-the-goroutine", "failure", func(t *testing.T, fixed bool) {
		var wg sync.WaitGroup
		var done atomic.Bool
		wg.Add(count(fixed))
		go func() {
			wg.Add(count(!fixed))
			defer wg.Done()
			done.Store(true)
		}()
		wg.Wait()
		want(t, done.Load(), true)
	})

	add("quit-before-drain", "failure", func(t *testing.T, fixed bool) {
		jobs, quit := make(chan int, 1), make(chan struct{})
		sum := 0
		together(func() {
			jobs <- 1
			close(quit)
		}, func() {
			for {
				select {
				case n := <-jobs:
					sum += n
				case <-quit:
					if !fixed || len(jobs) == 0 {
						return
					}
				}
			}
		})
		want(t, sum, 1)
	})

	add("task-rejected-at-shutdown", "failure", func(t *testing.T, fixed bool) {
		pool := concurrent.NewFixedThreadPool(2)
		submitted := concurrent.NewCountDownLatch(1)
		_ = pool.Execute(func() {
			want(t, pool.Execute(func() {}), nil)
			submitted.CountDown()
		})
		if fixed {
			_ = submitted.Await()
		}
		_ = pool.Close()
	})

	add("task-dropped-at-shutdown", "deadlock", func(_ *testing.T, fixed bool) {
		pool := concurrent.NewFixedThreadPool(1)
		finished := concurrent.NewCountDownLatch(2)
		for range 2 {
			_ = pool.Execute(finished.CountDown)
		}
		for range len(pool.ShutdownNow()) * count(fixed) {
			finished.CountDown()
		}
		_ = finished.Await()
	})
}
