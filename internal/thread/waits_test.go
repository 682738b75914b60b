//jvet:ignore waitloop These tests control when each wait ends.

package thread_test

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/concurrent"
	"github.com/jthreads/jthreads/jthread/concurrent/locks"
	"github.com/jthreads/jthreads/locksupport"
	"github.com/jthreads/jthreads/monitor"
	"github.com/jthreads/jthreads/status"
)

const never = time.Hour

// A wait is one way for a thread to block, set up on the test's goroutine.
type wait struct {
	word    status.Word
	call    func() error
	release func(waiter *jthread.Thread) // ends call, on the test's goroutine
}

func do(f func()) func() error            { return func() error { f(); return nil } }
func with(f func()) func(*jthread.Thread) { return func(*jthread.Thread) { f() } }
func errOf[T any](_ T, err error) error   { return err }

func held(l sync.Locker, word status.Word, pass func() error) wait {
	l.Lock()
	return wait{word, pass, with(l.Unlock)}
}

func through(l sync.Locker) func() error {
	return do(func() { l.Lock(); l.Unlock() }) //nolint:staticcheck // Only the wait matters.
}

// signalled is a wait in a loop under l, which tell ends.
func signalled(l sync.Locker, word status.Word, await func() error, tell func()) wait {
	told := false
	return wait{word, func() (err error) {
		l.Lock()
		defer l.Unlock()
		for !told && err == nil {
			err = await()
		}
		return err
	}, with(func() { l.Lock(); told = true; tell(); l.Unlock() })}
}

func taking(q *concurrent.BlockingQueue[int]) wait {
	return wait{status.WordParked, func() error { return errOf(q.Take()) }, with(func() { _ = q.Offer(1) })}
}

// gate returns a body that blocks, in no wait of ours, and what ends it.
func gate(t *testing.T) (body, open func()) {
	ctx, cancel := context.WithCancel(t.Context())
	return func() { <-ctx.Done() }, cancel
}

func newPool(t *testing.T, opts ...jthread.Option) *concurrent.Executor {
	pool := concurrent.NewFixedThreadPool(1, opts...)
	t.Cleanup(func() { require.NoError(t, pool.Close()) })
	return pool
}

// waits has every kind of wait that another thread ends. An interrupt ends all but
// those in uninterruptible.
var waits = map[string]func(*testing.T) wait{
	"Park": func(*testing.T) wait {
		return wait{status.WordParked, do(func() { locksupport.Park(nil) }), locksupport.Unpark}
	},
	"ParkNanos": func(*testing.T) wait {
		return wait{status.WordParkedTimed, do(func() { locksupport.ParkNanos(nil, never) }), locksupport.Unpark}
	},
	"ParkContext": func(t *testing.T) wait {
		return wait{status.WordParked, do(func() { locksupport.ParkContext(t.Context(), nil) }), locksupport.Unpark}
	},
	"Sleep": func(*testing.T) wait {
		return wait{status.WordSleeping, do(func() { _ = jthread.Sleep(never) }), (*jthread.Thread).Interrupt}
	},
	"Join": func(t *testing.T) wait {
		body, open := gate(t)
		return wait{status.WordInObjectWait, jthread.Go(body).Join, with(open)}
	},
	"Recv": func(*testing.T) wait {
		ch := make(chan int, 1)
		return wait{status.WordParked, func() error { _, _, err := jthread.Recv(ch); return err }, with(func() { close(ch) })}
	},
	"Send": func(*testing.T) wait {
		ch := make(chan int, 1)
		ch <- 0
		return wait{status.WordParked, func() error { return jthread.Send(ch, 1) }, with(func() { <-ch })}
	},
	"Monitor.Lock": func(*testing.T) wait {
		m := new(monitor.Monitor)
		return held(m, status.WordBlockedOnMonitorEnter, through(m))
	},
	"Monitor.Wait": func(*testing.T) wait {
		m := new(monitor.Monitor)
		return signalled(m, status.WordInObjectWait, m.Wait, m.Notify)
	},
	"Monitor.WaitTimeout": func(*testing.T) wait {
		m := new(monitor.Monitor)
		return signalled(m, status.WordInObjectWaitTimed, func() error { return errOf(m.WaitTimeout(never)) }, m.Notify)
	},
	"Lock": func(*testing.T) wait {
		l := new(locks.ReentrantLock)
		return held(l, status.WordParked, through(l))
	},
	"fair LockInterruptibly": func(*testing.T) wait {
		l := locks.NewFairLock()
		return held(l, status.WordParked, l.LockInterruptibly)
	},
	"RLock": func(*testing.T) wait {
		l := new(locks.ReentrantRWLock)
		return held(l, status.WordParked, through(l.RLocker()))
	},
	"Condition.Await": func(*testing.T) wait {
		l := new(locks.ReentrantLock)
		c := l.NewCondition()
		return signalled(l, status.WordParked, c.Await, c.Signal)
	},
	"latch": func(*testing.T) wait {
		l := concurrent.NewCountDownLatch(1)
		return wait{status.WordParked, l.Await, with(l.CountDown)}
	},
	"Acquire": func(*testing.T) wait {
		s := concurrent.NewSemaphore(0)
		return wait{status.WordParked, func() error { return s.Acquire(1) }, with(func() { s.Release(1) })}
	},
	"fair Acquire": func(*testing.T) wait {
		s := concurrent.NewFairSemaphore(0)
		return wait{status.WordParked, func() error { return s.Acquire(1) }, with(func() { s.Release(1) })}
	},
	"barrier": func(*testing.T) wait {
		b := concurrent.NewCyclicBarrier(2, nil)
		return wait{status.WordParked, func() error {
			if _, err := b.Await(); !errors.Is(err, concurrent.ErrBrokenBarrier) {
				return err
			}
			return nil
		}, with(func() { _, _, _ = b.AwaitTimeout(0) })} // It trips the barrier, or else breaks it.
	},
	"Synchronizer": func(*testing.T) wait {
		s := locks.NewSynchronizer(0, locks.Rules{
			TryAcquire: func(s *locks.Synchronizer, _ int64) bool { return s.State() == 1 },
			TryRelease: func(s *locks.Synchronizer, _ int64) bool { s.SetState(1); return true },
		})
		return wait{status.WordParked, func() error { return s.AcquireInterruptibly(1) }, with(func() { _ = s.Release(1) })}
	},
	"Take":          func(*testing.T) wait { return taking(concurrent.NewBlockingQueue[int](1)) },
	"priority Take": func(*testing.T) wait { return taking(concurrent.NewPriorityQueue(cmp.Compare[int])) },
	"delay Take": func(*testing.T) wait {
		return taking(concurrent.NewDelayQueue(func(int) time.Time { return time.Time{} }))
	},
	"Put": func(t *testing.T) wait {
		q := concurrent.NewBlockingQueue[int](1)
		require.True(t, q.Offer(0))
		return wait{status.WordParked, func() error { return q.Put(1) }, with(func() { _, _ = q.Poll() })}
	},
	"Future.Get": func(t *testing.T) wait {
		body, open := gate(t)
		f, err := concurrent.Submit(newPool(t), func() (int, error) { body(); return 0, nil })
		require.NoError(t, err)
		return wait{status.WordParked, func() error { return errOf(f.Get()) }, with(func() { open(); <-f.Done() })}
	},
	"AwaitTermination": func(t *testing.T) wait {
		pool := newPool(t)
		return wait{status.WordParkedTimed, func() error { return errOf(pool.AwaitTermination(never)) }, with(pool.Shutdown)}
	},
}

var uninterruptible = map[string]bool{"Monitor.Lock": true, "Lock": true, "RLock": true}

func eachWait(t *testing.T, test func(t *testing.T, name string, w wait)) {
	for name, setUp := range waits {
		t.Run(name, func(t *testing.T) {
			jthread.Current()
			test(t, name, setUp(t))
		})
	}
}

func finish(t *testing.T, th *jthread.Thread) {
	t.Helper()
	testkit.AwaitStatus(t, th, status.WordTerminated)
	require.NoError(t, th.Err())
}
