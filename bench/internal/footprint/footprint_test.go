package footprint

import (
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestWeighingCountsHeapAndStacks(t *testing.T) {
	heap := weigh(1000, func(n int) func() {
		held := make([][4096]byte, n)
		return func() { runtime.KeepAlive(held) }
	})
	assert.InDelta(t, 4096, heap, 400)
	assert.Greater(t, weigh(1000, parkGoroutines), 1024.0, "a stack is at least 2 KiB")
}

func TestParkedThreadsAreWeighed(t *testing.T) {
	assert.Greater(t, weigh(1000, parkThreads), 1024.0)
	assert.Equal(t, "size-thread", parkedSize(10)[0].Name)
}

func TestServingEndsAtTheRequestThatStopsTheWorld(t *testing.T) {
	served := 0
	request := func() {
		if served++; served == 5 {
			runtime.ReadMemStats(new(runtime.MemStats))
		}
	}
	s, paused := serveUntilPause(100, request)
	assert.True(t, paused)
	assert.Equal(t, 5, s.requests)

	s, paused = serveUntilPause(3, runtime.GC)
	assert.False(t, paused, "the collector's pauses are not ours")
	assert.Equal(t, 3, s.requests)
}

func TestAdoptionPausesRarelyAndAttachNever(t *testing.T) {
	figures, err := reclaim(10)
	require.NoError(t, err)
	values := map[string]float64{}
	for _, f := range figures {
		values[f.Name] = f.Value
	}
	require.Len(t, values, 4)
	assert.Greater(t, values["reclaim-gap"], 100.0)
	assert.Zero(t, values["reclaim-attach"])
}
