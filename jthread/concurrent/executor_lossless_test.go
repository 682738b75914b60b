package concurrent_test

import (
	"fmt"
	"io"
	"math/rand/v2"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/concurrent"
)

// A countedTask counts what happens to it.
type countedTask struct {
	takes         time.Duration
	fails         bool
	runs, cancels atomic.Int32
	refusal       error
	future, stage *intFuture // nil if it is given as a Runnable
}

func (c *countedTask) call() (int, error) {
	c.runs.Add(1)
	if _ = jthread.Sleep(c.takes); c.fails {
		panic(io.EOF)
	}
	return 42, nil
}

func (c *countedTask) Run()             { _, _ = c.call() }
func (c *countedTask) Cancel(bool) bool { return c.cancels.Add(1) == 1 }

// give offers c to e in a random way.
func (c *countedTask) give(e *concurrent.Executor, random *rand.Rand) {
	c.takes, c.fails = time.Duration(random.IntN(3)), random.IntN(15) == 0
	switch random.IntN(6) {
	case 0:
		c.future, c.refusal = concurrent.Schedule(e, time.Duration(random.IntN(4)), c.call)
	case 1:
		c.future = concurrent.SupplyAsync(e, c.call)
	case 2, 3:
		c.future, c.refusal = concurrent.Submit(e, c.call)
	default:
		c.refusal = e.ExecuteRunnable(c)
	}
	if c.future != nil {
		c.stage = c.future.Exceptionally(func(error) (int, error) { return 0, nil }, concurrent.Async(e))
		if random.IntN(5) == 0 {
			c.future.Cancel(random.IntN(2) == 0)
		}
	}
}

func (c *countedTask) check(t *testing.T) {
	runs, cancels := c.runs.Load(), c.cancels.Load()
	switch {
	case c.refusal != nil:
		require.ErrorIs(t, c.refusal, concurrent.ErrRejected)
		require.Zero(t, runs+cancels, "a refused task was run or cancelled")
	case c.future == nil:
		require.EqualValues(t, 1, runs+cancels, "an accepted task is run or cancelled, once")
	case c.future.IsCancelled():
		require.LessOrEqual(t, runs, int32(1))
	case runs == 0:
		require.ErrorIs(t, causeOf(t, c.future), concurrent.ErrRejected)
	case c.fails:
		require.ErrorIs(t, causeOf(t, c.future), io.EOF)
	default:
		require.Equal(t, []any{int32(1), 42}, []any{runs, valueOf(t, c.future)})
	}
	require.True(t, c.stage == nil || c.stage.IsDone(), "every future ends")
}

// unrulyPool returns a pool of a random kind, whose hooks sometimes fail.
func unrulyPool(random *rand.Rand, terminations *atomic.Int32) *concurrent.Executor {
	var calls atomic.Int32
	hook := func() {
		switch calls.Add(1) % 41 {
		case 0:
			panic(io.EOF)
		case 20:
			runtime.Goexit()
		}
	}
	c := poolConfig{
		CoreSize: random.IntN(3), MaxSize: 3, KeepAlive: 1, Factory: concurrent.NewThreadFactory(quietly),
		BeforeExecute: func(runnable) { hook() }, AfterExecute: func(runnable, error) { hook() },
		Terminated: func() { terminations.Add(1) },
		Rejected:   []func(runnable, *concurrent.Executor) error{nil, concurrent.DiscardPolicy, concurrent.DiscardOldestPolicy}[random.IntN(3)],
	}
	switch random.IntN(6) {
	case 0:
		terminations.Add(1)
		return concurrent.NewCachedThreadPool(quietly)
	case 1:
		terminations.Add(1)
		return concurrent.NewBoundedThreadPool(2, random.IntN(3), quietly)
	case 2:
		c.Queue = concurrent.NewSynchronousQueue[runnable]()
	case 3, 4:
		c.Queue = hookedQueue{taskQueue(1 + random.IntN(4)), runtime.Gosched}
	}
	return concurrent.NewThreadPool(c)
}

// Every duration is a nanosecond or two of the bubble's clock, so timers, tasks and
// submitters wake at the same instants and race for real.
func TestNothingIsLostWhateverRaces(t *testing.T) {
	const submitters, each = 3, 40
	for seed := range uint64(120) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				random := rand.New(rand.NewPCG(seed, submitters))
				var terminations atomic.Int32
				e := unrulyPool(random, &terminations)
				var tasks [submitters][each]countedTask
				var crew sync.WaitGroup
				for s := range tasks {
					crew.Go(func() {
						random := rand.New(rand.NewPCG(seed, uint64(s)))
						for i := range each {
							tasks[s][i].give(e, random)
							time.Sleep(time.Duration(random.IntN(3)))
						}
					})
				}
				for range random.IntN(each) {
					time.Sleep(time.Nanosecond)
					e.SetKeepAlive(time.Duration(1 + random.IntN(2)))
					e.AllowCoreThreadTimeOut(random.IntN(2) == 0)
					e.SetCorePoolSize(0)
					size := 1 + random.IntN(4)
					e.SetMaximumPoolSize(size)
					e.SetCorePoolSize(random.IntN(size + 1))
				}
				if seed%2 == 0 {
					e.ShutdownNow()
				}
				require.NoError(t, e.Close())
				crew.Wait()
				synctest.Wait()

				for s := range tasks {
					for i := range each {
						tasks[s][i].check(t)
					}
				}
				stats := e.Stats()
				assert.Equal(t, []int{1, 0, 0, 0}, []int{int(terminations.Load()), stats.PoolSize, stats.ActiveCount, stats.Queued})
			})
		})
	}
}
