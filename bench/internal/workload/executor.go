package workload

import (
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/jthreads/jthreads/bench/internal/measure"
	"github.com/jthreads/jthreads/jthread/concurrent"
)

func executors() []Workload {
	const baseline = "errgroup, SetLimit"
	return []Workload{{
		Name: "submit-1", Title: "Submit, Get, uncontended", Limit: 1.25, MaxAllocs: AnyAllocs,
		Ours: ours(1, submitGet(fixed, 1, 1, 1)), Baseline: side(baseline, 1, groupGoWait(1, 1)),
	}, {
		Name: "submit-8", Title: "Submit, Get, 8 threads on 8 workers", Limit: 2, MaxAllocs: AnyAllocs,
		Ours: ours(8, submitGet(fixed, 8, 8, 1)), Baseline: side(baseline, 8, sharedGroup),
	}, {
		Name: "submit-8-bounded", Title: "Submit, Get, 8 threads, bounded pool", Limit: 2, MaxAllocs: AnyAllocs,
		Ours: ours(8, submitGet(bounded, 8, 8, 1)), Baseline: side(baseline, 8, sharedGroup),
	}, {
		Name: "submit-8-cached", Title: "Submit, Get, 8 threads, cached pool", Limit: 2, MaxAllocs: AnyAllocs,
		Ours: ours(8, submitGet(cached, 8, 8, 1)), Baseline: side(baseline, 8, sharedGroup),
	}, {
		Name: "submit-8-queue", Title: "Submit, Get, 8 threads, pool on a BlockingQueue", Limit: 2, MaxAllocs: AnyAllocs,
		Ours: ours(8, submitGet(onBlockingQueue, 8, 8, 1)), Baseline: side(baseline, 8, sharedGroup),
	}, {
		Name: "submit-8-handoff", Title: "Submit, Get, 8 threads, pool on a synchronous queue", Limit: 2, MaxAllocs: AnyAllocs,
		Ours: ours(8, submitGet(onSynchronousQueue, 8, 8, 1)), Baseline: side(baseline, 8, sharedGroup),
	}, {
		Name: "submit-batch", Title: "Submit 1,000 to 8 workers, Get each", Limit: 1.5, MaxAllocs: AnyAllocs,
		Ours: ours(1000, submitGet(fixed, 1, 8, 1000)), Baseline: side(baseline, 1000, groupGoWait(8, 1000)),
	}, {
		Name: "then-apply", Title: "One ThenApply stage, in a chain of 100", Limit: 0.5, MaxAllocs: AnyAllocs,
		Ours: ours(chain, applyChain), Baseline: side("goroutine, channel", chain, channelChain),
	}}
}

func fixed(n int) *concurrent.Executor   { return concurrent.NewFixedThreadPool(n) }
func bounded(n int) *concurrent.Executor { return concurrent.NewBoundedThreadPool(n, n) }
func cached(int) *concurrent.Executor    { return concurrent.NewCachedThreadPool() }

func onBlockingQueue(n int) *concurrent.Executor {
	return concurrent.NewThreadPool(concurrent.PoolConfig{CoreSize: n, Queue: concurrent.NewBlockingQueue[concurrent.Runnable](n)})
}

func onSynchronousQueue(n int) *concurrent.Executor {
	return concurrent.NewThreadPool(concurrent.PoolConfig{
		CoreSize: n, MaxSize: concurrent.Unbounded, KeepAlive: time.Minute,
		Queue: concurrent.NewSynchronousQueue[concurrent.Runnable](),
	})
}

// submitGet has each submitter submit a batch of tasks and then get their results.
//
//go:noinline
func submitGet(newPool func(n int) *concurrent.Executor, submitters, workers, batch int) run {
	return func(m *measure.Meter, rounds int) {
		pool := newPool(workers)
		threads.time(m, submitters, func(int) {
			futures := make([]*concurrent.Future[int], batch)
			for round := range rounds {
				for i := range futures {
					var err error
					if futures[i], err = concurrent.Submit(pool, func() (int, error) { return round + i, nil }); err != nil {
						m.Check(err)
						return
					}
				}
				for i, f := range futures {
					result, err := f.Get()
					m.Check(err)
					m.Expect("result", result, round+i)
				}
			}
		})
		m.Check(pool.Close())
	}
}

//go:noinline
func groupGoWait(workers, batch int) run {
	return func(m *measure.Meter, rounds int) {
		var g errgroup.Group
		g.SetLimit(workers)
		results := make([]int, batch)
		goroutines.time(m, 1, func(int) {
			for round := range rounds {
				for i := range results {
					g.Go(func() error {
						results[i] = round + i
						return nil
					})
				}
				m.Check(g.Wait())
				for i, result := range results {
					m.Expect("result", result, round+i)
				}
			}
		})
	}
}

// sharedGroup has 8 submitters share a group. Wait would wait for them all, so
// each takes its results from a channel of its own.
func sharedGroup(m *measure.Meter, rounds int) {
	const submitters = 8
	var g errgroup.Group
	g.SetLimit(submitters)
	goroutines.time(m, submitters, func(int) {
		result := make(chan int, 1)
		for round := range rounds {
			g.Go(func() error {
				result <- round
				return nil
			})
			m.Expect("result", <-result, round)
		}
	})
	m.Check(g.Wait())
}

// chain is the number of stages that are set up before the first value is there.
const chain = 100

func applyChain(m *measure.Meter, rounds int) {
	threads.time(m, 1, func(int) {
		for round := range rounds {
			first := concurrent.NewFuture[int]()
			last := first
			for range chain {
				last = concurrent.ThenApply(last, func(v int) (int, error) { return v + 1, nil })
			}
			first.Complete(round)
			result, err := last.Get()
			m.Check(err)
			m.Expect("result", result, round+chain)
		}
	})
}

func channelChain(m *measure.Meter, rounds int) {
	goroutines.time(m, 1, func(int) {
		for round := range rounds {
			first := make(chan int, 1)
			last := first
			for range chain {
				in, out := last, make(chan int, 1)
				go func() { out <- <-in + 1 }()
				last = out
			}
			first <- round
			m.Expect("result", <-last, round+chain)
		}
	})
}
