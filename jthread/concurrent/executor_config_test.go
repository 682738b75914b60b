package concurrent_test

import (
	"io"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/concurrent"
	"github.com/jthreads/jthreads/locksupport"
)

type (
	poolConfig = concurrent.PoolConfig
	runnable   = concurrent.Runnable
)

var (
	_ concurrent.TaskQueue = (*concurrent.BlockingDeque[runnable])(nil)

	quietly = jthread.WithUncaughtHandler(func(*jthread.Thread, error) {})
)

func taskQueue(capacity int) *concurrent.BlockingQueue[runnable] {
	return concurrent.NewBlockingQueue[runnable](capacity)
}

// openPool returns a pool that is stopped at the end of the test, which is in a bubble.
func openPool(t *testing.T, c poolConfig) *concurrent.Executor {
	e := concurrent.NewThreadPool(c)
	t.Cleanup(func() { e.ShutdownNow(); e.Close() })
	return e
}

// A job is the user's own kind of task.
type job struct {
	*concurrent.FutureTask[int]
	rank int
}

func newJob(rank int, task func() (int, error)) *job {
	return &job{concurrent.NewFutureTask(task), rank}
}

// A hookedQueue calls a function before each Offer.
type hookedQueue struct {
	concurrent.TaskQueue
	beforeOffer func()
}

func (q hookedQueue) Offer(r runnable) bool { q.beforeOffer(); return q.TaskQueue.Offer(r) }

func TestPoolRefusesBadSettings(t *testing.T) {
	e := concurrent.NewFixedThreadPool(2)
	defer e.Close()
	expiring := concurrent.NewCachedThreadPool()
	defer expiring.Close()
	expiring.AllowCoreThreadTimeOut(true)
	for words, call := range map[string]func(){
		"NewThreadPool: the core size is -1":       func() { concurrent.NewThreadPool(poolConfig{CoreSize: -1}) },
		"NewThreadPool: the maximum size is -1":    func() { concurrent.NewThreadPool(poolConfig{MaxSize: -1}) },
		"2, would be more than the maximum, 1":     func() { concurrent.NewThreadPool(poolConfig{CoreSize: 2, MaxSize: 1}) },
		"NewThreadPool: the keep-alive is -1ns":    func() { concurrent.NewThreadPool(poolConfig{KeepAlive: -1}) },
		"SetCorePoolSize: the core size, 3":        func() { e.SetCorePoolSize(3) },
		"SetCorePoolSize: the core size is -1":     func() { e.SetCorePoolSize(-1) },
		"SetMaximumPoolSize: the core size, 2":     func() { e.SetMaximumPoolSize(1) },
		"SetMaximumPoolSize: the maximum size is":  func() { expiring.SetMaximumPoolSize(0) },
		"SetKeepAlive: the keep-alive is -1ns":     func() { e.SetKeepAlive(-1) },
		"SetKeepAlive: core workers cannot":        func() { expiring.SetKeepAlive(0) },
		"AllowCoreThreadTimeOut: core workers can": func() { e.AllowCoreThreadTimeOut(true) },
		"ExecuteRunnable: nil task":                func() { _ = e.ExecuteRunnable(nil) },
		"SubmitContext: nil task":                  func() { _, _ = concurrent.SubmitContext[int](t.Context(), e, nil) },
		"SubmitContext: nil context":               func() { _, _ = concurrent.SubmitContext(nil, e, awaitContext) }, //nolint:staticcheck // That is the misuse.
	} {
		t.Run(words, func(t *testing.T) { testkit.Misuse(t, jthread.ErrIllegalArgument, call, words) })
	}
	assert.Equal(t, concurrent.PoolStats{CoreSize: 2, MaxSize: 2}, e.Stats(), "nothing has changed")
	assert.Equal(t, concurrent.PoolStats{MaxSize: 1}, concurrent.NewThreadPool(poolConfig{}).Stats())
}

func TestPoolGrowsWhenItsQueueIsFullAndShrinksAfterTheKeepAlive(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e := openPool(t, poolConfig{CoreSize: 1, MaxSize: 3, KeepAlive: time.Minute, Queue: taskQueue(1)})
		for _, want := range [][]int{{1, 0}, {1, 1}, {2, 1}, {3, 1}} {
			occupy(e, time.Second)
			assert.Equal(t, want, []int{e.Stats().PoolSize, e.Stats().Queued})
		}
		assert.Same(t, concurrent.ErrQueueFull, e.Execute(func() {}))
		time.Sleep(time.Second + time.Minute - 1)
		assert.Equal(t, 3, e.Stats().PoolSize)
		time.Sleep(time.Hour)
		assert.Equal(t, concurrent.PoolStats{
			CoreSize: 1, MaxSize: 3, KeepAlive: time.Minute, PoolSize: 1, LargestPoolSize: 3, CompletedTasks: 4,
		}, e.Stats())
	})
}

func TestCachedPoolReusesItsLatestIdleWorkerForAMinute(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e := concurrent.NewCachedThreadPool(jthread.WithName("x"))
		defer e.Close()
		occupy(e, time.Second)
		occupy(e, 2*time.Second)
		time.Sleep(3 * time.Second)
		for range 4 {
			worker := evaluate(t, e, jthread.Current)
			time.Sleep(20 * time.Second)
			assert.Equal(t, []any{"x-2", e}, []any{worker.Name(), locksupport.Blocker(worker)})
		}
		assert.Equal(t, 1, e.Stats().PoolSize)
		time.Sleep(40 * time.Second)
		synctest.Wait()
		assert.Zero(t, e.Stats().PoolSize)
	})
}

func TestCachedPoolRunsScheduledTasksOnTimeHoweverBusyItIs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e, start := concurrent.NewCachedThreadPool(), time.Now()
		for _, delay := range []time.Duration{time.Hour, time.Hour, time.Second, 0} {
			accepted(concurrent.Schedule(e, delay, func() (int, error) {
				assert.Equal(t, delay, time.Since(start))
				return 0, jthread.Sleep(2 * time.Hour)
			}))
			occupy(e, 2*time.Hour)
		}
		require.NoError(t, e.Close())
		assert.Equal(t, 3*time.Hour, time.Since(start))
	})
}

func TestScheduledTaskKeepsTheLastWorkerFromExpiring(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e := openPool(t, poolConfig{CoreSize: 2, KeepAlive: time.Second})
		e.AllowCoreThreadTimeOut(true)
		assert.Equal(t, []int{2, 0}, []int{e.PrestartCoreThreads(), e.PrestartCoreThreads()})
		f := accepted(concurrent.Schedule(e, time.Hour, answer))
		time.Sleep(time.Minute)
		assert.Equal(t, 1, e.Stats().PoolSize)
		time.Sleep(time.Hour)
		assert.Equal(t, []int{42, 0}, []int{valueOf(t, f), e.Stats().PoolSize})
	})
}

func TestPoliciesRunOrDropATask(t *testing.T) {
	for _, c := range []struct {
		name             string
		policy           func(runnable, *concurrent.Executor) error
		oldest, newcomer string
	}{
		{"CallerRuns", concurrent.CallerRunsPolicy, "worker-1", "caller"},
		{"Discard", concurrent.DiscardPolicy, "worker-1", ""},
		{"DiscardOldest", concurrent.DiscardOldestPolicy, "", "worker-1"},
	} {
		t.Run(c.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				config := poolConfig{Queue: taskQueue(1), Rejected: c.policy, Factory: concurrent.NewThreadFactory(jthread.WithName("worker"))}
				name := func() (string, error) { return jthread.Current().Name(), nil }
				e := openPool(t, config)
				occupy(e, time.Second)
				oldest, newcomer := concurrent.NewFutureTask(name), (*concurrent.Future[string])(nil)
				require.NoError(t, e.ExecuteRunnable(oldest))
				jthread.Attach(func() { newcomer = accepted(concurrent.Submit(e, name)) }, jthread.WithName("caller"))
				require.NoError(t, e.Close())
				for f, want := range map[*concurrent.Future[string]]string{oldest.Future: c.oldest, newcomer: c.newcomer} {
					v, _ := f.GetNow("pending")
					assert.Equal(t, []any{want, want == ""}, []any{v, f.IsCancelled()})
				}

				// A policy that a shutdown overtakes runs and evicts nothing.
				config.Rejected = func(r runnable, e *concurrent.Executor) error { e.Shutdown(); return c.policy(r, e) }
				e = openPool(t, config)
				occupy(e, time.Second)
				queued, refused := occupy(e, 0), newJob(0, mustNotBeCalled(t))
				assert.Same(t, concurrent.ErrRejected, e.ExecuteRunnable(refused))
				require.NoError(t, e.Close())
				assert.Equal(t, []any{42, false}, []any{valueOf(t, queued), refused.IsDone()})
			})
		})
	}
}

func TestDiscardOldestDropsTheNewcomerIfNothingIsQueued(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e := openPool(t, poolConfig{Queue: concurrent.NewSynchronousQueue[runnable](), Rejected: concurrent.DiscardOldestPolicy})
		occupy(e, time.Second)
		assert.True(t, occupy(e, 0).IsCancelled())

		bounded := concurrent.NewBoundedThreadPool(1, 1)
		occupy(bounded, time.Second)
		oldest, newcomer := occupy(bounded, 0), newJob(0, answer)
		require.NoError(t, concurrent.DiscardOldestPolicy(newcomer, bounded))
		require.NoError(t, bounded.Close())
		assert.Equal(t, []any{true, 42}, []any{oldest.IsCancelled(), valueOf(t, newcomer.Future)})
	})
}

func TestRejectedMayBlockAndIsNotCalledAfterShutdown(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		queue, calls, start := taskQueue(1), 0, time.Now()
		e := openPool(t, poolConfig{Queue: queue, Rejected: func(r runnable, e *concurrent.Executor) error {
			calls += e.Stats().Queued
			return queue.Put(r)
		}})
		occupy(e, time.Second)
		occupy(e, time.Second)
		last := occupy(e, time.Second)
		assert.Equal(t, time.Second, time.Since(start))
		e.Shutdown()
		assert.Same(t, concurrent.ErrRejected, e.Execute(func() {}))
		require.NoError(t, e.Close())
		assert.Equal(t, []int{42, 1}, []int{valueOf(t, last), calls})
	})
}

func TestQueueSeesTheUsersOwnTasksAndIsTheBlocker(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		queue := concurrent.NewPriorityQueue(func(a, b runnable) int { return a.(*job).rank - b.(*job).rank })
		e := openPool(t, poolConfig{CoreSize: 1, Queue: queue})
		worker := evaluate(t, e, jthread.Current)
		synctest.Wait()
		assert.Same(t, queue, locksupport.Blocker(worker))

		var order []int
		for _, rank := range []int{9, 3, 1, 2} {
			j := newJob(rank, func() (int, error) { order = append(order, rank); return 0, jthread.Sleep(1) })
			require.NoError(t, e.ExecuteRunnable(j))
			if synctest.Wait(); rank == 2 {
				j.Cancel(false)
			}
		}
		assert.Equal(t, 3, e.Stats().Queued, "a cancelled task keeps its place")
		require.NoError(t, e.Close())
		assert.Equal(t, []int{9, 1, 3}, order)
	})
}

type runFunc func()

func (f runFunc) Run() { f() }

func TestShutdownRunsOrReturnsWhatTheUserHasQueued(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for _, now := range []bool{false, true} {
			queue, runs := taskQueue(2), 0
			e, j := openPool(t, poolConfig{CoreSize: 1, Queue: queue}), newJob(0, answer)
			require.True(t, queue.Offer(runFunc(func() { runs++ })) && queue.Offer(j))
			if now {
				tasks := e.ShutdownNow()
				require.Len(t, tasks, 2)
				tasks[0]()
				tasks[1]()
			}
			require.NoError(t, e.Close())
			assert.Equal(t, []any{1, true, now}, []any{runs, j.IsDone(), j.IsCancelled()})
		}
	})
}

func TestPoolOnADelayQueueWaitsForItsTasksUnlessTheyAreTaken(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		queue := concurrent.NewDelayQueue(func(r runnable) time.Time { return start.Add(time.Duration(r.(*job).rank) * time.Minute) })
		e := openPool(t, poolConfig{Queue: queue})
		soon, late := newJob(1, answer), newJob(60, answer)
		require.NoError(t, e.ExecuteRunnable(late))
		require.NoError(t, e.ExecuteRunnable(soon))
		e.Shutdown()
		_, err := soon.Get()
		assert.Equal(t, []any{nil, time.Minute}, []any{err, time.Since(start)})
		synctest.Wait()
		assert.False(t, e.IsTerminated())
		queue.Clear()
		require.NoError(t, e.Close())
		assert.LessOrEqual(t, time.Since(start), time.Minute+time.Second)
	})
}

func TestOfferThatAShutdownOvertakesStillRuns(t *testing.T) {
	for _, now := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			var e *concurrent.Executor
			e = openPool(t, poolConfig{CoreSize: 1, Queue: hookedQueue{taskQueue(1), func() {
				if e.Shutdown(); now {
					e.ShutdownNow()
				}
				time.Sleep(time.Minute)
				assert.Equal(t, []any{false, 1}, []any{e.IsTerminated(), e.Stats().PoolSize})
			}}})
			e.PrestartCoreThreads()
			start := time.Now()
			assert.Equal(t, now, evaluate(t, e, jthread.Interrupted))
			require.NoError(t, e.Close())
			assert.Equal(t, time.Minute, time.Since(start))
		})
	}
}

func TestQueueThatPanicsLeavesThePoolUsable(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		fail := func() {}
		e := openPool(t, poolConfig{Queue: hookedQueue{taskQueue(1), func() { fail() }}, KeepAlive: time.Hour})
		for _, fail = range []func(){func() { panic(io.EOF) }, runtime.Goexit} {
			submitter := jthread.Go(func() { _ = e.Execute(func() { t.Error("it ran") }) }, quietly)
			require.NoError(t, submitter.Join())
			require.Error(t, submitter.Err())
			_, err := accepted(concurrent.Schedule(e, time.Second, answer)).Get()
			require.EqualError(t, err, "task failed: "+submitter.Err().Error())
		}
		fail = func() {}
		v, err := accepted(concurrent.Schedule(e, time.Second, answer)).Get()
		assert.Equal(t, []any{42, nil}, []any{v, err})
	})
}

func TestScheduledTaskIsAdmittedToTheUsersQueueWhenItFallsDue(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e := openPool(t, poolConfig{CoreSize: 1, MaxSize: 2, Queue: taskQueue(1), Rejected: concurrent.DiscardPolicy})
		start := time.Now()
		var futures []*intFuture
		for i := range time.Duration(4) {
			futures = append(futures, accepted(concurrent.Schedule(e, (i+1)*time.Second, sleepFor(time.Hour))))
		}
		blocked := futures[3].WhenComplete(func(int, error) { time.Sleep(time.Hour) })
		last := accepted(concurrent.Schedule(e, time.Minute, answer))
		assert.Equal(t, []int{0, 5}, []int{e.Stats().PoolSize, e.Stats().Queued})
		e.Shutdown()
		<-last.Done()
		assert.Equal(t, []any{time.Minute, 2, 1}, []any{time.Since(start), e.Stats().PoolSize, e.Stats().Queued})
		assert.Equal(t, []error{concurrent.ErrQueueFull, concurrent.ErrQueueFull}, []error{causeOf(t, futures[3]), causeOf(t, last)})
		require.NoError(t, e.Close())
		assert.Equal(t, []any{2*time.Hour + time.Second, true}, []any{time.Since(start), blocked.IsDone()})
	})
}

func TestSettingsSayWhichScheduledTasksOutlastShutdown(t *testing.T) {
	for name, newPool := range everyPool {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				e, runs := newPool(), concurrent.NewSemaphore(0)
				tick := func() error { runs.Release(1); return nil }
				e.SetRunDelayedAfterShutdown(false)
				e.SetRunPeriodicAfterShutdown(true)
				occupy(e, time.Second)
				due, later := accepted(concurrent.Schedule(e, 0, answer)), accepted(concurrent.Schedule(e, time.Second, answer))
				series := accepted(concurrent.ScheduleAtFixedRate(e, time.Minute, time.Minute, tick))
				e.Shutdown()
				assert.True(t, later.IsCancelled())
				time.Sleep(3*time.Minute + 1)
				assert.Equal(t, []any{42, 3, false}, []any{valueOf(t, due), runs.Available(), e.IsTerminated()})
				e.SetRunPeriodicAfterShutdown(false)
				synctest.Wait()
				assert.True(t, series.IsCancelled() && e.IsTerminated())

				e = newPool()
				occupy(e, time.Second)
				series = accepted(concurrent.ScheduleAtFixedRate(e, 0, time.Minute, tick))
				synctest.Wait()
				e.Shutdown()
				assert.True(t, series.IsCancelled(), "it was due, and waiting for a worker")
				require.NoError(t, e.Close())
				assert.Equal(t, 3, runs.Available())
			})
		})
	}
}

// forBothQueues runs test in a bubble with the pool's own queue, and with one of the user's.
func forBothQueues(t *testing.T, test func(*testing.T, concurrent.TaskQueue)) {
	t.Run("own queue", func(t *testing.T) { synctest.Test(t, func(t *testing.T) { test(t, nil) }) })
	t.Run("given queue", func(t *testing.T) { synctest.Test(t, func(t *testing.T) { test(t, taskQueue(8)) }) })
}

func TestFactoryThatFailsStrandsNoTask(t *testing.T) {
	forBothQueues(t, func(t *testing.T, queue concurrent.TaskQueue) {
		var factory atomic.Pointer[concurrent.ThreadFactory]
		use := func(f concurrent.ThreadFactory) { factory.Store(&f) }
		working, refusing := concurrent.NewThreadFactory(quietly), func(func()) *jthread.Thread { return nil }
		var e *concurrent.Executor
		e = openPool(t, poolConfig{CoreSize: 2, Queue: queue, Factory: func(run func()) *jthread.Thread {
			e.Stats()
			return (*factory.Load())(run)
		}})
		refused := newJob(0, mustNotBeCalled(t))

		use(func(func()) *jthread.Thread { panic("boom") })
		assert.PanicsWithValue(t, "boom", func() { _ = e.ExecuteRunnable(refused) })
		use(func(run func()) *jthread.Thread { return jthread.Go(run) })
		testkit.Misuse(t, jthread.ErrIllegalThreadState, func() { _ = e.ExecuteRunnable(refused) }, "not new")
		use(refusing)
		require.ErrorIs(t, e.ExecuteRunnable(refused), concurrent.ErrRejected)
		assert.Equal(t, []any{concurrent.PoolStats{CoreSize: 2, MaxSize: 2}, false}, []any{e.Stats(), refused.IsDone()})

		use(func(func()) *jthread.Thread { return jthread.New(func() {}) })
		assert.True(t, occupy(e, 0).IsCancelled(), "its thread never called run")

		use(working)
		occupy(e, 0)
		for _, retry := range []func(){func() { occupy(e, 0) }, e.Shutdown} {
			use(refusing)
			require.NoError(t, e.Execute(func() { time.Sleep(time.Second); runtime.Goexit() }))
			queued := occupy(e, 0)
			time.Sleep(time.Minute)
			assert.Equal(t, []int{0, 1}, []int{e.Stats().PoolSize, e.Stats().Queued}, "its one worker was not replaced")
			use(working)
			retry()
			synctest.Wait()
			assert.Equal(t, 42, valueOf(t, queued))
		}
	})
}

func TestPoolWithTasksButNoWorkerTerminatesOnlyOnceTheyAreReturned(t *testing.T) {
	forBothQueues(t, func(t *testing.T, queue concurrent.TaskQueue) {
		made := false
		e := openPool(t, poolConfig{Queue: queue, Factory: func(run func()) (thread *jthread.Thread) {
			if !made {
				made, thread = true, jthread.New(run)
			}
			return thread
		}})
		require.NoError(t, e.Execute(func() { time.Sleep(time.Second); runtime.Goexit() }))
		require.NoError(t, e.Execute(func() {}))
		e.Shutdown()
		time.Sleep(time.Minute)
		assert.False(t, e.IsTerminated())
		assert.Len(t, e.ShutdownNow(), 1)
		assert.True(t, e.IsTerminated())
	})
}

func TestHooksSeeEachTaskAndHowItEnded(t *testing.T) {
	forBothQueues(t, func(t *testing.T, queue concurrent.TaskQueue) {
		var (
			mu    sync.Mutex
			begun = map[runnable]*jthread.Thread{}
			ends  []string
			last  runnable
		)
		e := openPool(t, poolConfig{
			CoreSize: 1, Queue: queue, Factory: concurrent.NewThreadFactory(quietly),
			BeforeExecute: func(r runnable) { mu.Lock(); defer mu.Unlock(); begun[r] = jthread.Current() },
			AfterExecute: func(r runnable, err error) {
				mu.Lock()
				defer mu.Unlock()
				assert.Same(t, jthread.Current(), begun[r])
				if last, ends = r, append(ends, "nil"); err != nil {
					ends[len(ends)-1] = err.Error()
				}
			},
		})
		boom := func() (int, error) { panic("boom") }
		exit := func() (int, error) { runtime.Goexit(); return 0, nil }
		for _, task := range []func() (int, error){after(0, 0, io.EOF), boom, exit} {
			require.NoError(t, e.Execute(func() { _, _ = task() }))
			accepted(concurrent.Submit(e, task))
			synctest.Wait()
		}
		concurrent.SupplyAsync(e, after(0, 0, io.EOF))
		occupy(e, time.Hour).Cancel(true)
		own := newJob(0, boom)
		require.NoError(t, e.ExecuteRunnable(own))
		require.NoError(t, e.Close())
		exited := jthread.ErrGoexit.Error()
		assert.Equal(t, []string{"nil", "EOF", "panic: boom", "panic: boom", exited, exited, "EOF", "nil", "nil"}, ends)
		assert.Same(t, own, last)
	})
}

func TestHookThatPanicsEndsItsWorker(t *testing.T) {
	for _, before := range []bool{true, false} {
		forBothQueues(t, func(t *testing.T, queue concurrent.TaskQueue) {
			uncaught, hooks := make(chan error, 2), make(chan string, 4)
			hook := func(name string, fails bool) {
				if hooks <- name; fails && jthread.Current().Name() == "x-1" {
					panic(io.EOF)
				}
			}
			e := openPool(t, poolConfig{
				CoreSize: 1, Queue: queue,
				Factory:       concurrent.NewThreadFactory(jthread.WithName("x"), jthread.WithUncaughtHandler(func(_ *jthread.Thread, err error) { uncaught <- err })),
				BeforeExecute: func(runnable) { hook("before", before) },
				AfterExecute:  func(runnable, error) { hook("after", !before) },
			})
			f := occupy(e, 0)
			require.ErrorIs(t, <-uncaught, io.EOF)
			assert.Equal(t, []any{true, before}, []any{f.IsDone(), f.IsCancelled()})
			assert.Len(t, hooks, map[bool]int{true: 1, false: 2}[before])
			assert.Equal(t, "x-2", evaluate(t, e, jthread.Current).Name())
		})
	}
}

func TestTerminatedRunsOnceBeforeTerminationWithoutAWaiter(t *testing.T) {
	for _, workers := range []int{0, 3} {
		forBothQueues(t, func(t *testing.T, queue concurrent.TaskQueue) {
			calls := make(chan bool, 2)
			var e *concurrent.Executor
			e = openPool(t, poolConfig{CoreSize: workers, Queue: queue, Factory: concurrent.NewThreadFactory(quietly), Terminated: func() {
				testkit.Misuse(t, jthread.ErrIllegalThreadState, func() { e.Close() }, "its own pool")
				e.ShutdownNow()
				calls <- e.IsTerminated() || jthread.Interrupted() || e.Stats().PoolSize > 0
				panic("boom")
			}})
			e.PrestartCoreThreads()
			if workers == 0 {
				assert.PanicsWithValue(t, "boom", func() { e.ShutdownNow() })
			}
			e.ShutdownNow()
			synctest.Wait()
			assert.True(t, e.IsTerminated())
			require.NoError(t, e.Close())
			require.Len(t, calls, 1)
			assert.False(t, <-calls)
			assert.Zero(t, e.PrestartCoreThreads())
		})
	}
}

func TestTerminatedRunsOnAThreadWhenAScheduledTaskWasTheLastThingLeft(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hook := make(chan *jthread.Thread, 1)
		e := openPool(t, poolConfig{
			Queue: taskQueue(1), Factory: func(func()) *jthread.Thread { return nil }, Terminated: func() { hook <- jthread.Current() },
		})
		f := accepted(concurrent.Schedule(e, time.Second, answer))
		require.NoError(t, e.Close())
		require.ErrorIs(t, causeOf(t, f), concurrent.ErrRejected)
		require.NoError(t, (<-hook).Join(), "a panic there would have had a handler")
	})
}

// A fussyJob panics when it is cancelled.
type fussyJob struct {
	runFunc
	pool *concurrent.Executor
}

func (j fussyJob) Cancel(bool) bool { panic(j.pool.Stats().Queued) }

func TestShutdownNowCancelsEveryTaskThoughOneCancelPanics(t *testing.T) {
	forBothQueues(t, func(t *testing.T, queue concurrent.TaskQueue) {
		e := openPool(t, poolConfig{Queue: queue})
		running := occupy(e, time.Hour)
		require.NoError(t, e.ExecuteRunnable(fussyJob{pool: e}))
		queued := occupy(e, 0)
		assert.PanicsWithValue(t, 0, func() { e.ShutdownNow() })
		require.NoError(t, e.Close())
		assert.Equal(t, []any{jthread.ErrInterrupted, true}, []any{causeOf(t, running), queued.IsCancelled()})
	})
}

func TestResizingInterruptsNoTask(t *testing.T) {
	forBothQueues(t, func(t *testing.T, queue concurrent.TaskQueue) {
		e := openPool(t, poolConfig{CoreSize: 1, MaxSize: 8, KeepAlive: time.Hour, Queue: queue})
		size := func(after time.Duration) int { time.Sleep(after); synctest.Wait(); return e.Stats().PoolSize }
		var futures []*intFuture
		for i := range time.Duration(4) {
			futures = append(futures, occupy(e, (i+1)*time.Second))
		}
		e.SetCorePoolSize(6)
		assert.Equal(t, 4, size(0), "one for each task that waited")
		e.SetCorePoolSize(1)
		e.SetMaximumPoolSize(3)
		assert.Equal(t, []int{4, 3, 3}, []int{size(0), size(time.Second), size(time.Minute)})
		e.SetMaximumPoolSize(2)
		e.SetKeepAlive(time.Second)
		assert.Equal(t, []int{2, 1}, []int{size(time.Second - 1), size(1)})
		e.AllowCoreThreadTimeOut(true)
		assert.Equal(t, []int{1, 0}, []int{size(time.Second - 1), size(1)})
		for _, f := range futures {
			assert.Equal(t, 42, valueOf(t, f))
		}
		assert.True(t, evaluate(t, e, func() bool { return true }))
	})
}

func TestBoundedPoolIsFullAtItsMaximumPlusItsBacklog(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e := concurrent.NewBoundedThreadPool(1, 2)
		defer e.Close()
		e.SetMaximumPoolSize(3)
		for _, workers := range []int{1, 1, 1, 2, 3} {
			occupy(e, time.Second)
			assert.Equal(t, workers, e.Stats().PoolSize)
		}
		assert.Same(t, concurrent.ErrQueueFull, e.Execute(func() {}))
		time.Sleep(time.Minute)
		assert.Equal(t, 1, e.Stats().PoolSize)
	})
}

// A lateQueue calls a function between counting its tasks and saying how many.
type lateQueue struct {
	concurrent.TaskQueue
	afterLen func()
}

func (q lateQueue) Len() int { defer q.afterLen(); return q.TaskQueue.Len() }

func TestShutdownRunsATaskAddedWhileTheLastWorkerLeaves(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		queue, answer := taskQueue(1), make(chan struct{})
		e := openPool(t, poolConfig{CoreSize: 2, KeepAlive: time.Second, Queue: lateQueue{queue, func() { <-answer }}})
		e.AllowCoreThreadTimeOut(true)
		require.NoError(t, e.Execute(func() {}))
		time.Sleep(time.Minute)

		task := newJob(0, func() (int, error) { return 1, nil })
		require.True(t, queue.Offer(task))
		e.Shutdown()
		close(answer)
		synctest.Wait()
		assert.True(t, e.IsTerminated())
		assert.True(t, task.IsDone())
	})
}

// A puttingQueue has an Offer that waits for room, which is a common way to slow submitters down.
type puttingQueue struct {
	*concurrent.BlockingQueue[runnable]
}

func (q puttingQueue) Offer(r runnable) bool { return q.Put(r) == nil }

func TestNobodyFillsTheQueueBeforeTheOnlyWorkerHasStarted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var offers, ran atomic.Int32
		e := openPool(t, poolConfig{Queue: hookedQueue{puttingQueue{taskQueue(1)}, func() {
			if offers.Add(1) == 1 {
				time.Sleep(time.Second)
			}
		}}})
		for range 2 {
			go func() { assert.NoError(t, e.Execute(func() { ran.Add(1) })) }()
			synctest.Wait()
		}
		time.Sleep(time.Minute)
		assert.EqualValues(t, 2, ran.Load())
	})
}
