package concurrent_test

import (
	"io"
	"runtime"
	"testing"
	"testing/synctest"
	"time"
	"weak"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/concurrent"
	"github.com/jthreads/jthreads/locksupport"
	"github.com/jthreads/jthreads/status"
)

// withIdleWorker is withPool for a pool of one idle worker.
func withIdleWorker(t *testing.T, test func(*testing.T, *concurrent.Executor, *jthread.Thread)) {
	t.Helper()
	withPool(t, 1, func(t *testing.T, e *concurrent.Executor) {
		worker := evaluate(t, e, jthread.Current)
		synctest.Wait()
		test(t, e, worker)
	}, jthread.WithUncaughtHandler(func(*jthread.Thread, error) {}))
}

func TestIdleWorkerIsParkedOnThePoolAgainAfterATask(t *testing.T) {
	withIdleWorker(t, func(t *testing.T, e *concurrent.Executor, worker *jthread.Thread) {
		assert.Equal(t, status.WordRunnable, evaluate(t, e, worker.Status))
		synctest.Wait()
		assert.Equal(t, status.WordParked, worker.Status())
		assert.Same(t, e, locksupport.Blocker(worker))
	})
}

func TestIdleWorkerThatFailsIsReplaced(t *testing.T) {
	for name, fail := range map[string]func(){"panic": func() { panic(io.EOF) }, "Goexit": runtime.Goexit} {
		t.Run(name+" with a task behind it", func(t *testing.T) {
			withIdleWorker(t, func(t *testing.T, e *concurrent.Executor, worker *jthread.Thread) {
				require.NoError(t, e.Execute(func() { time.Sleep(time.Second); fail() }))
				assert.NotSame(t, worker, evaluate(t, e, jthread.Current))
			})
		})
		t.Run(name+" in an idle pool", func(t *testing.T) {
			withIdleWorker(t, func(t *testing.T, e *concurrent.Executor, worker *jthread.Thread) {
				require.NoError(t, e.Execute(fail))
				require.NoError(t, worker.Join())
				synctest.Wait()
				assert.NotSame(t, worker, evaluate(t, e, jthread.Current))
			})
		})
	}
}

func TestGoexitOnAnIdleWorkerFailsTheFuture(t *testing.T) {
	withIdleWorker(t, func(t *testing.T, e *concurrent.Executor, _ *jthread.Thread) {
		_, err := accepted(concurrent.Submit(e, func() (int, error) { runtime.Goexit(); return 0, nil })).Get()
		assert.ErrorIs(t, err, jthread.ErrGoexit)
	})
}

func TestNeitherPoolNorFutureKeepsAnEndedWorker(t *testing.T) {
	e, _ := warmPool(t, 1)
	var worker weak.Pointer[jthread.Thread]
	f := accepted(concurrent.Submit(e, func() (int, error) { worker = weak.Make(jthread.Current()); return answer() }))
	require.NoError(t, e.Close())
	testkit.Collected(t, "the worker", func() bool { return worker.Value() == nil })
	runtime.KeepAlive(e)
	requireOutcome(t, f, nil)
}

func TestTerminationWaitsForATaskGivenToAnIdleWorker(t *testing.T) {
	withIdleWorker(t, func(t *testing.T, e *concurrent.Executor, _ *jthread.Thread) {
		f := accepted(concurrent.Submit(e, sleepFor(time.Hour)))
		e.Shutdown()
		require.ErrorIs(t, e.Execute(func() {}), concurrent.ErrRejected)
		ended, err := e.AwaitTermination(time.Minute)
		require.NoError(t, err)
		require.False(t, ended)

		assert.Empty(t, e.ShutdownNow())
		require.NoError(t, e.Close())
		requireOutcome(t, f, jthread.ErrInterrupted)
	})
}
