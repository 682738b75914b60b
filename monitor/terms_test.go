//jvet:ignore waitloop These tests control when each wait ends.

package monitor_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/waitq/waitqtest"
	"github.com/jthreads/jthreads/monitor"
)

func TestOneWaitWithNoTimeLetsEveryBlockedThreadIn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var m monitor.Monitor
		entered := 0
		m.Lock()
		defer m.Unlock()
		for range 3 {
			waitqtest.Do(func() { m.Synchronized(func() { entered++ }) })
		}
		require.Equal(t, waitqtest.ErrTimedOut, waitqtest.Outcome(m.WaitTimeout(0)))
		require.Equal(t, 3, entered)
	})
}

func TestATimedWaitDoesNotYield(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var m monitor.Monitor
		require.True(t, waitqtest.WaitsWithoutYielding(func() error {
			m.Lock()
			defer m.Unlock()
			return waitqtest.Outcome(m.WaitTimeout(time.Hour))
		}))
	})
}
