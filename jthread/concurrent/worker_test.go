package concurrent_test

import (
	"io"
	"runtime"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/concurrent"
	"github.com/jthreads/jthreads/locksupport"
	"github.com/jthreads/jthreads/status"
)

func TestWorkersStartOnDemandAndAreNumbered(t *testing.T) {
	group := jthread.NewGroup("workers")
	withPool(t, 2, func(t *testing.T, e *concurrent.Executor) {
		assert.Empty(t, group.Threads())
		assert.Equal(t, "x-1", evaluate(t, e, jthread.Current).Name())
		assert.Len(t, group.Threads(), 1)
		assert.Equal(t, "x-2", evaluate(t, e, jthread.Current).Name())
		evaluate(t, e, jthread.Current)
		assert.Len(t, group.Threads(), 2)
	}, jthread.WithName("x"), jthread.WithGroup(group))

	var names [2]string
	for i := range names {
		withPool(t, 1, func(t *testing.T, e *concurrent.Executor) { names[i] = evaluate(t, e, jthread.Current).Name() })
		assert.Regexp(t, `^pool-[1-9]\d*-thread-1$`, names[i])
	}
	assert.NotEqual(t, names[0], names[1])
}

func TestWorkersTakeOnlyLocalsFromTheirSubmitter(t *testing.T) {
	local := jthread.NewInheritableLocal[string](nil)
	for _, c := range []struct {
		opts     []jthread.Option
		daemon   bool
		priority int
	}{
		{nil, false, jthread.NormPriority},
		{[]jthread.Option{jthread.WithDaemon(true), jthread.WithPriority(2)}, true, 2},
	} {
		withPool(t, 1, func(t *testing.T, e *concurrent.Executor) {
			jthread.Attach(func() {
				local.Set("submitter's")
				assert.Equal(t, "submitter's", evaluate(t, e, local.Get))
			}, jthread.WithDaemon(!c.daemon), jthread.WithPriority(9), jthread.WithGroup(jthread.NewGroup("other")))
			worker := evaluate(t, e, jthread.Current)
			assert.Equal(t, c.daemon, worker.IsDaemon())
			assert.Equal(t, c.priority, worker.Priority())
			assert.Same(t, jthread.Current().Group(), worker.Group())
		}, c.opts...)
	}
}

func TestIdleWorkersParkOnTheExecutorAndOneKeepsTime(t *testing.T) {
	withPool(t, 2, func(t *testing.T, e *concurrent.Executor) {
		a, b := evaluate(t, e, jthread.Current), evaluate(t, e, jthread.Current)
		expect := func(words ...status.Word) {
			t.Helper()
			for range 2 { // An interrupt changes nothing.
				synctest.Wait()
				assert.ElementsMatch(t, words, []status.Word{a.Status(), b.Status()})
				for _, worker := range []*jthread.Thread{a, b} {
					assert.Same(t, e, locksupport.Blocker(worker))
					worker.Interrupt()
				}
			}
		}
		expect(status.WordParked, status.WordParked)
		f := accepted(concurrent.Schedule(e, time.Hour, answer))
		expect(status.WordParked, status.WordParkedTimed)
		f.Cancel(false)
		expect(status.WordParked, status.WordParked)
		synctest.Wait()
		assert.False(t, evaluate(t, e, jthread.Interrupted))
	})
}

func TestFailureUnderExecuteEndsTheWorkerButNotThePool(t *testing.T) {
	for _, c := range []struct {
		fail    func()
		want    error
		handled int
	}{
		{func() { panic(io.EOF) }, io.EOF, 1},
		{runtime.Goexit, jthread.ErrGoexit, 0},
	} {
		synctest.Test(t, func(t *testing.T) {
			handled := make(chan error, 8)
			e := concurrent.NewBoundedThreadPool(1, 1, jthread.WithName("x"),
				jthread.WithUncaughtHandler(func(_ *jthread.Thread, err error) { handled <- err }))
			defer e.Close()
			first := evaluate(t, e, jthread.Current)
			require.NoError(t, e.Execute(c.fail))
			require.NoError(t, first.Join())
			require.ErrorIs(t, first.Err(), c.want)
			assert.Len(t, handled, c.handled)
			assert.Equal(t, "x-2", evaluate(t, e, jthread.Current).Name())

			// The slot is free again, and even a pool that is shut down replaces
			// a worker for the tasks that remain.
			require.NoError(t, e.Execute(func() { time.Sleep(time.Second); c.fail() }))
			last := accepted(concurrent.Submit(e, answer))
			require.NoError(t, e.Close())
			requireOutcome(t, last, nil)
		})
	}
}

func TestPoolSurvivesALocalThatPanicsWhenInherited(t *testing.T) {
	local := jthread.NewInheritableLocal(func(int) int { panic("no heir") })
	withPool(t, 1, func(t *testing.T, e *concurrent.Executor) {
		jthread.Attach(func() {
			local.Set(1)
			assert.PanicsWithValue(t, "no heir", func() { _ = e.Execute(func() { t.Error("it was accepted") }) })
		})
		require.NoError(t, e.Execute(func() { local.Set(1); runtime.Goexit() }))
		assert.Zero(t, evaluate(t, e, local.Get))
	}, jthread.WithUncaughtHandler(func(*jthread.Thread, error) {}))
}

func TestTaskStartsWithTheFlagClear(t *testing.T) {
	withPool(t, 1, func(t *testing.T, e *concurrent.Executor) {
		require.NoError(t, e.Execute(func() { time.Sleep(time.Second); jthread.Current().Interrupt() }))
		assert.False(t, evaluate(t, e, jthread.Interrupted))

		deaf := accepted(concurrent.Submit(e, func() (int, error) { time.Sleep(time.Second); return 0, nil }))
		synctest.Wait()
		require.True(t, deaf.Cancel(true))
		assert.False(t, evaluate(t, e, jthread.Interrupted))
	})
}

func TestCancelNeverInterruptsALaterTask(t *testing.T) {
	e := concurrent.NewFixedThreadPool(1)
	defer e.Close()
	for range 3000 {
		started, cancelled := make(chan struct{}), make(chan struct{})
		f := accepted(concurrent.Submit(e, func() (int, error) {
			close(started)
			runtime.Gosched()
			return 0, nil
		}))
		later := accepted(concurrent.Submit(e, func() (bool, error) {
			<-cancelled
			return jthread.Interrupted(), nil
		}))
		<-started
		f.Cancel(true)
		close(cancelled)
		interrupted, err := later.Get()
		require.NoError(t, err)
		require.False(t, interrupted)
	}
}

func TestUnblockMayUseThePoolAndPanicInsideCancel(t *testing.T) {
	withPool(t, 1, func(t *testing.T, e *concurrent.Executor) {
		var later *concurrent.Future[bool]
		unblocked := make(chan struct{})
		f := accepted(concurrent.Submit(e, func() (int, error) {
			return 0, jthread.Interruptible(func() { <-unblocked }, func() {
				later = accepted(concurrent.Submit(e, func() (bool, error) { return jthread.Interrupted(), nil }))
				close(unblocked)
				panic("boom")
			})
		}))
		synctest.Wait()
		assert.PanicsWithValue(t, "boom", func() { f.Cancel(true) })
		interrupted, err := later.Get()
		require.NoError(t, err)
		assert.False(t, interrupted)
	})
}
