package locks_test

import (
	"runtime"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/internal/waitq/waitqtest"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/concurrent/locks"
	"github.com/jthreads/jthreads/jthread/dump"
	"github.com/jthreads/jthreads/monitor"
	"github.com/jthreads/jthreads/status"
)

func TestLockingObeysTheWaitingRules(t *testing.T) {
	for name, newLock := range kinds {
		t.Run(name, func(t *testing.T) {
			waitqtest.Check(t, func(t *testing.T) waitqtest.Subject {
				l := newLock()
				l.Lock()
				return acquisition(t, l, l.Unlock, l.Unlock, l.LockInterruptibly, l.LockContext, l.TryLockTimeout)
			})
		})
	}
}

func TestHoldsAreCountedForTheOwnerAlone(t *testing.T) {
	eachKindInBubble(t, func(t *testing.T, l writeLock) {
		l.Lock()
		require.True(t, l.TryLock())
		require.NoError(t, l.LockInterruptibly())
		require.NoError(t, l.LockContext(t.Context()))
		require.NoError(t, waitqtest.Outcome(l.TryLockTimeout(0)))
		for holds := 5; holds > 0; holds-- {
			require.Equal(t, holds, l.HoldCount())
			require.True(t, l.IsHeldByCurrentThread())
			waitqtest.Do(func() {
				assert.False(t, l.TryLock())
				assert.False(t, l.IsHeldByCurrentThread())
				assert.Zero(t, l.HoldCount())
			})
			l.Unlock()
		}
		require.Zero(t, l.HoldCount())
		require.False(t, l.IsHeldByCurrentThread())
	})
}

func TestUnlockByANonOwnerPanicsAndChangesNothing(t *testing.T) {
	eachKindInBubble(t, func(t *testing.T, l writeLock) {
		refused := func() { testkit.Misuse(t, monitor.ErrIllegalMonitorState, l.Unlock, "Unlock", "not owner") }
		refused()
		holding(l, func() {
			waitqtest.Do(refused).Returns(t, nil)
			require.Equal(t, 1, l.HoldCount())
		})()
		refused()
	})
}

func TestLockWaitsThroughAnInterruptAndKeepsTheFlag(t *testing.T) {
	eachKindInBubble(t, func(t *testing.T, l writeLock) {
		l.Lock()
		early := waitqtest.Do(func() { jthread.Current().Interrupt(); holding(l, nothing)() })
		late := waitqtest.Do(holding(l, nothing))
		late.Interrupt()
		early.Waits(t, status.WordParked, l)
		late.Waits(t, status.WordParked, l)
		require.Equal(t, 2, l.QueueLength())
		l.Unlock()
		for _, c := range []*waitqtest.Call{early, late} {
			c.Returns(t, nil)
			require.True(t, c.IsInterrupted())
		}
	})
}

func TestOnlyTryLockIgnoresTheFlagOfAnOwner(t *testing.T) {
	eachKind(t, func(t *testing.T, l writeLock) {
		jthread.Current().Interrupt()
		require.True(t, l.TryLock())
		require.Equal(t, jthread.ErrInterrupted, l.LockInterruptibly())
		require.Equal(t, 1, l.HoldCount())
	})
}

func TestOwnerIsTheHoldingThreadOfWhateverSort(t *testing.T) {
	eachKindInBubble(t, func(t *testing.T, l writeLock) {
		check := holding(l, func() {
			owner := l.Owner() // before anything else has adopted the goroutine
			assert.Same(t, jthread.Current(), owner)
		})
		for range 2 {
			require.Nil(t, l.Owner())
			go check()
			synctest.Wait()
			waitqtest.Do(check).Returns(t, nil)
			check()
			check()
			jthread.Attach(check)
		}
		ended := waitqtest.Do(l.Lock)
		require.Same(t, ended.Thread, l.Owner())
		require.False(t, l.TryLock())
	})
}

func TestAttachedThreadDoesNotShareItsGoroutinesHolds(t *testing.T) {
	eachKind(t, func(t *testing.T, l writeLock) {
		l.Lock()
		jthread.Attach(func() {
			require.False(t, l.TryLock())
			testkit.Misuse(t, monitor.ErrIllegalMonitorState, l.Unlock, "not owner")
			testkit.Misuse(t, monitor.ErrIllegalMonitorState, l.Lock, "before Attach")
			if rw, ok := l.(*locks.ReentrantRWLock); ok {
				testkit.Misuse(t, monitor.ErrIllegalMonitorState, rw.RLock, "before Attach")
			}
		})
		require.Equal(t, 1, l.HoldCount())
	})
}

func TestFairLockIsGrantedInOrderOfArrival(t *testing.T) {
	for name, relock := range map[string]func(*locks.ReentrantLock){
		"Lock":           (*locks.ReentrantLock).Lock,
		"TryLockTimeout": func(l *locks.ReentrantLock) { _, _ = l.TryLockTimeout(time.Hour) },
	} {
		waitqtest.Bubble(t, name, func(t *testing.T) {
			l := locks.NewFairLock()
			var order []int
			l.Lock()
			for i := range 5 {
				waitqtest.Do(holding(l, func() { order = append(order, i) }))
			}
			l.Unlock()
			relock(l)
			require.Equal(t, []int{0, 1, 2, 3, 4}, order)
		})
	}
}

// beatSuccessor releases l and takes it back before the thread that this woke
// can run. It reports false if that thread was handed l.
func beatSuccessor(l writeLock) bool {
	l.Unlock()
	defer synctest.Wait()
	return l.TryLock()
}

// onOneProcessor keeps a woken thread from running until the test blocks.
func onOneProcessor(t *testing.T) {
	previous := runtime.GOMAXPROCS(1)
	t.Cleanup(func() { runtime.GOMAXPROCS(previous) })
}

func TestBargingNeverStarvesOrReordersWaiters(t *testing.T) {
	onOneProcessor(t)
	eachKindInBubble(t, func(t *testing.T, l writeLock) {
		l.Lock()
		leave := make(chan struct{})
		first := waitqtest.Do(holding(l, func() { <-leave }))
		second := waitqtest.Do(holding(l, nothing))
		for losses := 0; beatSuccessor(l); losses++ {
			require.Less(t, losses, 3)
			require.Equal(t, 2, l.QueueLength())
		}
		require.Same(t, first.Thread, l.Owner())
		close(leave)
		second.Returns(t, nil)
	})
}

func TestTimeoutCoversEveryTurnThatIsLost(t *testing.T) {
	onOneProcessor(t)
	eachKindInBubble(t, func(t *testing.T, l writeLock) {
		l.Lock()
		c := waitqtest.Go(func() error { return waitqtest.Outcome(l.TryLockTimeout(3 * time.Second)) })
		for range 2 {
			time.Sleep(time.Second)
			if !beatSuccessor(l) {
				t.Skip("the test was preempted, and the waiter won")
			}
			c.Waits(t, status.WordParkedTimed, l)
		}
		time.Sleep(time.Second)
		c.Returns(t, waitqtest.ErrTimedOut)
	})
}

func TestWaiterIsFollowedToTheOwnerByDeadlockDetection(t *testing.T) {
	eachKindInBubble(t, func(t *testing.T, l writeLock) {
		var m monitor.Monitor
		proceed := make(chan struct{})
		a := waitqtest.Do(holding(l, func() { <-proceed; m.Synchronized(nil) }))
		b := waitqtest.Do(holding(&m, func() { _ = l.LockInterruptibly() }))
		require.Empty(t, dump.FindDeadlocks())
		close(proceed)
		synctest.Wait()
		cycles := dump.FindDeadlocks()
		b.Interrupt()
		require.Len(t, cycles, 1)
		require.ElementsMatch(t, []uint64{a.ID(), b.ID()}, []uint64{cycles[0][0].ID(), cycles[0][1].ID()})
	})
}

func TestOneLockServesOneBubbleAfterAnother(t *testing.T) {
	var l locks.ReentrantLock
	for range 2 {
		synctest.Test(t, func(t *testing.T) {
			l.Lock()
			c := waitqtest.Go(func() error { defer l.Unlock(); return waitqtest.Outcome(l.TryLockTimeout(time.Hour)) })
			l.Unlock()
			c.Returns(t, nil)
		})
	}
}
