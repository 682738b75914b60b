package concurrent_test

import (
	"context"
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

// stackDepth returns the number of its callers, up to 1,000.
func stackDepth() int { return runtime.Callers(0, make([]uintptr, 1000)) }

func TestLongChainsCompleteInBoundedStack(t *testing.T) {
	same := func(v int) (int, error) { return v, nil }
	discarding := concurrent.NewThreadPool(concurrent.PoolConfig{
		Queue: concurrent.NewSynchronousQueue[concurrent.Runnable](), Rejected: concurrent.DiscardPolicy,
	})
	defer discarding.Close()
	defer discarding.ShutdownNow()
	accepted(concurrent.Submit(discarding, sleepFor(time.Hour)))

	for name, extend := range map[string]func(*intFuture) *intFuture{
		"ThenApply": func(f *intFuture) *intFuture { return concurrent.ThenApply(f, same) },
		"Async":     func(f *intFuture) *intFuture { return concurrent.ThenApply(f, same, concurrent.Async(inline)) },
		"AnyOf":     func(f *intFuture) *intFuture { return concurrent.AnyOf(f) },
		"ThenCombine": func(f *intFuture) *intFuture {
			return concurrent.ThenCombine(f, f, func(v, _ int) (int, error) { return v, nil })
		},
		"ThenCompose, inwards": func(f *intFuture) *intFuture {
			return concurrent.ThenCompose(concurrent.CompletedFuture(0), func(int) *intFuture { return f })
		},
		"dropped": func(f *intFuture) *intFuture {
			return f.WhenComplete(func(int, error) {}, concurrent.Async(discarding))
		},
	} {
		t.Run(name, func(t *testing.T) {
			n := 2000
			if name == "ThenApply" && !testing.Short() && !race.Enabled {
				n = 1_000_000
			}
			first := concurrent.NewFuture[int]()
			last := first
			for range n {
				last = extend(last)
			}
			depth := concurrent.Handle(last, func(int, error) (int, error) { return stackDepth(), nil })
			first.Complete(1)
			assert.Less(t, valueOf(t, depth), 30)
		})
	}
}

// Stages are cancelled from the middle outwards, so a search from either end would take
// some 10^10 steps.
func TestWhatGivesUpLeavesNothingOnAFutureThatLivesOn(t *testing.T) {
	if testing.Short() || race.Enabled {
		t.Skip("measures the heap")
	}
	lasting := concurrent.NewFuture[int]()
	before := reachableBytes()
	stages := make([]*intFuture, 200_000)
	for i := range stages {
		stages[i] = stageKinds["ThenApply"](lasting, answer)
	}
	for i, n := 0, len(stages); i < n/2; i++ {
		stages[n/2+i].Cancel(false)
		stages[n/2-1-i].Cancel(false)
	}
	for range 2000 {
		for _, then := range stageKinds {
			then(lasting, answer).Complete(1)
		}
		other := concurrent.NewFuture[int]()
		concurrent.AnyOf(lasting, other)
		concurrent.ThenCompose(other, func(int) *intFuture { return lasting }).OrTimeout(time.Hour).Cancel(false)
		other.Complete(1)
		concurrent.ThenCompose(other, func(int) *intFuture { return lasting }).Cancel(false)
		concurrent.AnyOf(lasting, other)
		concurrent.AllOf(lasting, other).Cancel(false)
		jthread.Attach(func() {
			jthread.Current().Interrupt()
			_, _ = lasting.Get()
		})
	}
	assert.Less(t, reachableBytes()-before, int64(2000*32), "less than a link for each round")
	runtime.KeepAlive(lasting)
}

type payload = *[64]int

func TestFinishedFutureKeepsNoFunctionSourceOrContext(t *testing.T) {
	e := concurrent.NewFixedThreadPool(1)
	defer e.Close()
	using := func(p payload) func() (int, error) { return func() (int, error) { return p[0], nil } }
	cases := map[string]func(payload) concurrent.Stage{
		"AllOf": func(p payload) concurrent.Stage { return concurrent.AllOf(concurrent.CompletedFuture(p)) },
		"a source": func(p payload) concurrent.Stage {
			f := concurrent.NewFuture[payload]()
			defer f.Complete(p)
			return f.ThenAccept(func(payload) error { return nil })
		},
		"a context": func(p payload) concurrent.Stage {
			ctx := context.WithValue(t.Context(), t, p)
			f := accepted(concurrent.SubmitContext(ctx, e, func(context.Context) (int, error) { return 0, nil }))
			<-f.Done()
			return f
		},
		"a task that never ran": func(p payload) concurrent.Stage {
			task := concurrent.NewFutureTask(using(p))
			task.Complete(1)
			return task
		},
		"the result of a task that was cancelled as it ran": func(p payload) concurrent.Stage {
			self := make(chan *concurrent.Future[payload], 1)
			f := accepted(concurrent.Submit(e, func() (payload, error) { (<-self).Cancel(false); return p, nil }))
			self <- f
			<-f.Done()
			return f
		},
		"a timeout's value": func(p payload) concurrent.Stage {
			f := concurrent.NewFuture[payload]().CompleteOnTimeout(p, time.Hour)
			f.Complete(nil)
			return f
		},
	}
	for name, then := range stageKinds {
		cases[name] = func(p payload) concurrent.Stage {
			f := concurrent.NewFuture[int]()
			defer f.Complete(1)
			return then(f, using(p), concurrent.Async(inline))
		}
		cases[name+", cancelled"] = func(p payload) concurrent.Stage {
			f := then(concurrent.NewFuture[int](), using(p))
			require.True(t, f.Cancel(false))
			return f
		}
	}
	for name, finish := range cases {
		p := new([64]int)
		gone, f := weak.Make(p), finish(p)
		testkit.Collected(t, name, func() bool { return gone.Value() == nil })
		runtime.KeepAlive(f)
	}
}
