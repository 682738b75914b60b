package concurrent_test

import (
	"runtime"
	"testing"
	"time"
	"weak"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/race"
	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/concurrent"
)

func reachableBytes() int64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// Cancelling goes from the middle outwards, so a search from either end would
// take some 10^11 steps, and the test would never finish.
func TestMillionWaitingTasksCostLinearMemoryAndGiveItBack(t *testing.T) {
	if testing.Short() || race.Enabled {
		t.Skip("makes a million tasks")
	}
	const n, bytesPerTask = 1_000_000, 200
	for name, offer := range map[string]func(*concurrent.Executor, int) (*concurrent.Future[int], error){
		"queued": func(e *concurrent.Executor, _ int) (*concurrent.Future[int], error) {
			return concurrent.Submit(e, answer)
		},
		"scheduled": func(e *concurrent.Executor, i int) (*concurrent.Future[int], error) {
			return concurrent.Schedule(e, time.Hour+time.Duration(i%1000)*time.Second, answer)
		},
	} {
		t.Run(name, func(t *testing.T) {
			e := concurrent.NewFixedThreadPool(1)
			defer e.Close()
			defer e.ShutdownNow()
			accepted(concurrent.Submit(e, sleepFor(time.Hour)))
			futures := make([]*concurrent.Future[int], n)
			before := reachableBytes()
			for i := range futures {
				futures[i] = accepted(offer(e, i))
			}
			perTask := (reachableBytes() - before) / n
			t.Logf("%d bytes a task", perTask)
			assert.LessOrEqual(t, perTask, int64(bytesPerTask))

			for i := range n / 2 {
				if !futures[n/2+i].Cancel(false) || !futures[n/2-1-i].Cancel(false) {
					t.Fatal("a waiting task could not be cancelled")
				}
			}
			clear(futures[1:]) // The one that is kept must keep no other.
			assert.Less(t, reachableBytes()-before, int64(n/10))
			runtime.KeepAlive(futures)
		})
	}
}

func TestPoolAndFutureLetGoOfATask(t *testing.T) {
	e := concurrent.NewFixedThreadPool(1)
	defer e.Close()
	for _, delay := range []time.Duration{0, time.Hour} {
		captured := new([64]int)
		gone := weak.Make(captured)
		f := accepted(concurrent.Schedule(e, delay, func() (int, error) { return captured[0], nil }))
		if delay > 0 {
			f.Cancel(false)
		}
		testkit.Collected(t, "what the task captured", func() bool { return gone.Value() == nil })
		<-f.Done()
	}
	result := weak.Make(evaluate(t, e, func() *[64]int { return new([64]int) }))
	testkit.Collected(t, "the last result", func() bool { return result.Value() == nil })

	failed := weak.Make(evaluate(t, e, jthread.Current))
	require.NoError(t, e.Execute(runtime.Goexit))
	testkit.Collected(t, "a worker that failed", func() bool { return failed.Value() == nil })
}
