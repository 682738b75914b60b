package concurrent_test

import (
	"math/bits"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/race"
	"github.com/jthreads/jthreads/jthread/concurrent"
)

func liveHeapBytes() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestMillionItemsCostLinearMemoryAndLogarithmicComparisons(t *testing.T) {
	const slack = 1 << 20
	n := 1 << 20
	if testing.Short() || race.Enabled {
		n = 1 << 12
	}
	comparisons := 0
	for _, c := range []struct {
		q        *intQueue
		itemSize int
	}{
		{&concurrent.NewBlockingDeque[int](concurrent.Unbounded).BlockingQueue, 8},
		{concurrent.NewPriorityQueue(func(a, b int) int { comparisons++; return a - b }), 16},
		{concurrent.NewDelayQueue(func(v int) time.Time { return time.Unix(0, int64(v)) }), 40},
	} {
		before := liveHeapBytes()
		for v := range n {
			_ = c.q.Offer(v)
		}
		require.Less(t, liveHeapBytes()-before, n*c.itemSize+slack)
		for v := range n / 16 {
			if got, _ := c.q.Poll(); got != v {
				require.Equal(t, v, got)
			}
		}
		require.Equal(t, n-n/16, c.q.RemoveFunc(func(int) bool { return true }))
		require.Less(t, liveHeapBytes()-before, slack)
		require.Zero(t, c.q.Len())
	}
	require.Less(t, comparisons, n+2*n/16*bits.Len(uint(n)))
}
