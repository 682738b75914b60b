package footprint

import (
	"runtime"
	"testing"
	"time"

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

func TestOnlyPausesThatAreNotTheCollectorsAreCounted(t *testing.T) {
	before := pauses()
	runtime.GC()
	assert.Equal(t, before, pauses())
	runtime.ReadMemStats(new(runtime.MemStats))
	assert.Equal(t, before+1, pauses())
}

func TestAdoptionsAreWithinTheirLimits(t *testing.T) {
	figures := reclaim(20_000, 10)
	require.Len(t, figures, 2)
	for _, f := range figures {
		assert.LessOrEqual(t, f.Value, *f.Limit, f.Name)
	}
}

func TestProcessorTimeCountsARunningGoroutine(t *testing.T) {
	const busy = 5 * time.Millisecond
	before := processorTime()
	for start := time.Now(); time.Since(start) < busy; {
		continue
	}
	assert.Greater(t, processorTime()-before, busy/2)
	assert.Len(t, spinPrice(2), 2)
}
