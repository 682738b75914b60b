package status_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/status"
)

func TestBitsHaveJVMTIsValuesAndNames(t *testing.T) {
	for _, tc := range []struct {
		bit, value status.Word
		name       string
	}{
		{status.BitAlive, 0x1, "ALIVE"},
		{status.BitTerminated, 0x2, "TERMINATED"},
		{status.BitRunnable, 0x4, "RUNNABLE"},
		{status.BitWaitingIndefinitely, 0x10, "WAITING_INDEFINITELY"},
		{status.BitWaitingWithTimeout, 0x20, "WAITING_WITH_TIMEOUT"},
		{status.BitSleeping, 0x40, "SLEEPING"},
		{status.BitWaiting, 0x80, "WAITING"},
		{status.BitInObjectWait, 0x100, "IN_OBJECT_WAIT"},
		{status.BitParked, 0x200, "PARKED"},
		{status.BitBlockedOnMonitorEnter, 0x400, "BLOCKED_ON_MONITOR_ENTER"},
		{status.BitSuspended, 0x100000, "SUSPENDED"},
		{status.BitInterrupted, 0x200000, "INTERRUPTED"},
		{status.BitInNative, 0x400000, "IN_NATIVE"},
		{status.BitVendor1, 0x10000000, "VENDOR_1"},
		{status.BitVendor2, 0x20000000, "VENDOR_2"},
		{status.BitVendor3, 0x40000000, "VENDOR_3"},
	} {
		assert.Equal(t, tc.value, tc.bit, tc.name)
		assert.Equal(t, tc.name, tc.bit.String())
	}
}

func TestTheNineWordsAreHotSpots(t *testing.T) {
	for _, tc := range []struct {
		word, value status.Word
		state       status.State
		text        string
	}{
		{status.WordNew, 0x0, status.New, "NEW"},
		{status.WordRunnable, 0x5, status.Runnable, "ALIVE|RUNNABLE"},
		{status.WordSleeping, 0xe1, status.TimedWaiting, "ALIVE|WAITING|WAITING_WITH_TIMEOUT|SLEEPING"},
		{status.WordInObjectWait, 0x191, status.Waiting, "ALIVE|WAITING|WAITING_INDEFINITELY|IN_OBJECT_WAIT"},
		{status.WordInObjectWaitTimed, 0x1a1, status.TimedWaiting, "ALIVE|WAITING|WAITING_WITH_TIMEOUT|IN_OBJECT_WAIT"},
		{status.WordParked, 0x291, status.Waiting, "ALIVE|WAITING|WAITING_INDEFINITELY|PARKED"},
		{status.WordParkedTimed, 0x2a1, status.TimedWaiting, "ALIVE|WAITING|WAITING_WITH_TIMEOUT|PARKED"},
		{status.WordBlockedOnMonitorEnter, 0x401, status.Blocked, "ALIVE|BLOCKED_ON_MONITOR_ENTER"},
		{status.WordTerminated, 0x2, status.Terminated, "TERMINATED"},
	} {
		assert.Equal(t, tc.value, tc.word, tc.text)
		assert.Equal(t, tc.state, tc.word.State(), tc.text)
		assert.Equal(t, tc.text, tc.word.String())
	}
}

func TestEveryElevenBitWordDecodesByItsFirstMatch(t *testing.T) {
	order := []struct {
		bit   status.Word
		state status.State
	}{
		{0x4, status.Runnable}, {0x400, status.Blocked}, {0x10, status.Waiting},
		{0x20, status.TimedWaiting}, {0x2, status.Terminated}, {0x1, status.Runnable},
	}
	const elevenBits = status.Word(1<<11 - 1)
	for w := range elevenBits + 1 {
		want := status.New
		for _, rule := range order {
			if w&rule.bit != 0 {
				want = rule.state
				break
			}
		}
		require.Equal(t, want, w.State(), "%#x", uint32(w))
		require.Equal(t, want, (w | ^elevenBits).State(), "%#x with every higher bit", uint32(w))
	}
}

func TestUnknownBitsArePrintedInHex(t *testing.T) {
	assert.Equal(t, "0x8", status.Word(0x8).String())
	assert.Equal(t, "ALIVE|RUNNABLE|0x80000808", status.Word(0x8000080d).String())
}
