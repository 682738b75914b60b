package thread

import (
	"runtime"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"
	"pgregory.net/rapid"

	"github.com/jthreads/jthreads/internal/goid"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// newTable returns a table in which only shard 0 can be used.
func newTable() *table {
	tb := new(table)
	tb[0].resize(nil, minBuckets)
	return tb
}

// entry returns a thread whose goroutine is the nth of shard 0.
func entry(n int) *Thread {
	t := new(Thread)
	t.init(rootGroup, NormPriority)
	t.goid.Store(uint64(n) * tableShards)
	return t
}

func TestTableBehavesAsAMapAndStaysInProportion(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tb, want := newTable(), map[goid.ID]*Thread{}
		stride := rapid.SampledFrom([]int{1, 8, 1024}).Draw(t, "stride") // 1024 puts them in one chain
		for range rapid.IntRange(1, 20).Draw(t, "runs") {
			from, to := rapid.IntRange(1, 70).Draw(t, "from"), rapid.IntRange(1, 70).Draw(t, "to")
			remove := rapid.Bool().Draw(t, "remove")
			for n := min(from, to); n <= max(from, to); n++ {
				next := entry(n * stride)
				id := next.Goroutine()
				old := want[id]
				if want[id] = next; remove {
					next = nil
					delete(want, id)
				}
				tb.replace(id, old, next)
				if old != nil {
					require.Nil(t, old.chain.Load(), "a removed thread must keep no other alive")
				}
			}
			for n := 1; n <= 70; n++ {
				id := goid.ID(n * stride * tableShards)
				require.Same(t, want[id], tb.find(id))
			}
			buckets := len(tb[0].buckets.Load().Get())
			require.GreaterOrEqual(t, buckets, len(want))
			require.LessOrEqual(t, buckets, 8*(len(want)+1))
		}
	})
}

func TestProbeThatStandsOnARemovedThreadCanTellThatItWasDerailed(t *testing.T) {
	tb, sought, ahead := newTable(), entry(minBuckets), entry(2*minBuckets)
	tb.replace(sought.Goroutine(), nil, sought)
	tb.replace(ahead.Goroutine(), nil, ahead)
	require.Same(t, sought, probe(&ahead.chain, sought.Goroutine()))

	moves := tb[0].moves.Load()
	tb.replace(ahead.Goroutine(), ahead, nil)
	require.Nil(t, probe(&ahead.chain, sought.Goroutine()))
	assert.NotEqual(t, moves, tb[0].moves.Load())
}

func TestFindNeverMissesWhileOtherEntriesMove(t *testing.T) {
	// Crowded chains make the walks long enough to be derailed.
	const stride = 16
	tb := newTable()
	residents, visitors := make([]*Thread, 4), make([]*Thread, 200)
	for i := range residents {
		residents[i] = entry((1 + i) * stride)
		tb.replace(residents[i].Goroutine(), nil, residents[i])
	}
	for i := range visitors {
		visitors[i] = entry((10 + i) * stride)
	}

	var stop atomic.Bool
	var finds, misses int
	var finder sync.WaitGroup
	finder.Go(func() {
		for ; !stop.Load(); finds++ {
			if r := residents[finds%len(residents)]; tb.find(r.Goroutine()) != r {
				misses++
			}
			if finds%1000 == 0 {
				runtime.Gosched()
			}
		}
	})
	for range 300 {
		for _, v := range visitors {
			tb.replace(v.Goroutine(), nil, v)
		}
		runtime.Gosched()
		for i := range visitors {
			v := visitors[len(visitors)-1-i]
			tb.replace(v.Goroutine(), v, nil)
		}
	}
	stop.Store(true)
	finder.Wait()
	assert.Positive(t, finds)
	assert.Zero(t, misses)
}
