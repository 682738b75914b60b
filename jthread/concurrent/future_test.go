package concurrent_test

import (
	"io"
	"runtime"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/concurrent"
)

func isDone[T any](f *concurrent.Future[T]) bool {
	select {
	case <-f.Done():
		return true
	default:
		return false
	}
}

func TestFailureGoesToTheFutureAlone(t *testing.T) {
	for _, c := range []struct {
		name     string
		task     func() (int, error)
		value    int
		want     error
		panicked bool
	}{
		{"error", func() (int, error) { return 7, io.EOF }, 7, io.EOF, false},
		{"the task's own interrupt", func() (int, error) { return 0, jthread.ErrInterrupted }, 0, jthread.ErrInterrupted, false},
		{"another's cancellation", func() (int, error) { return 0, concurrent.ErrCancelled }, 0, concurrent.ErrCancelled, false},
		{"panic", func() (int, error) { panic(io.EOF) }, 0, io.EOF, true},
		{"Goexit", func() (int, error) { runtime.Goexit(); return 7, nil }, 0, jthread.ErrGoexit, false},
		{"panic in Goexit", func() (int, error) { defer panic(io.EOF); runtime.Goexit(); return 7, nil }, 0, io.EOF, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			handler := jthread.WithUncaughtHandler(func(_ *jthread.Thread, err error) { t.Errorf("uncaught: %v", err) })
			withPool(t, 1, func(t *testing.T, e *concurrent.Executor) {
				f := accepted(concurrent.Submit(e, c.task))
				v, err := f.Get()
				assert.Equal(t, c.value, v)
				var failure *concurrent.ExecutionError
				require.ErrorAs(t, err, &failure)
				require.ErrorIs(t, err, c.want)
				require.ErrorContains(t, err, c.want.Error())
				if c.panicked {
					var p *jthread.PanicError
					require.ErrorAs(t, failure.Err, &p)
					assert.Contains(t, string(p.Stack), "future_test.go")
				} else {
					assert.Same(t, c.want, failure.Err)
				}
				assert.False(t, f.Cancel(true))
				requireOutcome(t, f, failure)
				assert.True(t, evaluate(t, e, func() bool { return true }), "the pool has shrunk")
			}, handler)
		})
	}
}

func TestPanicWithAFutureKeepsItsWorker(t *testing.T) {
	withPool(t, 1, func(t *testing.T, e *concurrent.Executor) {
		worker := evaluate(t, e, jthread.Current)
		accepted(concurrent.Submit(e, func() (int, error) { panic("boom") }))
		assert.Same(t, worker, evaluate(t, e, jthread.Current))
	})
}

func TestGetTimeoutIsFalseAndNoErrorUntilTheOutcome(t *testing.T) {
	withPool(t, 1, func(t *testing.T, e *concurrent.Executor) {
		start, f := time.Now(), occupy(e, time.Hour)
		for _, d := range []time.Duration{-1, 0, time.Minute} {
			v, done, err := f.GetTimeout(d)
			assert.Equal(t, []any{0, false, nil}, []any{v, done, err})
			assert.Equal(t, max(d, 0), time.Since(start))
		}
		v, done, err := f.GetTimeout(time.Hour)
		assert.Equal(t, []any{42, true, nil}, []any{v, done, err})
		assert.Equal(t, time.Hour, time.Since(start))
	})
}

func TestDoneIsClosedAtTheOutcome(t *testing.T) {
	withPool(t, 3, func(t *testing.T, e *concurrent.Executor) {
		early, late, cancelled := occupy(e, time.Second), occupy(e, time.Second), occupy(e, time.Hour)
		done := early.Done()
		assert.False(t, isDone(early) || isDone(cancelled))
		cancelled.Cancel(false)
		assert.True(t, isDone(cancelled))
		<-done
		requireOutcome(t, early, nil)
		assert.Equal(t, done, early.Done())
		_, err := late.Get()
		require.NoError(t, err)
		assert.True(t, isDone(late))
	})
}

func TestCancelOfARunningTaskDoesNotWaitForIt(t *testing.T) {
	for _, interrupt := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			e := concurrent.NewBoundedThreadPool(1, 0)
			start, interrupted := time.Now(), false
			f := accepted(concurrent.Submit(e, func() (int, error) {
				time.Sleep(time.Hour)
				interrupted = jthread.Interrupted()
				return 42, io.EOF
			}))
			get := func() {
				v, err := f.Get()
				assert.Zero(t, v)
				assert.Same(t, concurrent.ErrCancelled, err)
			}
			getter := jthread.Go(get)
			synctest.Wait()
			assert.True(t, f.Cancel(interrupt))
			assert.False(t, f.Cancel(true))
			require.NoError(t, getter.Join())
			assert.Zero(t, time.Since(start))
			require.ErrorIs(t, e.Execute(func() {}), concurrent.ErrQueueFull, "it is still unfinished")

			require.NoError(t, e.Close())
			assert.Equal(t, interrupt, interrupted)
			get()
		})
	}
}

func TestTaskCanCancelItself(t *testing.T) {
	withPool(t, 1, func(t *testing.T, e *concurrent.Executor) {
		self := make(chan *concurrent.Future[int], 1)
		f := accepted(concurrent.Submit(e, func() (int, error) {
			assert.True(t, (<-self).Cancel(true))
			assert.True(t, jthread.Current().IsInterrupted())
			return 42, nil
		}))
		self <- f
		assert.False(t, evaluate(t, e, jthread.Interrupted))
		requireOutcome(t, f, concurrent.ErrCancelled)
	})
}

func TestCancelledTaskLeavesTheQueueAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e := concurrent.NewBoundedThreadPool(1, 1)
		start, running := time.Now(), occupy(e, time.Second)
		mustNotRun := func() (int, error) { t.Error("a cancelled task ran"); return 0, nil }
		for range 3 {
			assert.True(t, accepted(concurrent.Submit(e, mustNotRun)).Cancel(true))
		}
		delayed := accepted(concurrent.Schedule(e, time.Hour, mustNotRun))
		e.Shutdown()
		time.Sleep(time.Minute)
		assert.True(t, delayed.Cancel(true))
		require.NoError(t, e.Close())
		assert.Equal(t, time.Minute, time.Since(start))
		requireOutcome(t, running, nil)
	})
}

func TestZeroFutureIsRefused(t *testing.T) {
	var f concurrent.Future[int]
	for _, call := range []func(){func() { _, _ = f.Get() }, func() { f.Cancel(true) }, func() { f.Done() }} {
		testkit.Misuse(t, jthread.ErrIllegalArgument, call, "not made by Submit")
	}
}
