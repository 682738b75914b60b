//jvet:ignore waitloop These tests control when each wait ends.

package locks_test

import (
	"context"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/internal/waitq/waitqtest"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/concurrent/locks"
	"github.com/jthreads/jthreads/monitor"
	"github.com/jthreads/jthreads/status"
)

func TestAwaitObeysTheWaitingRules(t *testing.T) {
	for name, newLock := range kinds {
		t.Run(name, func(t *testing.T) {
			waitqtest.Check(t, func(t *testing.T) waitqtest.Subject {
				l := newLock()
				c := l.NewCondition()
				twiceHeld := func() func() {
					l.Lock()
					l.Lock()
					return func() { l.Unlock(); l.Unlock(); assert.Zero(t, l.HoldCount()) }
				}
				return waitqtest.Subject{
					Blocker:   c,
					Plain:     func() error { defer twiceHeld()(); return c.Await() },
					Context:   func(ctx context.Context) error { defer twiceHeld()(); return c.AwaitContext(ctx) },
					Timed:     func(d time.Duration) (bool, error) { defer twiceHeld()(); return c.AwaitTimeout(d) },
					Allow:     holding(l, c.Signal),
					Verify:    func(bool) { holding(l, func() { require.Zero(t, c.WaitQueueLength()+l.QueueLength()) })() },
					Transient: true,
				}
			})
		})
	}
}

func awaiting(l sync.Locker, await func() error) *waitqtest.Call {
	return waitqtest.Go(func() error {
		l.Lock()
		defer l.Unlock()
		return await()
	})
}

func TestSignalMovesTheLongestWaiterToTheLocksQueue(t *testing.T) {
	eachKindInBubble(t, func(t *testing.T, l writeLock) {
		c, other := l.NewCondition(), l.NewCondition()
		holding(l, func() { c.Signal(); c.SignalAll() })() // Neither is remembered.
		bystander := awaiting(l, other.Await)
		var order []int
		for i := range 4 {
			waitqtest.Do(holding(l, func() { c.AwaitUninterruptibly(); order = append(order, i) }))
		}
		lengths := func() []int { return []int{c.WaitQueueLength(), l.QueueLength()} }
		holding(l, func() {
			require.Equal(t, []int{4, 0}, lengths())
			c.Signal()
			require.Equal(t, []int{3, 1}, lengths())
		})()
		synctest.Wait()
		holding(l, func() {
			require.Equal(t, []int{0}, order)
			c.SignalAll()
			require.Equal(t, []int{0, 3}, lengths())
		})()
		bystander.Waits(t, status.WordParked, other)
		require.Equal(t, []int{0, 1, 2, 3}, order)
		holding(l, other.Signal)()
	})
}

func TestAwaitEndsOnlyWithTheLockWhateverWokeIt(t *testing.T) {
	for cause, want := range map[string]error{"signal": nil, "interrupt": jthread.ErrInterrupted, "timeout": waitqtest.ErrTimedOut} {
		t.Run(cause, func(t *testing.T) {
			eachKindInBubble(t, func(t *testing.T, l writeLock) {
				c := l.NewCondition()
				waiter := awaiting(l, func() error { return waitqtest.Outcome(c.AwaitTimeout(time.Second)) })
				l.Lock()
				blocker := any(l)
				if cause == "signal" {
					blocker = c
					c.Signal()
				}
				if cause != "timeout" {
					waiter.Interrupt()
				}
				time.Sleep(time.Minute)
				waiter.Waits(t, status.WordParked, blocker)
				require.Equal(t, []int{0, 1}, []int{c.WaitQueueLength(), l.QueueLength()})
				l.Unlock()
				waiter.Returns(t, want)
				require.Equal(t, cause == "signal", waiter.IsInterrupted())
			})
		})
	}
}

func TestAwaitUninterruptiblyKeepsTheFlag(t *testing.T) {
	eachKindInBubble(t, func(t *testing.T, l writeLock) {
		c := l.NewCondition()
		waiter := waitqtest.Do(holding(l, func() { jthread.Current().Interrupt(); c.AwaitUninterruptibly() }))
		waiter.Interrupt()
		waiter.Waits(t, status.WordParked, c)
		holding(l, c.Signal)()
		waiter.Returns(t, nil)
		require.True(t, waiter.IsInterrupted())
	})
}

func TestAwaitReleasesWithoutTimeButNotWithTheFlagSet(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := locks.NewFairLock()
		c, entered := l.NewCondition(), false
		l.Lock()
		waitqtest.Do(holding(l, func() { entered = true }))
		jthread.Current().Interrupt()
		require.Equal(t, jthread.ErrInterrupted, c.Await())
		require.False(t, entered)
		require.Equal(t, waitqtest.ErrTimedOut, waitqtest.Outcome(c.AwaitTimeout(0)))
		require.True(t, entered)
	})
}

func TestAwaitReleasesAndRestoresReadHolds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := new(locks.ReentrantRWLock)
		c, leave := l.NewCondition(), make(chan struct{})
		waiter := waitqtest.Go(func() error {
			l.Lock()
			l.RLock()
			l.RLock()
			err := c.Await()
			assert.Equal(t, []int{1, 2}, []int{l.HoldCount(), l.ReadHoldCount()})
			l.Unlock()
			<-leave
			l.RUnlock()
			l.RUnlock()
			return err
		})
		holding(l.RLocker(), nothing)()
		holding(l, c.Signal)()
		synctest.Wait()
		require.False(t, l.TryLock(), "the waiter has downgraded")
		close(leave)
		waiter.Returns(t, nil)
		require.True(t, l.TryLock())
	})
}

func TestConditionRefusesAllButTheOwner(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		refuses := func(c *locks.Condition, cause string) {
			for op, call := range map[string]func(){
				"Await":                func() { _ = c.Await() },
				"AwaitContext":         func() { _ = c.AwaitContext(t.Context()) },
				"AwaitTimeout":         func() { _, _ = c.AwaitTimeout(0) },
				"AwaitUninterruptibly": c.AwaitUninterruptibly,
				"Signal":               c.Signal,
				"SignalAll":            c.SignalAll,
				"WaitQueueLength":      func() { c.WaitQueueLength() },
			} {
				jthread.Current().Interrupt()
				testkit.Misuse(t, monitor.ErrIllegalMonitorState, call, op+":", cause)
				require.True(t, jthread.Interrupted())
			}
		}
		l := new(locks.ReentrantRWLock)
		c := l.NewCondition()
		refuses(c, "not owner")
		holding(l.RLocker(), func() { refuses(c, "not owner") })()
		writer := hold(l)
		refuses(c, "not owner")
		writer.leave()
		refuses(new(locks.Condition), "NewCondition")
	})
}
