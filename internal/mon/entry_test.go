package mon

import (
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The owner here never leaves the monitor free for long enough: it wakes the
// successor as a release would, and is back inside before that has run.
func TestSuccessorThatKeepsLosingIsHandedTheMonitor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var m Monitor
		leave := make(chan struct{})
		defer close(leave)
		m.Lock()
		go func() {
			m.Lock()
			<-leave
			m.Unlock()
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
		m.Unlock()
		assert.Equal(t, successor.Key(), m.OwnerKey())
		assert.False(t, m.TryLock())
	})
}
