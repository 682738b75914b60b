package concurrent_test

import (
	"context"
	"regexp"
	"runtime/pprof"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/concurrent"
	"github.com/jthreads/jthreads/locksupport"
)

func awaitContext(ctx context.Context) (any, error) {
	<-ctx.Done()
	return ctx.Value("key"), nil
}

func TestSubmitContextEndsTheTasksContext(t *testing.T) {
	type future = *concurrent.Future[any]
	for name, end := range map[string]func(*concurrent.Executor, future, context.CancelFunc){
		"its parent":  func(_ *concurrent.Executor, _ future, cancel context.CancelFunc) { cancel() },
		"ShutdownNow": func(e *concurrent.Executor, _ future, _ context.CancelFunc) { e.ShutdownNow() },
		"Cancel":      func(_ *concurrent.Executor, f future, _ context.CancelFunc) { f.Cancel(true) },
	} {
		t.Run(name, func(t *testing.T) {
			withPool(t, 1, func(t *testing.T, e *concurrent.Executor) {
				ctx, cancel := context.WithCancel(context.WithValue(t.Context(), "key", 7)) //nolint:revive,staticcheck // Nothing else sees it.
				defer cancel()
				f := accepted(concurrent.SubmitContext(ctx, e, awaitContext))
				synctest.Wait()
				end(e, f, cancel)
				require.NoError(t, e.Close())
				if name != "Cancel" {
					assert.Equal(t, 7, valueOf(t, f), "a started task's outcome stands")
				}
			})
		})
	}
}

func TestSubmitContextCancelsATaskThatHasNotStarted(t *testing.T) {
	withPool(t, 1, func(t *testing.T, e *concurrent.Executor) {
		ctx, cancel := context.WithCancel(t.Context())
		running := accepted(concurrent.SubmitContext(t.Context(), e, awaitContext))
		queued := accepted(concurrent.SubmitContext(ctx, e, awaitContext))
		synctest.Wait()
		running.Cancel(false)
		cancel()
		synctest.Wait()
		assert.True(t, queued.IsCancelled())
		assert.Equal(t, []int{1, 0}, []int{e.Stats().ActiveCount, e.Stats().Queued}, "Cancel(false) ends no context")
		f, err := concurrent.SubmitContext(ctx, e, awaitContext)
		assert.Nil(t, f)
		assert.Same(t, context.Canceled, err)
	})
}

// ownTenant returns the profiler label "tenant" of the goroutine that calls it.
func ownTenant() string {
	var profile strings.Builder
	_ = pprof.Lookup("goroutine").WriteTo(&profile, 1)
	for record := range strings.SplitSeq(profile.String(), "\n\n") {
		if label := regexp.MustCompile(`"tenant":"(\w+)"`).FindStringSubmatch(record); label != nil && strings.Contains(record, "ownTenant") {
			return label[1]
		}
	}
	return ""
}

func TestWorkerHasOnlyTheLabelsOfItsTasksContext(t *testing.T) {
	e := concurrent.NewFixedThreadPool(1)
	defer e.Close()
	pprof.Do(t.Context(), pprof.Labels("tenant", "a"), func(ctx context.Context) {
		assert.Empty(t, evaluate(t, e, ownTenant), "it was started by this submitter")
		tenant, err := accepted(concurrent.SubmitContext(ctx, e, func(context.Context) (string, error) { return ownTenant(), nil })).Get()
		assert.Equal(t, []any{"a", nil}, []any{tenant, err})
		assert.Empty(t, evaluate(t, e, ownTenant))

		require.NoError(t, e.Execute(func() { pprof.Do(ctx, pprof.Labels(), func(context.Context) {}) }))
		assert.Empty(t, evaluate(t, e, ownTenant), "pprof.Do leaves the labels of its context")
	})
}

// everyPool holds a way to make each kind of pool, with one worker.
var everyPool = map[string]func(...jthread.Option) *concurrent.Executor{
	"fixed": func(opts ...jthread.Option) *concurrent.Executor { return concurrent.NewFixedThreadPool(1, opts...) },
	"on a queue": func(opts ...jthread.Option) *concurrent.Executor {
		return concurrent.NewThreadPool(concurrent.PoolConfig{CoreSize: 1, Queue: taskQueue(8), Factory: concurrent.NewThreadFactory(opts...)})
	},
}

func TestEveryTaskIsInterruptedOnceThePoolsContextHasEnded(t *testing.T) {
	for name, newPool := range everyPool {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				ctx, cancel := context.WithCancel(t.Context())
				e, start := newPool(jthread.WithInterruptOn(ctx)), time.Now()
				attached := accepted(concurrent.Submit(e, func() (_ int, err error) {
					jthread.Attach(func() { err = jthread.Sleep(time.Hour) })
					return 0, err
				}))
				futures := []*intFuture{attached, occupy(e, time.Hour)}
				cancel()
				synctest.Wait()
				futures = append(futures, occupy(e, time.Hour), accepted(concurrent.Schedule(e, 0, sleepFor(time.Hour))))
				require.NoError(t, e.Close())
				for _, f := range futures {
					assert.Same(t, jthread.ErrInterrupted, causeOf(t, f))
				}
				assert.Zero(t, time.Since(start))
			})
		})
	}
}

func TestNoPermitReachesTheNextTaskButLocalsDo(t *testing.T) {
	for name, newPool := range everyPool {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				e := newPool()
				defer e.Close()
				var local jthread.Local[int]
				parkedFor := func() time.Duration {
					start := time.Now()
					locksupport.ParkNanos(nil, time.Minute)
					return time.Since(start)
				}
				occupy(e, time.Hour).Cancel(true)
				assert.Equal(t, time.Minute, evaluate(t, e, parkedFor))
				require.NoError(t, e.Execute(func() { local.Set(7); locksupport.Unpark(jthread.Current()) }))
				assert.Equal(t, time.Minute, evaluate(t, e, parkedFor))
				assert.Equal(t, 7, evaluate(t, e, local.Get))
			})
		})
	}
}

func TestInterruptsOfAPoolReachATaskInsideAttach(t *testing.T) {
	for name, stop := range map[string]func(*concurrent.Executor, *intFuture){
		"Cancel":      func(_ *concurrent.Executor, f *intFuture) { f.Cancel(true) },
		"ShutdownNow": func(e *concurrent.Executor, _ *intFuture) { e.ShutdownNow() },
	} {
		for when, wait := range map[string]time.Duration{"inside": 2 * time.Second, "before": 0} {
			t.Run(name+" "+when, func(t *testing.T) {
				withPool(t, 1, func(t *testing.T, e *concurrent.Executor) {
					var slept error
					f := accepted(concurrent.Submit(e, func() (int, error) {
						time.Sleep(time.Second)
						jthread.Attach(func() { jthread.Attach(func() { slept = jthread.Sleep(time.Hour) }) })
						return 0, nil
					}))
					synctest.Wait()
					time.Sleep(wait)
					stop(e, f)
					require.NoError(t, e.Close())
					assert.Same(t, jthread.ErrInterrupted, slept)
				})
			})
		}
	}
	withPool(t, 1, func(t *testing.T, e *concurrent.Executor) {
		occupy(e, time.Hour).Cancel(true)
		require.NoError(t, e.Execute(func() {
			jthread.Current().Interrupt()
			jthread.Attach(func() { assert.False(t, jthread.Interrupted(), "a plain interrupt is for the worker alone") })
		}))
		require.NoError(t, e.Close())
	})
}

func TestAskingAboutShutdownKeepsTheFlag(t *testing.T) {
	withPool(t, 1, func(t *testing.T, e *concurrent.Executor) {
		occupy(e, time.Second)
		jthread.Current().Interrupt()
		assert.False(t, e.IsShutdown() || e.IsTerminated())
		e.Shutdown()
		assert.True(t, e.IsShutdown() && !e.IsTerminated())
		time.Sleep(time.Minute)
		assert.True(t, e.IsTerminated() && jthread.Interrupted())
	})
}
