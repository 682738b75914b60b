//jvet:ignore waitloop These tests control when each wait ends.

package locks_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/internal/waitq/waitqtest"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/concurrent/locks"
	"github.com/jthreads/jthreads/status"
)

func TestOneAwaitWithNoTimeLetsEveryQueuedThreadIn(t *testing.T) {
	eachKindInBubble(t, func(t *testing.T, l writeLock) {
		c, entered := l.NewCondition(), 0
		l.Lock()
		defer l.Unlock()
		for range 3 {
			waitqtest.Do(holding(l, func() { entered++ }))
		}
		require.Equal(t, waitqtest.ErrTimedOut, waitqtest.Outcome(c.AwaitTimeout(0)))
		require.Equal(t, 3, entered)
	})
}

func TestAnInterruptAfterAConditionsTimeoutOnlySetsTheFlag(t *testing.T) {
	eachKindInBubble(t, func(t *testing.T, l writeLock) {
		c := l.NewCondition()
		waiter := awaiting(l, func() error { return waitqtest.Outcome(c.AwaitTimeout(time.Second)) })
		l.Lock()
		time.Sleep(time.Minute)
		waiter.Interrupt()
		waiter.Waits(t, status.WordParked, l)
		l.Unlock()
		waiter.Returns(t, waitqtest.ErrTimedOut)
		require.True(t, waiter.IsInterrupted())
	})
}

// A waiter shows that it wants the lock back from its timeout on, which is a moment before it runs.
func TestAnInterruptJustAfterAConditionsTimeoutOnlySetsTheFlag(t *testing.T) {
	for range 100 {
		var l locks.ReentrantLock
		var err error
		th := jthread.Go(func() {
			l.Lock()
			defer l.Unlock()
			_, err = l.NewCondition().AwaitTimeout(time.Millisecond)
		})
		testkit.SpinUntil(func() bool { return th.GetState() != status.Runnable })
		l.Lock()
		testkit.SpinUntil(func() bool { return th.GetState() != status.TimedWaiting })
		if th.GetState() == status.Waiting {
			th.Interrupt()
		}
		l.Unlock()
		require.NoError(t, th.Join())
		require.NoError(t, err)
	}
}
