package latency

import (
	"errors"
	"sync"
	"time"

	"github.com/jthreads/jthreads/bench/internal/measure"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/locksupport"
	"github.com/jthreads/jthreads/monitor"
)

// A starter runs body concurrently.
type starter func(body func())

func onThread(body func())    { jthread.Go(body) }
func onGoroutine(body func()) { go body() }

func onSpinningThread(body func()) { jthread.Go(body, jthread.WithSpin(time.Millisecond)) }

// A wakeUp is one way for a waker to end a sleeper's wait. It is made on the
// sleeper. The waker calls arm before each wait and the sleeper calls leave
// after it; either may be nil.
type wakeUp struct {
	arm, sleep, wake, leave func()
	wakerRuns               bool
}

// runningOn has the waker keep its processor, as a producer does. Go must then
// get the sleeper onto another.
func runningOn(newWakeUp func(*measure.Meter) wakeUp) func(*measure.Meter) wakeUp {
	return func(m *measure.Meter) wakeUp {
		w := newWakeUp(m)
		w.wakerRuns = true
		return w
	}
}

// settle is long enough for a sleeper to give up spinning and block.
const settle = 20 * time.Microsecond

// wakeUps samples the time from just before wake until sleep has returned. Unless
// wakerRuns, the waker then blocks, as one does that wants an answer.
func wakeUps(start starter, newWakeUp func(*measure.Meter) wakeUp) sampler {
	return func(m *measure.Meter, d time.Duration, record func(time.Duration)) {
		made := make(chan wakeUp)
		armed, sleepy := make(chan struct{}, 1), make(chan struct{}, 1)
		woke := make(chan time.Duration, 1)
		var done sync.WaitGroup
		done.Add(2)
		start(func() {
			defer done.Done()
			w := newWakeUp(m)
			made <- w
			for range armed {
				sleepy <- struct{}{}
				w.sleep()
				at := now()
				if w.leave != nil {
					w.leave()
				}
				woke <- at
			}
		})
		start(func() {
			defer done.Done()
			defer close(armed)
			w := <-made
			for at, end := time.Duration(0), now()+d; at < end; {
				if w.arm != nil {
					w.arm()
				}
				armed <- struct{}{}
				<-sleepy
				busy(settle)
				at = now()
				w.wake()
				for w.wakerRuns && len(woke) == 0 {
					busy(time.Microsecond)
				}
				record(<-woke - at)
			}
		})
		done.Wait()
	}
}

var errTimedOut = errors.New("a wait ran to its timeout")

func unpark(*measure.Meter) wakeUp {
	sleeper := jthread.Current()
	return wakeUp{sleep: func() { locksupport.Park(nil) }, wake: func() { locksupport.Unpark(sleeper) }}
}

func send(*measure.Meter) wakeUp {
	ch := make(chan struct{}, 1)
	return wakeUp{sleep: func() { <-ch }, wake: func() { ch <- struct{}{} }}
}

func interrupt(m *measure.Meter) wakeUp {
	return wakeUp{wake: jthread.Current().Interrupt, sleep: func() {
		if jthread.Sleep(never) == nil {
			m.Check(errTimedOut)
		}
	}}
}

func sendToSelect(m *measure.Meter) wakeUp {
	ch, timer := make(chan struct{}, 1), time.NewTimer(never)
	return wakeUp{wake: func() { ch <- struct{}{} }, sleep: func() {
		timer.Reset(never)
		select {
		case <-ch:
			timer.Stop()
		case <-timer.C:
			m.Check(errTimedOut)
		}
	}}
}

func notify(m *measure.Meter) wakeUp {
	mon := new(monitor.Monitor)
	return condition(mon, func() { m.Check(mon.Wait()) }, mon.Notify) //jvet:ignore waitloop Its caller has the loop.
}

func signal(*measure.Meter) wakeUp {
	cond := sync.NewCond(new(sync.Mutex))
	return condition(cond.L, cond.Wait, cond.Signal)
}

func condition(l sync.Locker, wait, notifyOne func()) wakeUp {
	set := false
	return wakeUp{
		sleep: func() {
			l.Lock()
			for !set {
				wait()
			}
			set = false
		},
		wake: func() {
			l.Lock()
			set = true
			notifyOne()
			l.Unlock()
		},
		leave: l.Unlock,
	}
}

func newMonitor() sync.Locker { return new(monitor.Monitor) }
func newMutex() sync.Locker   { return new(sync.Mutex) }

func handOver(newLock func() sync.Locker) func(*measure.Meter) wakeUp {
	return func(*measure.Meter) wakeUp {
		l := newLock()
		return wakeUp{arm: l.Lock, sleep: l.Lock, wake: l.Unlock, leave: l.Unlock}
	}
}
