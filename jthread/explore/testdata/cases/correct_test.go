package cases

import (
	"context"
	"fmt"
	"io"
	"iter"
	"maps"
	randv2 "math/rand/v2"
	"net"
	"os"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/concurrent"
	"github.com/jthreads/jthreads/jthread/dump"
	"github.com/jthreads/jthreads/jthread/explore"
	"github.com/jthreads/jthreads/jthread/jthreadtest"
	"github.com/jthreads/jthreads/monitor"
	"github.com/jthreads/jthreads/status"
)

func check(t *testing.T, ok bool) {
	t.Helper()
	if !ok {
		t.Error("the check failed")
	}
}

// afterASecond returns a condition that another goroutine makes true after a sleep.
func afterASecond() *atomic.Bool {
	done := new(atomic.Bool)
	go func() {
		time.Sleep(time.Second)
		done.Store(true)
	}()
	return done
}

var (
	lazyChannel    = sync.OnceValue(func() chan int { return make(chan int, 1) })
	lazyJanitor    = sync.OnceFunc(func() { go time.Sleep(time.Hour) })
	packageChannel = make(chan int, 1)
	packagePool    = sync.Pool{New: func() any { return make(chan int, 1) }}
	packageMonitor monitor.Monitor
	packageCount   int
)

// correct are programs that must have no finding.
var correct = map[string]func(*testing.T){
	"spin on an atomic": func(*testing.T) {
		for done := afterASecond(); !done.Load(); {
		}
	},
	"two spinners that yield": func(*testing.T) {
		done := afterASecond()
		spin := func() {
			for !done.Load() {
				runtime.Gosched()
			}
		}
		together(spin, spin)
	},
	"spin under a mutex": func(*testing.T) {
		var mu sync.Mutex
		done := false
		time.AfterFunc(time.Second, func() { mu.Lock(); done = true; mu.Unlock() })
		for seen := false; !seen; mu.Unlock() {
			mu.Lock()
			seen = done
		}
	},
	"two spinners under a monitor": func(*testing.T) {
		var m monitor.Monitor
		done := afterASecond()
		spin := func() {
			for seen := false; !seen; {
				m.Synchronized(func() { seen = done.Load() })
			}
		}
		together(spin, spin)
	},
	"spin on a timer": func(t *testing.T) {
		start := time.Now()
		for timeout := time.After(time.Minute); ; {
			select {
			case <-timeout:
				check(t, time.Since(start) == time.Minute)
				return
			default:
			}
		}
	},
	"spin on the clock": func(*testing.T) {
		for start := time.Now(); time.Since(start) < time.Second; {
		}
	},
	"spin on a state": func(*testing.T) {
		var m monitor.Monitor
		waiter := jthread.Go(func() { m.Synchronized(func() { _ = m.Wait() }) })
		for waiter.GetState() != status.Waiting {
		}
		waiter.Interrupt()
		_ = waiter.Join()
	},
	"spin lock": func(t *testing.T) {
		var lock atomic.Bool
		n := 0
		add := func() {
			for !lock.CompareAndSwap(false, true) {
			}
			n++
			lock.Store(false)
		}
		together(add, add, add)
		check(t, n == 3)
	},
	"a long loop is no spin": func(t *testing.T) {
		start := time.Now()
		defer time.AfterFunc(time.Second, func() {}).Stop()
		var n atomic.Int32
		for range 2000 {
			n.Add(1)
		}
		check(t, time.Since(start) == 0)
	},
	"ticker": func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 3500*time.Millisecond)
		defer cancel()
		n := 0
		for ticks := time.Tick(time.Second); ctx.Err() == nil; {
			select {
			case <-ticks:
				n++
			case <-ctx.Done():
			}
		}
		check(t, n == 3)
	},
	"daemons": func(t *testing.T) {
		// Those of earlier schedules are gone.
		check(t, len(jthread.All()) == 0 && runtime.NumGoroutine() < 20)
		never := new(atomic.Bool)
		for _, body := range []func(){
			func() { packageMonitor.Synchronized(func() { _ = packageMonitor.Wait() }) },
			func() { <-make(chan int) },
			func() { _ = jthread.Sleep(time.Hour) },
			func() {
				for !never.Load() {
				}
			},
		} {
			jthread.Go(body, jthread.WithDaemon(true))
		}
	},
	"pool": func(*testing.T) {
		use := func() {
			c := packagePool.Get().(chan int)
			c <- 1
			<-c
			packagePool.Put(c)
			_ = fmt.Sprint(c)
		}
		together(use, use)
	},
	"two draws on one line": func(t *testing.T) {
		draw := func() uint64 { return randv2.Uint64() }
		check(t, randv2.Uint64() != randv2.Uint64() && draw() != draw())
	},
	"lazy initialisation": func(*testing.T) {
		lazyJanitor()
		together(func() { lazyChannel() <- 1 }, func() { <-lazyChannel() })
	},
	"package variables": func(*testing.T) {
		use := func() {
			packageChannel <- 1
			packageCount++
			<-packageChannel
		}
		together(use, use)
	},
	"synctest.Wait": func(t *testing.T) {
		done := false
		go func() { done = true }()
		synctest.Wait()
		check(t, done && time.Now().Year() == 2000)
	},
	"goroutine ended by t.Context": func(t *testing.T) { go func() { <-t.Context().Done() }() },
	"recovered panics": func(*testing.T) {
		together(func() {
			defer func() { _ = recover() }()
			panic("recovered")
		})
		_ = jthread.Go(func() { panic("handled") }, jthread.WithUncaughtHandler(func(*jthread.Thread, error) {})).Join()
	},
	"iterators": func(t *testing.T) {
		var n atomic.Int32
		pull := func() {
			next, stop := iter.Pull(func(yield func(int32) bool) {
				for yield(n.Add(1)) {
				}
			})
			defer stop()
			next()
			next()
		}
		together(pull, pull)
		check(t, n.Load() == 4)
	},
	"pipes and files": func(t *testing.T) {
		a, b := net.Pipe()
		together(func() { _, _ = io.WriteString(a, "x"); a.Close() }, func() {
			text, _ := io.ReadAll(b)
			check(t, string(text) == "x" && os.WriteFile(os.DevNull, text, 0o666) == nil)
		})
	},
	"OS threads": func(*testing.T) {
		_ = jthread.Go(func() { _ = jthread.Sleep(time.Second) }, jthread.WithOSThread()).Join()
	},
	"attached threads and locals": func(t *testing.T) {
		local := jthread.NewInheritableLocal(func(n int) int { return n + 1 })
		jthread.Attach(func() {
			local.Set(1)
			_ = jthread.Go(func() { check(t, local.Get() == 2) }).Join()
		})
	},
	"jthreadtest and dumps": func(t *testing.T) {
		jthreadtest.Run(t, func() {
			sleeper := jthread.Go(func() { _ = jthread.Sleep(time.Second) })
			synctest.Wait()
			check(t, dump.Of(sleeper).State == status.TimedWaiting)
			_ = sleeper.Join()
		})
	},
	"garbage": func(*testing.T) {
		litter := func() { packageMonitor.Synchronized(func() { garbage = make([]*int, 1<<14) }) }
		together(litter, litter)
	},
	"executor": func(t *testing.T) {
		pool := concurrent.NewFixedThreadPool(2)
		defer pool.Close()
		future, _ := concurrent.Schedule(pool, time.Second, func() (int, error) { return 1, nil })
		n, _ := future.Get()
		check(t, n == 1)
	},
}

var garbage []*int

func TestCorrect(t *testing.T) {
	schedules := 200
	if testing.Short() {
		schedules = 16
	}
	for name, body := range correct {
		t.Run(name, func(t *testing.T) { explore.Test(t, body, explore.Schedules(schedules)) })
	}
}

func TestCorrectExhaustively(t *testing.T) {
	for _, name := range []string{"spin on an atomic", "two spinners that yield", "spin lock", "lazy initialisation", "executor", "OS threads"} {
		t.Run(name, func(t *testing.T) { explore.Test(t, correct[name], explore.Exhaustive(1)) })
	}
}

func TestCorrectLongPipeline(t *testing.T) {
	explore.Test(t, func(t *testing.T) {
		defer time.AfterFunc(time.Second, func() { t.Error("timed out") }).Stop()
		c, n := make(chan int), 0
		go func() {
			for range c {
				n++
			}
		}()
		go func() {
			for range 50_000 {
				c <- 1
			}
			close(c)
		}()
		time.Sleep(time.Millisecond)
		synctest.Wait()
		check(t, n == 50_000)
	}, explore.Schedules(2))
}

func TestCorrectWithOutsider(t *testing.T) {
	requests, replies := make(chan int), make(chan int)
	defer close(requests)
	go func() {
		for n := range requests {
			replies <- n
		}
	}()
	explore.Test(t, func(*testing.T) { requests <- 1; <-replies }, explore.Schedules(20))
}

func TestCorrectWithoutPreemption(t *testing.T) { explore.Test(t, lostUpdate, explore.Exhaustive(0)) }

// outcomes logs the set of what body has returned so far, which the last schedule completes.
func outcomes(t *testing.T, body func() string, opts ...explore.Option) {
	seen := map[string]bool{}
	explore.Test(t, func(t *testing.T) {
		seen[body()] = true
		t.Log("outcomes", slices.Sorted(maps.Keys(seen)))
	}, opts...)
}

func TestEnumeratesOrders(t *testing.T) {
	outcomes(t, func() (order string) {
		var m monitor.Monitor
		twice := func(s string) func() {
			return func() {
				for range 2 {
					m.Synchronized(func() { order += s })
				}
			}
		}
		together(twice("a"), twice("b"))
		return order
	}, explore.Exhaustive(2))
}

func TestEnumeratesCases(t *testing.T) {
	outcomes(t, func() string {
		closed, roomy := make(chan int), make(chan int, 1)
		close(closed)
		select {
		case <-closed:
			return "closed"
		case <-roomy:
			return "empty"
		case roomy <- 1:
			return "sent"
		}
	}, explore.Exhaustive(0))
}

func timedWait() string {
	var m monitor.Monitor
	m.Lock()
	defer m.Unlock()
	go m.Synchronized(m.Notify)
	notified, _ := m.WaitTimeout(time.Second)
	return fmt.Sprint(notified)
}

func TestEnumeratesLateTimers(t *testing.T) { outcomes(t, timedWait, explore.Exhaustive(2)) }

func TestEnumeratesEarlyTimers(t *testing.T) {
	outcomes(t, timedWait, explore.Exhaustive(2), explore.EarlyTimers())
}

// TestEnumeratesCallsAsSteps would not see a length of 1 if the calls of a loop were one step.
func TestEnumeratesCallsAsSteps(t *testing.T) {
	outcomes(t, func() string {
		q := concurrent.NewBlockingQueue[int](2)
		var n int
		together(func() {
			for i := range 2 {
				_ = q.Offer(i)
			}
			q.Clear()
		}, func() { n = q.Len() })
		return fmt.Sprint(n)
	}, explore.Exhaustive(1))
}

func TestEnumeratesTasks(t *testing.T) {
	outcomes(t, func() string {
		pool := concurrent.NewFixedThreadPool(1)
		for range 4 {
			_ = pool.Execute(func() {})
		}
		left := pool.ShutdownNow()
		_ = pool.Close()
		return fmt.Sprint(len(left))
	}, explore.Exhaustive(2))
}

func TestCountsSchedules(t *testing.T) {
	runs := 0
	explore.Test(t, func(t *testing.T) { runs++; t.Log("runs", runs) }, explore.Schedules(7))
}

func TestSeeds(t *testing.T) {
	for _, seed := range []uint64{1, 1, 2} {
		t.Run("", func(t *testing.T) {
			explore.Test(t, func(t *testing.T) { t.Log("drew", randv2.Uint64()) }, explore.Seed(seed), explore.Schedules(1))
		})
	}
}

// TestSpeed has 100 steps in four goroutines.
func TestSpeed(t *testing.T) {
	var mu sync.Mutex
	var m monitor.Monitor
	for name, lock := range map[string]sync.Locker{"Mutex": &mu, "Monitor": &m} {
		t.Run(name, func(t *testing.T) {
			explore.Test(t, func(*testing.T) {
				var n atomic.Int32
				work := func() {
					for range 10 {
						lock.Lock()
						n.Add(1)
						lock.Unlock()
					}
				}
				together(work, work, work)
			})
		})
	}
}
