package concurrent_test

import (
	"context"
	"math"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/concurrent"
	"github.com/jthreads/jthreads/locksupport"
	"github.com/jthreads/jthreads/status"
)

// withPool runs test in a bubble with a pool of n workers. A bubble fails unless
// all its goroutines end, so each use also checks that Close leaves none.
func withPool(t *testing.T, n int, test func(*testing.T, *concurrent.Executor), opts ...jthread.Option) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		e := concurrent.NewFixedThreadPool(n, opts...)
		defer e.Close()
		defer e.ShutdownNow()
		test(t, e)
	})
}

// accepted returns the future of a task that must not have been refused.
func accepted[T any](f *concurrent.Future[T], err error) *concurrent.Future[T] {
	if err != nil {
		panic(err)
	}
	return f
}

// evaluate returns the value of task on a worker of e.
func evaluate[T any](t *testing.T, e *concurrent.Executor, task func() T) T {
	t.Helper()
	v, err := accepted(concurrent.Submit(e, func() (T, error) { return task(), nil })).Get()
	require.NoError(t, err)
	return v
}

func answer() (int, error) { return 42, nil }

// sleepFor returns a task that takes d, unless it is interrupted.
func sleepFor(d time.Duration) func() (int, error) {
	return func() (int, error) { return 42, jthread.Sleep(d) }
}

// occupy keeps a worker of e busy for d, unless it is interrupted.
func occupy(e *concurrent.Executor, d time.Duration) *concurrent.Future[int] {
	defer synctest.Wait()
	return accepted(concurrent.Submit(e, sleepFor(d)))
}

// requireOutcome checks that f has ended already, with an error that matches want.
func requireOutcome[T any](t *testing.T, f *concurrent.Future[T], want error) {
	t.Helper()
	_, done, err := f.GetTimeout(0)
	require.True(t, done, "the future is pending")
	require.ErrorIs(t, err, want)
}

func TestPoolRefusesBadArguments(t *testing.T) {
	e := concurrent.NewFixedThreadPool(1)
	defer e.Close()
	f := accepted(concurrent.Submit(e, answer))
	tick := func() error { return nil }
	var noContext context.Context
	for words, call := range map[string]func(){
		"NewFixedThreadPool: n is 0":          func() { concurrent.NewFixedThreadPool(0) },
		"NewBoundedThreadPool: n is -1":       func() { concurrent.NewBoundedThreadPool(-1, 0) },
		"NewBoundedThreadPool: backlog is -1": func() { concurrent.NewBoundedThreadPool(1, -1) },
		"option 1 of 1 is nil":                func() { concurrent.NewFixedThreadPool(1, nil) },
		"Execute: nil task":                   func() { _ = e.Execute(nil) },
		"Submit: nil task":                    func() { _, _ = concurrent.Submit[int](e, nil) },
		"Schedule: nil task":                  func() { _, _ = concurrent.Schedule[int](e, 1, nil) },
		"ScheduleAtFixedRate: nil task":       func() { _, _ = concurrent.ScheduleAtFixedRate(e, 1, 1, nil) },
		"ScheduleWithFixedDelay: nil task":    func() { _, _ = concurrent.ScheduleWithFixedDelay(e, 1, 1, nil) },
		"ScheduleAtFixedRate: the interval":   func() { _, _ = concurrent.ScheduleAtFixedRate(e, 1, 0, tick) },
		"interval between runs is -1ns":       func() { _, _ = concurrent.ScheduleWithFixedDelay(e, 1, -1, tick) },
		"Submit: the Executor is nil":         func() { _, _ = concurrent.Submit(nil, answer) },
		"Execute: the Executor":               func() { _ = new(concurrent.Executor).Execute(func() {}) },
		"GetContext: nil context":             func() { _, _ = f.GetContext(noContext) },
		"AwaitTerminationContext: nil":        func() { _ = e.AwaitTerminationContext(noContext) },
	} {
		t.Run(words, func(t *testing.T) { testkit.Misuse(t, jthread.ErrIllegalArgument, call, words) })
	}
}

func TestPoolRunsTasksInOrderAndNAtATime(t *testing.T) {
	withPool(t, 3, func(t *testing.T, e *concurrent.Executor) {
		for range 2 { // with new workers, and then with idle ones
			start := time.Now()
			var futures []*concurrent.Future[time.Duration]
			for range 10 {
				futures = append(futures, accepted(concurrent.Submit(e, func() (time.Duration, error) {
					return time.Since(start), jthread.Sleep(time.Second)
				})))
			}
			for i, f := range futures {
				began, err := f.Get()
				require.NoError(t, err)
				assert.Equal(t, time.Duration(i/3)*time.Second, began, "task %d", i)
			}
			synctest.Wait()
		}
	})
}

func TestBoundedPoolIsFullAtNPlusBacklog(t *testing.T) {
	for _, size := range []struct{ n, backlog int }{{1, 0}, {3, 0}, {1, 1}, {2, 5}} {
		synctest.Test(t, func(t *testing.T) {
			e := concurrent.NewBoundedThreadPool(size.n, size.backlog)
			defer e.Close()
			for range size.n + size.backlog {
				occupy(e, time.Second)
			}
			f, err := concurrent.Submit(e, answer)
			assert.Nil(t, f)
			require.ErrorIs(t, err, concurrent.ErrQueueFull)
			require.ErrorIs(t, e.Execute(func() { t.Error("a refused task ran") }), concurrent.ErrRejected)

			time.Sleep(time.Second)
			synctest.Wait()
			for range size.n {
				occupy(e, time.Second)
			}
			require.ErrorIs(t, e.Execute(func() {}), concurrent.ErrQueueFull)
			e.Shutdown()
			assert.Same(t, concurrent.ErrRejected, e.Execute(func() {}), "being shut down comes before being full")
		})
	}
}

func TestBoundedPoolHasRoomOnceGetReturns(t *testing.T) {
	e := concurrent.NewBoundedThreadPool(1, 0)
	defer e.Close()
	for i := range 2000 {
		require.Equal(t, i, evaluate(t, e, func() int { return i }))
	}
}

func TestPoolSizesDoNotOverflow(t *testing.T) {
	e := concurrent.NewBoundedThreadPool(math.MaxInt, math.MaxInt)
	defer e.Close()
	assert.True(t, evaluate(t, e, func() bool { return true }))
}

func TestShutdownRunsWhatWasAcceptedAndRefusesMore(t *testing.T) {
	withPool(t, 1, func(t *testing.T, e *concurrent.Executor) {
		start := time.Now()
		running, queued := occupy(e, time.Second), occupy(e, time.Second)
		delayed := accepted(concurrent.Schedule(e, time.Hour, answer))
		e.Shutdown()
		e.Shutdown()

		tick := func() error { return nil }
		_, submit := concurrent.Submit(e, answer)
		_, schedule := concurrent.Schedule(e, 0, answer)
		_, rate := concurrent.ScheduleAtFixedRate(e, 0, 1, tick)
		_, delay := concurrent.ScheduleWithFixedDelay(e, 0, 1, tick)
		for _, err := range []error{e.Execute(func() {}), submit, schedule, rate, delay} {
			assert.Same(t, concurrent.ErrRejected, err)
		}
		require.NoError(t, e.Close())
		assert.Equal(t, time.Hour, time.Since(start))
		for _, f := range []*concurrent.Future[int]{running, queued, delayed} {
			requireOutcome(t, f, nil)
		}
	})
}

func TestShutdownNowReturnsWaitingTasksAsTheyWouldHaveRun(t *testing.T) {
	withPool(t, 1, func(t *testing.T, e *concurrent.Executor) {
		var ran []int
		mustNotRun := func() (int, error) { ran = append(ran, -1); return 0, nil }
		running := occupy(e, time.Hour)
		late := accepted(concurrent.Schedule(e, time.Minute, mustNotRun))
		require.NoError(t, e.Execute(func() { ran = append(ran, 0) }))
		due := accepted(concurrent.Schedule(e, time.Second, mustNotRun))
		time.Sleep(2 * time.Second)
		require.NoError(t, e.Execute(func() { ran = append(ran, 2) }))
		queued := accepted(concurrent.Submit(e, mustNotRun))
		periodic := accepted(concurrent.ScheduleAtFixedRate(e, time.Second, 1, func() error { panic("ran") }))

		tasks := e.ShutdownNow()
		require.Len(t, tasks, 6)
		for _, f := range []*concurrent.Future[int]{late, due, queued} {
			requireOutcome(t, f, concurrent.ErrCancelled)
		}
		requireOutcome(t, periodic, concurrent.ErrCancelled)
		assert.Empty(t, e.ShutdownNow())
		require.NoError(t, e.Close())
		requireOutcome(t, running, jthread.ErrInterrupted)

		for i, task := range tasks {
			ran = nil
			task()
			if i == 0 || i == 2 {
				assert.Equal(t, []int{i}, ran)
			} else {
				assert.Empty(t, ran)
			}
		}
	})
}

func TestShutdownNowInterruptsTheTaskThatStartedAWorker(t *testing.T) {
	for range 100 {
		withPool(t, 1, func(t *testing.T, e *concurrent.Executor) {
			f := accepted(concurrent.Submit(e, sleepFor(time.Hour)))
			require.Empty(t, e.ShutdownNow())
			_, err := f.Get()
			require.ErrorIs(t, err, jthread.ErrInterrupted)
		})
	}
}

func TestShutdownNowReachesEveryWorkerThoughAnUnblockPanics(t *testing.T) {
	withPool(t, 3, func(t *testing.T, e *concurrent.Executor) {
		for range 3 {
			unblocked := make(chan struct{})
			accepted(concurrent.Submit(e, func() (int, error) {
				return 0, jthread.Interruptible(func() { <-unblocked }, func() { close(unblocked); panic("boom") })
			}))
		}
		synctest.Wait()
		assert.PanicsWithValue(t, "boom", func() { e.ShutdownNow() })
		ended, _ := e.AwaitTermination(time.Hour)
		assert.True(t, ended)
	})
}

func TestAwaitTerminationNeedsShutdownAndTheEndOfEveryWorker(t *testing.T) {
	handler := jthread.WithUncaughtHandler(func(*jthread.Thread, error) { time.Sleep(time.Hour) })
	withPool(t, 1, func(t *testing.T, e *concurrent.Executor) {
		await := func(d time.Duration) bool {
			ended, err := e.AwaitTermination(d)
			require.NoError(t, err)
			return ended
		}
		assert.False(t, await(time.Second), "it has no worker, but is not shut down")
		dying := evaluate(t, e, jthread.Current)
		require.NoError(t, e.Execute(func() { panic("boom") }))
		e.Shutdown()
		assert.False(t, await(0))
		assert.False(t, await(time.Hour-1), "a worker is still in its handler")
		assert.True(t, await(math.MaxInt64))
		assert.Equal(t, status.Terminated, dying.GetState())
	}, handler)
}

func TestPoolIsTerminatedExactlyWhenItsWorkerIs(t *testing.T) {
	for i := range 500 {
		e := concurrent.NewFixedThreadPool(1)
		worker := evaluate(t, e, jthread.Current)
		e.Shutdown()
		if i%2 == 0 {
			testkit.AwaitStatus(t, worker, status.WordTerminated)
			ended, _ := e.AwaitTermination(0)
			require.True(t, ended)
		}
		require.NoError(t, e.Close())
		require.Equal(t, status.Terminated, worker.GetState())
	}
}

func TestShutdownOfAnUnusedPoolWakesItsWaiters(t *testing.T) {
	withPool(t, 1, func(t *testing.T, e *concurrent.Executor) {
		wait := func() { assert.NoError(t, e.AwaitTerminationContext(t.Context())) }
		a, b := jthread.Go(wait), jthread.Go(wait)
		synctest.Wait()
		e.Shutdown()
		synctest.Wait()
		assert.False(t, a.IsAlive() || b.IsAlive())
	})
}

// A poolWait is one of the interruptible waits for a pool or its future. It
// reports whether the awaited event came.
type poolWait struct {
	name     string
	word     status.Word
	onFuture bool
	context  bool
	wait     func(context.Context, *concurrent.Executor, *concurrent.Future[int]) (bool, error)
}

var poolWaits = []poolWait{
	{"Get", status.WordParked, true, false,
		func(_ context.Context, _ *concurrent.Executor, f *concurrent.Future[int]) (bool, error) {
			v, err := f.Get()
			return v == 42, err
		}},
	{"GetTimeout", status.WordParkedTimed, true, false,
		func(_ context.Context, _ *concurrent.Executor, f *concurrent.Future[int]) (bool, error) {
			_, done, err := f.GetTimeout(math.MaxInt64)
			return done, err
		}},
	{"GetContext", status.WordParked, true, true,
		func(ctx context.Context, _ *concurrent.Executor, f *concurrent.Future[int]) (bool, error) {
			v, err := f.GetContext(ctx)
			return v == 42, err
		}},
	{"AwaitTermination", status.WordParkedTimed, false, false,
		func(_ context.Context, e *concurrent.Executor, _ *concurrent.Future[int]) (bool, error) {
			return e.AwaitTermination(math.MaxInt64)
		}},
	{"AwaitTerminationContext", status.WordParked, false, true,
		func(ctx context.Context, e *concurrent.Executor, _ *concurrent.Future[int]) (bool, error) {
			err := e.AwaitTerminationContext(ctx)
			return err == nil, err
		}},
}

func TestPoolWaitsEndForTheRightCause(t *testing.T) {
	causes := []struct {
		name                      string
		onEntry, finished         bool
		interrupt, cancel, flagOn bool
		want                      error
	}{
		{name: "event"},
		{name: "interrupt", interrupt: true, want: jthread.ErrInterrupted},
		{name: "context", cancel: true, want: context.Canceled},
		{name: "flag on entry", onEntry: true, interrupt: true, want: jthread.ErrInterrupted},
		{name: "context on entry", onEntry: true, cancel: true, want: context.Canceled},
		{name: "both on entry", onEntry: true, interrupt: true, cancel: true, want: jthread.ErrInterrupted},
		{name: "both once finished", onEntry: true, finished: true, interrupt: true, cancel: true, flagOn: true},
	}
	for _, w := range poolWaits {
		for _, c := range causes {
			if c.cancel && !c.interrupt && !w.context {
				continue
			}
			t.Run(w.name+"/"+c.name, func(t *testing.T) {
				withPool(t, 1, func(t *testing.T, e *concurrent.Executor) {
					ctx, cancel := context.WithCancel(t.Context())
					defer cancel()
					f := occupy(e, time.Hour)
					e.Shutdown()
					if c.finished {
						require.NoError(t, e.Close())
					}
					waiter := jthread.New(func() {
						came, err := w.wait(ctx, e, f)
						assert.Equal(t, c.want, err, "the caller's own error is bare")
						assert.Equal(t, c.want == nil, came)
						assert.Equal(t, c.flagOn, jthread.Interrupted())
					})
					if !c.onEntry {
						waiter.Start()
						synctest.Wait()
						assert.Equal(t, w.word, waiter.Status())
						assert.Same(t, map[bool]any{true: f, false: e}[w.onFuture], locksupport.Blocker(waiter))
					}
					behind := jthread.Go(func() {
						came, _ := w.wait(t.Context(), e, f)
						assert.True(t, came, "the next waiter was stranded")
					})
					synctest.Wait()
					if c.interrupt {
						waiter.Interrupt()
					}
					if c.cancel {
						cancel()
					}
					if c.onEntry {
						waiter.Start()
					}
					require.NoError(t, waiter.Join())
					require.NoError(t, behind.Join())
				})
			})
		}
	}
}

func TestPoolWaitsWithNoTimeStillReportTheFlag(t *testing.T) {
	withPool(t, 1, func(t *testing.T, e *concurrent.Executor) {
		f := occupy(e, time.Hour)
		jthread.Current().Interrupt()
		_, _, err := f.GetTimeout(0)
		assert.Same(t, jthread.ErrInterrupted, err)
		jthread.Current().Interrupt()
		_, err = e.AwaitTermination(-1)
		assert.Same(t, jthread.ErrInterrupted, err)
		assert.False(t, jthread.Interrupted())
	})
}

func TestInterruptedCloseStopsTheTasksAndKeepsWaiting(t *testing.T) {
	withPool(t, 1, func(t *testing.T, e *concurrent.Executor) {
		stubborn := accepted(concurrent.Submit(e, func() (int, error) {
			defer time.Sleep(time.Minute)
			return 0, jthread.Sleep(time.Hour)
		}))
		queued := accepted(concurrent.Submit(e, answer))
		closer := jthread.Go(func() {
			err := e.Close()
			assert.True(t, jthread.Interrupted())
			assert.NoError(t, err)
		})
		for range 3 {
			synctest.Wait()
			assert.Equal(t, status.WordParked, closer.Status())
			assert.Same(t, e, locksupport.Blocker(closer))
			closer.Interrupt()
		}
		require.NoError(t, closer.Join())
		requireOutcome(t, stubborn, jthread.ErrInterrupted)
		requireOutcome(t, queued, concurrent.ErrCancelled)
	})
}

func TestCloseFromItsOwnWorkerPanicsAndShutsNothingDown(t *testing.T) {
	withPool(t, 1, func(t *testing.T, e *concurrent.Executor) {
		for _, closeIt := range []func(){
			func() { e.Close() },
			func() { jthread.Attach(func() { e.Close() }, jthread.WithName("own-job")) },
		} {
			_, err := accepted(concurrent.Submit(e, func() (int, error) { closeIt(); return 0, nil })).Get()
			require.ErrorIs(t, err, jthread.ErrIllegalThreadState)
			require.ErrorContains(t, err, `thread "own-`)
		}
		other := concurrent.NewFixedThreadPool(1)
		require.NoError(t, evaluate(t, e, other.Close))
	}, jthread.WithName("own"))
}
