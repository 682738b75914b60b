package mon

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/internal/thread"
)

func TestHoldPastTheLimitPanicsAndLosesNoHold(t *testing.T) {
	var m Monitor
	m.Lock()
	m.reentries.Set(MaxHolds - 2) // Locking that often would take seconds.
	m.Lock()

	name, limit := strconv.Quote(thread.Current().Name()), strconv.Itoa(MaxHolds)
	testkit.Misuse(t, thread.ErrIllegalMonitorState, m.Lock, name, limit)
	testkit.Misuse(t, thread.ErrIllegalMonitorState, func() { m.TryLock() }, name, limit)
	assert.EqualValues(t, MaxHolds-1, m.reentries.Get())

	_, err := m.Wait("Wait", thread.After(0))
	require.NoError(t, err)
	assert.EqualValues(t, MaxHolds-1, m.reentries.Get(), "Wait restores every hold")

	m.Unlock()
	assert.True(t, m.TryLock(), "there is room for one more")
	assert.EqualValues(t, MaxHolds-1, m.reentries.Get())
}
