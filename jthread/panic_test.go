package jthread_test

import (
	"errors"
	"runtime"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/monitor"
	"github.com/jthreads/jthreads/status"
)

func explodeWith(value any) { panic(value) }

func TestPanicBecomesTheThreadsError(t *testing.T) {
	failureOf := func(body func()) *jthread.PanicError {
		var handled error
		th := jthread.Go(body, jthread.WithUncaughtHandler(func(_ *jthread.Thread, err error) { handled = err }))
		require.NoError(t, th.Join(), "the joiner did not fail")
		var err *jthread.PanicError
		require.ErrorAs(t, th.Err(), &err)
		assert.Same(t, err, handled)
		return err
	}

	err := failureOf(func() { explodeWith(42) })
	assert.Equal(t, 42, err.Value)
	assert.Contains(t, string(err.Stack), "explodeWith")
	require.ErrorContains(t, err, "42")
	require.NoError(t, errors.Unwrap(err))

	assert.Equal(t, assert.AnError, errors.Unwrap(failureOf(func() { panic(assert.AnError) })))
	assert.IsType(t, new(runtime.PanicNilError), failureOf(func() { explodeWith(nil) }).Value)
	require.ErrorIs(t, failureOf(new(monitor.Monitor).Unlock), monitor.ErrIllegalMonitorState)
}

func TestGoexitIsRecordedAndCallsNoHandler(t *testing.T) {
	th := jthread.Go(runtime.Goexit, jthread.WithUncaughtHandler(func(*jthread.Thread, error) { t.Error("the handler ran") }))
	require.NoError(t, th.Join())
	assert.Equal(t, jthread.ErrGoexit, th.Err())
	assert.Equal(t, status.WordTerminated, th.Status())
}

func TestHandlerRunsOnTheLiveThreadBeforeJoinersWake(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		th := jthread.Go(func() { panic("boom") }, jthread.WithUncaughtHandler(func(th *jthread.Thread, _ error) {
			assert.Same(t, th, jthread.Current())
			assert.Equal(t, status.WordRunnable, th.Status())
			assert.NoError(t, th.Err(), "it is still alive")
			assert.NoError(t, jthread.Sleep(time.Hour))
			assert.False(t, hasClosed(th.Done()))
		}))
		require.NoError(t, th.Join())
		assert.Equal(t, time.Hour, time.Since(start))
	})
}

func TestPanicIsPrintedUnlessADefaultHandlerIsSet(t *testing.T) {
	out, err := testkit.InChild(t, func() {
		fail := func(name string, opts ...jthread.Option) {
			<-jthread.Go(func() { explodeWith(name + " failed") }, append(opts, jthread.WithName(name))...).Done()
		}
		var handled []string
		jthread.SetDefaultUncaughtHandler(func(th *jthread.Thread, _ error) { handled = append(handled, th.Name()) })
		fail("first")
		fail("own", jthread.WithUncaughtHandler(func(*jthread.Thread, error) {}))
		fail("second", jthread.WithUncaughtHandler(nil))
		jthread.SetDefaultUncaughtHandler(nil)
		fail("printed")
		fail("twice", jthread.WithUncaughtHandler(func(*jthread.Thread, error) { panic("so did its handler") }))
		assert.Equal(t, []string{"first", "second"}, handled)
	})
	require.NoError(t, err, out)
	assert.Regexp(t, `(?s)^Exception in thread "printed" panic: printed failed\n.*explodeWith`, out)
	assert.Regexp(t, `Exception in thread "twice" panic: twice failed\n.*so did its handler`, out)
}
