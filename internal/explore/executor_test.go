//go:build jthreads_explore

package explore_test

import (
	"context"
	"fmt"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/explore"
	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/concurrent"
	"github.com/jthreads/jthreads/locksupport"
	"github.com/jthreads/jthreads/status"
)

// never is a time that is still [explore.Forever] after others have passed.
const never = 2 * explore.Forever

// onBothQueues runs check with the pool's own queue, and with one of the user's.
func onBothQueues(t *testing.T, check func(*testing.T, func() concurrent.TaskQueue)) {
	t.Run("own queue", func(t *testing.T) { check(t, func() concurrent.TaskQueue { return nil }) })
	t.Run("given queue", func(t *testing.T) {
		check(t, func() concurrent.TaskQueue { return concurrent.NewBlockingQueue[concurrent.Runnable](8) })
	})
}

// idlePool returns a pool whose core workers have started and are idle.
func idlePool(r *explore.Run, c concurrent.PoolConfig) *concurrent.Executor {
	var e *concurrent.Executor
	r.Setup(func() {
		e = concurrent.NewThreadPool(c)
		e.PrestartCoreThreads()
		r.Settle()
	})
	return e
}

// closePool ends a scenario whose race is over.
func closePool(r *explore.Run, e *concurrent.Executor) {
	r.Setup(func() {
		require.NoError(r, e.Close())
		r.Wait()
	})
}

func submitTo[T any](r *explore.Run, e *concurrent.Executor, task func() T) *concurrent.Future[T] {
	f, err := concurrent.Submit(e, func() (T, error) { return task(), nil })
	require.NoError(r, err)
	return f
}

// Cancel(true) races the start and the end of its task. The future agrees with
// Cancel, and neither the flag nor the permit reaches the next task.
func TestCancelRacesRunAndCompletion(t *testing.T) {
	outcomes := []string{"cancelled true, 0 runs", "cancelled true, 1 runs", "cancelled false, 1 runs"}
	explore.Check(t, explore.Scenario{Preemptions: 4, Outcomes: outcomes, Body: func(r *explore.Run) {
		var runs prim.Uint32
		e := idlePool(r, concurrent.PoolConfig{CoreSize: 1})
		f := submitTo(r, e, func() uint32 { return runs.Add(1) })
		later := submitTo(r, e, func() bool {
			start := time.Now()
			locksupport.ParkNanos(nil, time.Second)
			return jthread.Interrupted() || time.Since(start) < time.Second
		})
		cancelled := f.Cancel(true)
		closePool(r, e)

		r.Reach(fmt.Sprintf("cancelled %v, %d runs", cancelled, runs.Load()))
		if v, err := f.Get(); cancelled {
			require.Equal(r, concurrent.ErrCancelled, err)
		} else {
			require.Equal(r, []any{uint32(1), nil}, []any{v, err})
		}
		disturbed, err := later.Get()
		require.NoError(r, err)
		require.False(r, disturbed, "the interrupt reached a later task")
	}})
}

// Whoever has seen an outcome, from a run or from Cancel, finds its slot free.
func TestBoundedPoolHasRoomAfterAnOutcome(t *testing.T) {
	explore.Check(t, explore.Scenario{Preemptions: 2, Body: func(r *explore.Run) {
		e := concurrent.NewBoundedThreadPool(1, 1)
		var open prim.Uint32
		var running, queued *concurrent.Future[int]
		r.Setup(func() {
			running = submitTo(r, e, func() int { r.Await(func() bool { return open.Load() == 1 }); return 0 })
			queued = submitTo(r, e, func() int { return 0 })
			r.Settle()
		})
		r.Go("canceller", func() { queued.Cancel(false) })
		_, _ = queued.Get()
		require.NoError(r, e.Execute(func() { r.Await(func() bool { return open.Load() == 2 }) }))
		open.Store(1)
		_, _ = running.Get()
		require.NoError(r, e.Execute(func() {}))
		open.Store(2)
		closePool(r, e)
	}})
}

// A task that races a shutdown is refused, run or returned: exactly one of them,
// and before the pool has terminated.
func TestShutdownRacesExecute(t *testing.T) {
	onBothQueues(t, func(t *testing.T, queue func() concurrent.TaskQueue) {
		for _, c := range []struct {
			now  bool
			core int
		}{{false, 0}, {false, 1}, {true, 0}, {true, 1}} {
			t.Run(fmt.Sprintf("now %v, core %d", c.now, c.core), func(t *testing.T) {
				outcomes := []string{"refused", "run"}
				if c.now && queue() != nil {
					outcomes = append(outcomes, "returned")
				}
				explore.Check(t, explore.Scenario{Preemptions: 2, Outcomes: outcomes, Body: func(r *explore.Run) {
					var (
						worker   prim.Pointer[jthread.Thread]
						returned []func()
						ran      bool
						hooks    prim.Uint32
					)
					e := idlePool(r, concurrent.PoolConfig{
						CoreSize: c.core, KeepAlive: never, Queue: queue(), Terminated: func() { hooks.Add(1) },
					})
					r.Go("closer", func() {
						if c.now {
							returned = e.ShutdownNow()
						} else {
							e.Shutdown()
						}
						require.NoError(r, e.AwaitTerminationContext(context.Background()))
						ran = worker.Load() != nil
						require.EqualValues(r, 1, hooks.Load())
						require.True(r, !ran || worker.Load().GetState() == status.Terminated)
					})
					err := e.Execute(func() {
						worker.Store(jthread.Current())
						if c.now { // A lost interrupt is a deadlock.
							require.Equal(r, jthread.ErrInterrupted, jthread.Sleep(never))
						}
					})

					r.Wait()
					require.Equal(r, ran, worker.Load() != nil, "the task ran after termination")
					var fates []string
					for i, met := range []bool{err != nil, ran, len(returned) > 0} {
						if met {
							fates = append(fates, []string{"refused", "run", "returned"}[i])
						}
					}
					require.Len(r, fates, 1)
					r.Reach(fates[0])
				}})
			})
		}
	})
}

// Two tasks that need each other race two workers on their way to sleep. A lost
// wake-up is a deadlock.
func TestIdleWorkersRaceNewTasks(t *testing.T) {
	explore.Check(t, explore.Scenario{Preemptions: 2, Body: func(r *explore.Run) {
		e := idlePool(r, concurrent.PoolConfig{CoreSize: 2})
		var begun prim.Uint32
		both := func() bool { return begun.Load() == 2 }
		meet := func() { begun.Add(1); r.Await(both) }
		require.NoError(r, e.Execute(func() {}))
		_, err := concurrent.Schedule(e, time.Second, func() (int, error) { meet(); return 0, nil })
		require.NoError(r, err)
		require.NoError(r, e.Execute(meet))
		r.Await(both)
		closePool(r, e)
	}})
}

// Tasks keep their order while the last scheduled one is cancelled among them.
func TestNoTaskPassesAnOlderOne(t *testing.T) {
	explore.Check(t, explore.Scenario{Preemptions: 2, Body: func(r *explore.Run) {
		e := idlePool(r, concurrent.PoolConfig{CoreSize: 1})
		scheduled, err := concurrent.Schedule(e, never, func() (int, error) { return 0, nil })
		require.NoError(r, err)
		var runs prim.Uint32
		for turn := range uint32(3) {
			require.NoError(r, e.Execute(func() { require.Equal(r, turn+1, runs.Add(1)) }))
			scheduled.Cancel(false)
		}
		r.Await(func() bool { return runs.Load() == 3 })
		closePool(r, e)
	}})
}

// The only worker's keep-alive runs out as a task arrives. A stranded task is a deadlock.
func TestKeepAliveRacesExecute(t *testing.T) {
	onBothQueues(t, func(t *testing.T, queue func() concurrent.TaskQueue) {
		explore.Check(t, explore.Scenario{Preemptions: 2, Outcomes: []string{"x-1", "x-2"}, Body: func(r *explore.Run) {
			e := concurrent.NewThreadPool(concurrent.PoolConfig{
				KeepAlive: time.Second, Queue: queue(), Factory: concurrent.NewThreadFactory(jthread.WithName("x")),
			})
			r.Setup(func() { submitTo(r, e, jthread.Current); r.Settle() })
			worker, err := submitTo(r, e, jthread.Current).Get()
			require.NoError(r, err)
			r.Reach(worker.Name())
			closePool(r, e)
		}})
	})
}

// Lowering the maximum wakes idle workers as one of them gets a task, which runs, and is
// not interrupted.
func TestResizeRacesExecute(t *testing.T) {
	onBothQueues(t, func(t *testing.T, queue func() concurrent.TaskQueue) {
		explore.Check(t, explore.Scenario{Preemptions: 1, Body: func(r *explore.Run) {
			e := idlePool(r, concurrent.PoolConfig{CoreSize: 2, KeepAlive: never, Queue: queue()})
			r.Setup(func() { e.SetCorePoolSize(1); r.Settle() })
			var resized prim.Uint32
			r.Go("resizer", func() { e.SetMaximumPoolSize(1); resized.Store(1) })
			interrupted, err := submitTo(r, e, func() bool {
				jthread.Yield()
				return jthread.Interrupted()
			}).Get()
			require.Equal(r, []any{false, nil}, []any{interrupted, err})
			r.Await(func() bool { return resized.Load() == 1 })
			r.Settle()
			require.Equal(r, 1, e.Stats().PoolSize)
			closePool(r, e)
		}})
	})
}

// A hook ends the only worker while a task arrives and the pool shuts down. Its own task
// is cancelled, and the other one runs.
func TestFailingHookRacesExecuteAndShutdown(t *testing.T) {
	onBothQueues(t, func(t *testing.T, queue func() concurrent.TaskQueue) {
		explore.Check(t, explore.Scenario{Preemptions: 2, Body: func(r *explore.Run) {
			var hooks prim.Uint32
			e := idlePool(r, concurrent.PoolConfig{CoreSize: 1, Queue: queue(), BeforeExecute: func(concurrent.Runnable) {
				if hooks.Add(1) == 1 {
					panic("boom")
				}
			}, Factory: concurrent.NewThreadFactory(jthread.WithUncaughtHandler(func(*jthread.Thread, error) {}))})
			skipped, next := submitTo(r, e, runtime.NumCPU), submitTo(r, e, runtime.NumCPU)
			require.NoError(r, e.Close())
			require.True(r, skipped.IsCancelled())
			require.True(r, next.IsDone() && !next.IsCancelled())
			r.Wait()
		}})
	})
}

// Two submitters find a pool without a worker, whose factory refuses once. Only the one
// that asked first is refused.
func TestRefusingFactoryRacesExecute(t *testing.T) {
	explore.Check(t, explore.Scenario{Preemptions: 2, Body: func(r *explore.Run) {
		var calls, refused, runs prim.Uint32
		e := concurrent.NewThreadPool(concurrent.PoolConfig{CoreSize: 1, Factory: func(run func()) *jthread.Thread {
			if calls.Add(1) == 1 {
				return nil
			}
			return jthread.New(run)
		}})
		submit := func() {
			if e.Execute(func() { runs.Add(1) }) != nil {
				refused.Add(1)
			}
		}
		r.Go("other", submit)
		submit()
		r.Settle()
		require.Equal(r, []uint32{2, 1, 1}, []uint32{calls.Load(), refused.Load(), runs.Load()})
		closePool(r, e)
	}})
}

// A shutdown races the runs of a periodic task, and ends the series wherever it is.
func TestShutdownRacesAPeriodicTask(t *testing.T) {
	onBothQueues(t, func(t *testing.T, queue func() concurrent.TaskQueue) {
		explore.Check(t, explore.Scenario{Preemptions: 2, Outcomes: []string{"ran false", "ran true"}, Body: func(r *explore.Run) {
			e := idlePool(r, concurrent.PoolConfig{CoreSize: 1, Queue: queue()})
			var runs prim.Uint32
			f, err := concurrent.ScheduleWithFixedDelay(e, 0, never, func() error { runs.Add(1); return nil })
			require.NoError(r, err)
			require.NoError(r, e.Close())
			r.Reach(fmt.Sprint("ran ", runs.Load() > 0))
			require.True(r, f.IsCancelled())
			r.Wait()
		}})
	})
}

// The last task of a pool that is shut down is dropped. Whoever sees the pool terminated
// finds the future done.
func TestTerminationComesAfterEveryOutcome(t *testing.T) {
	for name, drop := range map[string]func(*concurrent.Executor, *intFuture){
		"Cancel":      func(_ *concurrent.Executor, f *intFuture) { f.Cancel(false) },
		"ShutdownNow": func(e *concurrent.Executor, _ *intFuture) { e.ShutdownNow() },
	} {
		t.Run(name, func(t *testing.T) {
			explore.Check(t, explore.Scenario{Preemptions: 2, Body: func(r *explore.Run) {
				e := idlePool(r, concurrent.PoolConfig{CoreSize: 1})
				f, err := concurrent.Schedule(e, never, func() (int, error) { return 0, nil })
				require.NoError(r, err)
				e.Shutdown()
				r.Go("dropper", func() { drop(e, f) })
				require.NoError(r, e.AwaitTerminationContext(context.Background()))
				require.True(r, f.IsDone())
				r.Wait()
			}})
		})
	}
}
