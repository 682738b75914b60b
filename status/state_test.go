package status_test

import (
	"encoding/json"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/status"
)

func TestStatesHaveJavasOrdinalsAndNames(t *testing.T) {
	states := []status.State{status.New, status.Runnable, status.Blocked, status.Waiting, status.TimedWaiting, status.Terminated}
	for ordinal, name := range []string{"NEW", "RUNNABLE", "BLOCKED", "WAITING", "TIMED_WAITING", "TERMINATED"} {
		state := states[ordinal]
		assert.EqualValues(t, ordinal, state)
		assert.Equal(t, name, state.String())

		text, err := json.Marshal(state)
		require.NoError(t, err)
		assert.Equal(t, strconv.Quote(name), string(text))
		back := status.State(99)
		require.NoError(t, json.Unmarshal(text, &back))
		assert.Equal(t, state, back)
	}
}

func TestUnknownStatePrintsButDoesNotMarshal(t *testing.T) {
	assert.Equal(t, "State(6)", status.State(6).String())
	_, err := status.State(6).MarshalText()
	require.ErrorContains(t, err, "State(6)")
}

func TestUnknownNameIsRefusedAndChangesNothing(t *testing.T) {
	for _, name := range []string{"", "waiting", "NEW ", "PARKED", "3"} {
		state := status.Blocked
		require.ErrorContains(t, state.UnmarshalText([]byte(name)), strconv.Quote(name))
		assert.Equal(t, status.Blocked, state)
	}
}
