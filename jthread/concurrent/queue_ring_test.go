package concurrent

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/prim"
)

// On a 32-bit machine that is about a billion items, which take no memory.
func TestQueueOfEmptyItemsGrowsPastHalfOfMaxInt(t *testing.T) {
	const half = math.MaxInt/2 + 1
	q := NewBlockingQueue[struct{}](Unbounded)
	q.items.slots.Set(make([]prim.Var[struct{}], half))
	q.items.count.Set(half)

	require.True(t, q.Offer(struct{}{}))
	require.Equal(t, half+1, q.Len())
	_, ok := q.Poll()
	require.True(t, ok)
	require.Equal(t, half, q.Len())
}
