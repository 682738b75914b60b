package workload

import (
	"runtime"
	"time"

	"github.com/jthreads/jthreads/bench/internal/measure"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/locksupport"
	"github.com/jthreads/jthreads/monitor"
	"github.com/jthreads/jthreads/status"
)

// scale returns the workloads with many threads, titled for an n of 10,000.
// The baseline of most is the same job, ten times smaller.
func scale(n int) []Workload {
	return []Workload{{
		Name: "dump", Title: "dump.Take of 10,000 threads", Limit: 3, MaxAllocs: AnyAllocs,
		Ours: ours(1, takeDump(n)), Baseline: side("runtime.Stack", 1, allStacks(n)),
	}, {
		Name: "scale-notify", Title: "Notify one of 10,000 waiters", Limit: 2,
		Ours: ours(1, notifyAmong(n)), Baseline: side("1,000 waiters", 1, notifyAmong(n/10)),
	}, {
		Name: "scale-timeout", Title: "Time out among 10,000 waiters", Limit: 2,
		Ours: ours(1, timeOutAmong(n)), Baseline: side("1,000 waiters", 1, timeOutAmong(n/10)),
	}, {
		Name: "scale-threads", Title: "100,000 live threads, per thread", Limit: 2, MaxAllocs: AnyAllocs,
		Ours: ours(10*n, liveThreads(10*n)), Baseline: side("10,000 threads", n, liveThreads(n)),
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

// timeOutAmong joins n timed waiters, and at once times out.
//
//go:noinline
func timeOutAmong(n int) run {
	return func(m *measure.Meter, rounds int) {
		var mon monitor.Monitor
		waiters := startWaiting(n, func() {
			mon.Lock()
			defer mon.Unlock()
			if _, err := mon.WaitTimeout(never); err == nil {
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

func countWaiting(all []*jthread.Thread) (n int) {
	for _, t := range all {
		if t.GetState() == status.Waiting {
			n++
		}
	}
	return n
}
