//jvet:ignore waitloop These tests control when each wait ends.

package locks_test

import (
	"math"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/internal/waitq/waitqtest"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/concurrent/locks"
	"github.com/jthreads/jthreads/monitor"
)

func threadsOf(calls ...*waitqtest.Call) (threads []*jthread.Thread) {
	for _, c := range calls {
		threads = append(threads, c.Thread)
	}
	return threads
}

func TestThreadsAreListedLongestFirst(t *testing.T) {
	eachKindInBubble(t, func(t *testing.T, l writeLock) {
		c := l.NewCondition()
		testkit.Misuse(t, monitor.ErrIllegalMonitorState, func() { c.WaitingThreads() }, "WaitingThreads")
		first, second := waitqtest.Do(holding(l, c.AwaitUninterruptibly)), waitqtest.Do(holding(l, c.AwaitUninterruptibly))
		require.False(t, l.IsLocked())
		l.Lock()
		require.Empty(t, l.QueuedThreads())
		require.Equal(t, threadsOf(first, second), c.WaitingThreads())

		newcomer := waitqtest.Do(func() { require.True(t, l.IsLocked()); holding(l, nothing)() })
		c.Signal()
		require.Equal(t, threadsOf(newcomer, first), l.QueuedThreads())
		require.Equal(t, threadsOf(second), c.WaitingThreads())
		c.Signal()
		l.Unlock()
	})
}

func TestWokenThreadIsListedUntilItHasTheLock(t *testing.T) {
	eachKindInBubble(t, func(t *testing.T, l writeLock) {
		l.Lock()
		waiter := waitqtest.Do(l.Lock)
		if l.Unlock(); l.TryLock() {
			require.Equal(t, threadsOf(waiter), l.QueuedThreads())
			l.Unlock()
		}
		waiter.Returns(t, nil)
		require.Empty(t, l.QueuedThreads())
	})
}

func TestReadLockCountHasEveryHoldOfEveryThread(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var l locks.ReentrantRWLock
		c := l.NewCondition()
		var counts []int
		step := func(calls ...func()) {
			for _, call := range calls {
				call()
				counts = append(counts, l.ReadLockCount())
			}
		}
		step(l.Lock, l.RLock, l.RUnlock, l.RLock, l.RLock)
		go holding(&l, func() { step(c.Signal) })()
		step(c.AwaitUninterruptibly, l.Unlock)
		require.False(t, l.IsLocked())
		waitqtest.Do(func() { step(l.RLock, func() { _ = l.TryRLock() }, l.RUnlock, l.RUnlock) })
		step(l.RUnlock, l.RUnlock)
		require.Equal(t, []int{0, 1, 0, 1, 2, 0, 2, 2, 3, 4, 3, 2, 1, 0}, counts)
	})
}

func TestAwaitNanosReturnsWhatIsLeftOnceTheLockIsBack(t *testing.T) {
	eachKindInBubble(t, func(t *testing.T, l writeLock) {
		c := l.NewCondition()
		l.Lock()
		for d, want := range map[time.Duration]time.Duration{10: 7, 2: -1, math.MaxInt64: math.MaxInt64 - 3} {
			go holding(l, func() { time.Sleep(time.Nanosecond); c.Signal(); time.Sleep(2 * time.Nanosecond) })()
			left, err := c.AwaitNanos(d)
			require.NoError(t, err)
			require.Equal(t, want, left)
		}
		for _, d := range []time.Duration{time.Second, 0, math.MinInt64} {
			left, err := c.AwaitNanos(d)
			require.NoError(t, err)
			require.Zero(t, left)
		}
		jthread.Current().Interrupt()
		_, err := c.AwaitNanos(1)
		require.ErrorIs(t, err, jthread.ErrInterrupted)
	})
}

func TestAwaitUntilEndsAtItsDeadline(t *testing.T) {
	eachKindInBubble(t, func(t *testing.T, l writeLock) {
		c, deadline := l.NewCondition(), time.Now().Add(time.Hour)
		l.Lock()
		require.ErrorIs(t, waitqtest.Outcome(c.AwaitUntil(time.Time{})), waitqtest.ErrTimedOut)
		require.ErrorIs(t, waitqtest.Outcome(c.AwaitUntil(deadline)), waitqtest.ErrTimedOut)
		require.Zero(t, time.Since(deadline))
		go holding(l, c.Signal)()
		require.NoError(t, waitqtest.Outcome(c.AwaitUntil(deadline.AddDate(5000, 0, 0))))
	})
}
