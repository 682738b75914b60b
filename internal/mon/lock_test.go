//jvet:ignore waitloop These tests control when each wait ends.

package mon_test

import (
	"strconv"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/mon"
	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/monitor"
)

func TestHoldPastTheLimitPanicsAndLosesNoHold(t *testing.T) {
	m := new(monitor.Monitor)
	impl := (*mon.Monitor)(unsafe.Pointer(m)) // its only field
	m.Lock()
	impl.SetHolds(mon.MaxHolds - 1)
	m.Lock()

	name, limit := strconv.Quote(jthread.Current().Name()), strconv.Itoa(mon.MaxHolds)
	testkit.Misuse(t, monitor.ErrIllegalMonitorState, m.Lock, name, limit)
	testkit.Misuse(t, monitor.ErrIllegalMonitorState, func() { _ = m.TryLock() }, name, limit)
	assert.Equal(t, mon.MaxHolds, impl.Holds())

	_, err := m.WaitTimeout(0)
	require.NoError(t, err)
	assert.Equal(t, mon.MaxHolds, impl.Holds(), "Wait restores every hold")

	m.Unlock()
	assert.True(t, m.TryLock(), "there is room for one more")
	assert.Equal(t, mon.MaxHolds, impl.Holds())
}
