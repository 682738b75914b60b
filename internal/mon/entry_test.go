package mon

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/thread"
)

// The owner here never leaves the monitor free for long enough: it wakes the
// successor as a release would, and is back inside before that has run.
func TestSuccessorThatKeepsLosingIsHandedTheMonitor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var m Monitor
		leave := make(chan struct{})
		defer close(leave)
		require.True(t, m.TryLock())
		go func() {
			m.contend(thread.CurrentKey())
			<-leave
		}()
		synctest.Wait()
		m.admitArrivals()
		m.queue.wakeDue.Set(false)
		successor, held := m.queue.front(), ownedBy(m.OwnerKey())

		for range maxLosses {
			require.Zero(t, m.word.Swap(held)&starving)
			successor.Wake()
			synctest.Wait()
		}
		m.release(thread.CurrentKey())
		assert.Equal(t, successor.Key(), m.OwnerKey())
		assert.False(t, m.TryLock())
	})
}

func TestOverdueThreadsAreHandedTheMonitorInOrder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var m Monitor
		var order []int
		enter := func(i int) {
			m.LockSlow(thread.FastKey())
			order = append(order, i)
			m.UnlockSlow(thread.FastKey())
		}
		require.True(t, m.TryLock())
		for i := range 5 {
			go enter(i)
			synctest.Wait()
		}
		time.Sleep(2 * time.Millisecond)
		m.UnlockSlow(thread.FastKey())
		enter(5)
		require.Equal(t, []int{0, 1, 2, 3, 4, 5}, order)
	})
}
