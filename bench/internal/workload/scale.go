package workload

import (
	"runtime"
	"sync"
	"time"

	"github.com/jthreads/jthreads/bench/internal/measure"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/locksupport"
	"github.com/jthreads/jthreads/monitor"
	"github.com/jthreads/jthreads/status"
)

// scale returns the workloads with many threads, titled for an n of 10,000.
func scale(n int) []Workload {
	return []Workload{{
		Name: "dump", Title: "dump.Take of 10,000 threads", Limit: 3, MaxAllocs: AnyAllocs,
		Ours: ours(1, takeDump(n)), Baseline: side("runtime.Stack", 1, allStacks(n)),
	}, {
		Name: "scale-timeout", Title: "Time out among 10,000 waiters", Limit: 2,
		Ours: ours(1, timeOutAmong(n)), Baseline: side("1,000 waiters", 1, timeOutAmong(n/10)),
	}, {
		Name: "scale-group", Title: "List a group of one beside 10,000 threads", Limit: 2, MaxAllocs: AnyAllocs,
		Ours: ours(1, listGroupBeside(n)), Baseline: side("beside none", 1, listGroupBeside(0)),
	}, {
		Name: "scale-locals", Title: "First Set of 30,000 Locals in one slice", Limit: 2, MaxAllocs: AnyAllocs,
		Ours: ours(3*n, setLocals(3*n, 3*n)), Baseline: side("allocated apart", 3*n, setLocals(3*n, 1)),
	}, {
		Name: "scale-notify", Title: "Notify one waiter, of 1,000 and of 10,000", Limit: 1.5,
		Ours: ours(1, notifyAmong(n)), Baseline: side("sync.Cond", 1, signalAmong(n)),
		Smaller: []measure.Side{ours(1, notifyAmong(n/10)), side("sync.Cond", 1, signalAmong(n/10))},
	}, {
		Name: "scale-threads", Title: "Start, park and join one, of 10,000 and of 100,000", Limit: 1.5, MaxAllocs: AnyAllocs,
		Ours: ours(10*n, liveThreads(10*n)), Baseline: side("goroutines", 10*n, liveGoroutines(10*n)),
		Smaller: []measure.Side{ours(n, liveThreads(n)), side("goroutines", n, liveGoroutines(n))},
	}}
}

// startWaiting starts n threads, and returns once each is waiting.
func startWaiting(n int, body func()) []*jthread.Thread {
	all := make([]*jthread.Thread, n)
	for i := range all {
		all[i] = jthread.Go(body)
	}
	for _, t := range all {
		for s := t.GetState(); s == status.Runnable || s == status.Blocked; s = t.GetState() {
			runtime.Gosched()
		}
	}
	return all
}

// dismiss wakes every thread and joins it.
func dismiss(m *measure.Meter, all []*jthread.Thread, wake func(*jthread.Thread)) {
	for _, t := range all {
		wake(t)
	}
	for _, t := range all {
		m.Check(t.Join())
	}
}

// notifyAmong wakes the longest of n waiters, which answers and waits again.
//
//go:noinline
func notifyAmong(n int) run {
	return func(m *measure.Meter, rounds int) {
		var mon monitor.Monitor
		var notifier *jthread.Thread
		woken := 0
		waiters := startWaiting(n, func() {
			mon.Lock()
			defer mon.Unlock()
			for mon.Wait() == nil {
				woken++
				locksupport.Unpark(notifier)
			}
		})
		notify := func(times int) func(int) {
			return func(int) {
				notifier = jthread.Current()
				for range times {
					mon.Lock()
					mon.Notify()
					mon.Unlock()
					locksupport.Park(nil)
				}
			}
		}
		threads.timeAfter(m, 1, notify(n), notify(rounds)) // Each waiter's first turn is untimed.
		dismiss(m, waiters, (*jthread.Thread).Interrupt)
		m.Expect("waiters woken", woken, n+rounds)
	}
}

// signalAmong is notifyAmong in plain Go.
//
//go:noinline
func signalAmong(n int) run {
	return func(m *measure.Meter, rounds int) {
		var mu sync.Mutex
		var waiters sync.WaitGroup
		cond, answer := sync.NewCond(&mu), make(chan struct{}, 1)
		woken, dismissed := 0, false
		for range n {
			waiters.Go(func() {
				mu.Lock()
				defer mu.Unlock()
				answer <- struct{}{}
				for cond.Wait(); !dismissed; cond.Wait() {
					woken++
					answer <- struct{}{}
				}
			})
			<-answer
		}
		signal := func(times int) func(int) {
			return func(int) {
				for range times {
					mu.Lock()
					cond.Signal()
					mu.Unlock()
					<-answer
				}
			}
		}
		goroutines.timeAfter(m, 1, signal(n), signal(rounds))
		mu.Lock()
		dismissed = true
		cond.Broadcast()
		mu.Unlock()
		waiters.Wait()
		m.Expect("waiters woken", woken, n+rounds)
	}
}

// timeOutAmong joins n timed waiters, and at once times out.
//
//go:noinline
func timeOutAmong(n int) run {
	return func(m *measure.Meter, rounds int) {
		var mon monitor.Monitor
		waiters := startWaiting(n, func() {
			mon.Lock()
			defer mon.Unlock()
			if _, err := mon.WaitTimeout(never); err == nil { //jvet:ignore waitloop Only an interrupt ends it.
				m.Check(errTimedOut)
			}
		})
		threads.alone(m, rounds, func() (timeouts int) {
			mon.Lock()
			defer mon.Unlock()
			for range rounds {
				if notified, err := mon.WaitTimeout(time.Nanosecond); !notified && err == nil {
					timeouts++
				}
			}
			return timeouts
		})
		dismiss(m, waiters, (*jthread.Thread).Interrupt)
	}
}

func park() { locksupport.Park(nil) }

// liveThreads has n threads parked at once, and then unparks and joins them.
//
//go:noinline
func liveThreads(n int) run {
	return func(m *measure.Meter, rounds int) {
		threads.time(m, 1, func(int) {
			for range rounds {
				all := startWaiting(n, park)
				m.Expect("parked threads", countWaiting(all), n)
				dismiss(m, all, locksupport.Unpark)
			}
		})
	}
}

// liveGoroutines is liveThreads in plain Go, with a channel for each permit and end.
//
//go:noinline
func liveGoroutines(n int) run {
	type member struct{ permit, done chan struct{} }
	return func(m *measure.Meter, rounds int) {
		goroutines.time(m, 1, func(int) {
			for range rounds {
				var started sync.WaitGroup
				started.Add(n)
				all := make([]member, n)
				for i := range all {
					g := member{make(chan struct{}, 1), make(chan struct{})}
					all[i] = g
					go func() {
						started.Done()
						<-g.permit
						close(g.done)
					}()
				}
				started.Wait()
				for _, g := range all {
					g.permit <- struct{}{}
				}
				for _, g := range all {
					<-g.done
				}
			}
		})
	}
}

func countWaiting(all []*jthread.Thread) (n int) {
	for _, t := range all {
		if t.GetState() == status.Waiting {
			n++
		}
	}
	return n
}

//go:noinline
func listGroupBeside(n int) run {
	return func(m *measure.Meter, rounds int) {
		group := jthread.NewGroup("one")
		all := append(startWaiting(n, park), jthread.Go(park, jthread.WithGroup(group)))
		threads.alone(m, rounds, func() (listed int) {
			for range rounds {
				listed += len(group.Threads())
			}
			return listed
		})
		dismiss(m, all, locksupport.Unpark)
	}
}

// setLocals gives a fresh thread a value of n new locals, made in slices of together.
//
//go:noinline
func setLocals(n, together int) run {
	return func(m *measure.Meter, rounds int) {
		goroutines.alone(m, rounds*n, func() (right int) {
			for range rounds {
				jthread.Attach(func() {
					var locals []*jthread.Local[int]
					for len(locals) < n {
						made := make([]jthread.Local[int], together)
						for i := range made {
							made[i].Set(1)
							locals = append(locals, &made[i])
						}
					}
					for _, l := range locals {
						right += l.Get()
					}
				})
			}
			return right
		})
	}
}
