package corpus

import (
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/concurrent/locks"
	"github.com/jthreads/jthreads/jthread/explore"
	"github.com/jthreads/jthreads/locksupport"
	"github.com/jthreads/jthreads/monitor"
)

// Lost notifications, and wrong wait loops.
func init() {
	add("notify-before-wait", "deadlock", func(_ *testing.T, fixed bool) {
		var m monitor.Monitor
		var ready atomic.Bool
		threads(func() {
			if !ready.Load() {
				m.Lock()
				if !fixed || !ready.Load() {
					_ = m.Wait()
				}
				m.Unlock()
			}
		}, func() {
			ready.Store(true)
			m.Synchronized(m.NotifyAll)
		})
	})

	add("signal-without-lock", "deadlock", func(_ *testing.T, fixed bool) {
		c := sync.NewCond(new(sync.Mutex))
		var ready atomic.Bool
		go func() {
			if fixed {
				c.L.Lock()
				defer c.L.Unlock()
			}
			ready.Store(true)
			c.Signal()
		}()
		c.L.Lock()
		for !ready.Load() {
			c.Wait()
		}
		c.L.Unlock()
	})

	add("notify-wrong-waiter", "deadlock", func(_ *testing.T, fixed bool) {
		var m monitor.Monitor
		full := false
		turn := func(from bool) func() {
			return func() {
				m.Lock()
				defer m.Unlock()
				for full != from {
					_ = m.Wait()
				}
				if full = !from; fixed {
					m.NotifyAll()
				} else {
					m.Notify()
				}
			}
		}
		threads(turn(false), turn(true), turn(false), turn(true))
	})

	add("signal-only-when-empty", "deadlock", func(_ *testing.T, fixed bool) {
		var l locks.ReentrantLock
		notEmpty, items := l.NewCondition(), 0
		take := func() {
			l.Lock()
			defer l.Unlock()
			for items == 0 {
				_ = notEmpty.Await()
			}
			items--
		}
		threads(take, func() {
			for range 2 {
				l.Lock()
				if items++; items == 1 || fixed {
					notEmpty.Signal()
				}
				l.Unlock()
			}
		}, take)
	})

	add("unpark-before-registered", "deadlock", func(_ *testing.T, fixed bool) {
		var waiter atomic.Pointer[jthread.Thread]
		var open atomic.Bool
		threads(func() {
			if fixed {
				waiter.Store(jthread.Current())
			}
			for !open.Load() {
				waiter.Store(jthread.Current())
				locksupport.Park(nil)
			}
		}, func() {
			open.Store(true)
			if t := waiter.Load(); t != nil {
				locksupport.Unpark(t)
			}
		})
	})

	add("dropped-wake-up", "deadlock", func(_ *testing.T, fixed bool) {
		wake := make(chan struct{}, count(fixed))
		var ready atomic.Bool
		go func() {
			ready.Store(true)
			select {
			case wake <- struct{}{}:
			default:
			}
		}()
		for !ready.Load() {
			<-wake
		}
	})

	add("if-for-while", "panic", func(_ *testing.T, fixed bool) {
		var m monitor.Monitor
		var items []int
		take := func() {
			m.Lock()
			defer m.Unlock()
			for again := true; again && len(items) == 0; again = fixed {
				_ = m.Wait()
			}
			items = items[1:]
		}
		put := func() {
			m.Lock()
			defer m.Unlock()
			items = append(items, 1)
			m.NotifyAll()
		}
		threads(put, take, put, take)
	})

	add("stolen-signal", "failure", func(t *testing.T, fixed bool) {
		c, permits := sync.NewCond(new(sync.Mutex)), 1
		use := func() {
			c.L.Lock()
			for again := true; again && permits == 0; again = fixed {
				c.Wait()
			}
			permits--
			want(t, permits, 0)
			c.L.Unlock()

			c.L.Lock()
			permits++
			c.Signal()
			c.L.Unlock()
		}
		threads(use, use, use)
	})

	add("barrier-without-generation", "deadlock", func(_ *testing.T, fixed bool) {
		var m monitor.Monitor
		arrived, generation := 0, 0
		party := func() {
			for range 2 {
				m.Lock()
				if arrived++; arrived == 2 {
					arrived = 0
					generation++
					m.NotifyAll()
				} else {
					for mine := generation; fixed && mine == generation || !fixed && arrived != 0; {
						_ = m.Wait()
					}
				}
				m.Unlock()
			}
		}
		threads(party, party)
	})

	add("timeout-taken-for-done", "failure", func(t *testing.T, fixed bool) {
		var done atomic.Bool
		worker := jthread.Go(func() { done.Store(true) })
		for ended := false; !ended; {
			ended, _ = worker.JoinTimeout(time.Second)
			ended = ended || !fixed
		}
		want(t, done.Load(), true)
	}, explore.EarlyTimers())

	add("swallowed-interrupt", "livelock", func(_ *testing.T, fixed bool) {
		worker := jthread.Go(func() {
			for !jthread.Interrupted() {
				if err := jthread.Sleep(time.Second); err != nil && fixed {
					return
				}
			}
		})
		worker.Interrupt()
		_ = worker.Join()
	})
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}
