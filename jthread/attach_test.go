package jthread_test

import (
	"runtime"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/goid"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/monitor"
	"github.com/jthreads/jthreads/status"
)

func TestAttachIsAFreshThreadAndThenThePreviousOneReturns(t *testing.T) {
	check := func(t *testing.T) {
		var (
			m     monitor.Monitor
			local jthread.Local[string]
			inner *jthread.Thread
		)
		outer, goroutine := jthread.Current(), goid.Slow()
		outer.Interrupt()
		local.Set("outer")
		m.Lock()
		jthread.Attach(func() {
			inner = jthread.Current()
			assert.Equal(t, goroutine, goid.Slow())
			assert.Equal(t, "job", inner.Name())
			assert.Equal(t, status.WordRunnable, inner.Status())
			assert.False(t, jthread.Interrupted())
			assert.Equal(t, time.Second, timeParked())
			assert.Empty(t, local.Get())
			assert.False(t, m.HoldsLock())
			local.Set("inner")
		}, jthread.WithName("job"))

		assert.Equal(t, status.WordTerminated, inner.Status())
		assert.Same(t, outer, jthread.Current())
		assert.True(t, jthread.Interrupted())
		assert.Zero(t, timeParked())
		assert.Equal(t, "outer", local.Get())
		m.Unlock()
	}
	synctest.Test(t, func(t *testing.T) {
		check(t)
		jthread.Attach(func() { check(t) })
		joinAll(t, jthread.Go(func() { check(t) }))
	})
}

func TestAttachedThreadLeavesNothingToItsGoroutine(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var (
			m     monitor.Monitor
			inner *jthread.Thread
		)
		jthread.Attach(func() {
			inner = jthread.Current()
			inner.Interrupt()
			m.Lock()
		})
		inner.Interrupt() // A late one is for the job, not for the next.
		clean := func() {
			assert.False(t, jthread.Interrupted())
			assert.Equal(t, time.Second, timeParked())
			assert.False(t, m.HoldsLock())
		}
		jthread.Attach(clean)
		clean()
	})
}

func TestInterruptOfThePreviousIdentityWaitsForItsReturn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		time.AfterFunc(time.Second, jthread.Current().Interrupt)
		jthread.Attach(func() { assert.NoError(t, jthread.Sleep(time.Hour)) })
		assert.True(t, jthread.Interrupted())
	})
}

func TestAttachedThreadCanBeInterruptedAndJoined(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		threads := make(chan *jthread.Thread)
		go jthread.Attach(func() {
			threads <- jthread.Current()
			assert.ErrorIs(t, jthread.Sleep(time.Hour), jthread.ErrInterrupted)
		})
		th := <-threads
		synctest.Wait()
		assert.Equal(t, status.WordSleeping, th.Status())
		done := th.Done()
		time.AfterFunc(time.Second, th.Interrupt)
		joinAll(t, th)
		assert.True(t, hasClosed(done))
	})
}

func TestPanicInAttachEndsItsThreadAndReachesTheCaller(t *testing.T) {
	outer := jthread.Current()
	var inner *jthread.Thread
	assert.PanicsWithValue(t, assert.AnError, func() {
		jthread.Attach(func() {
			inner = jthread.Current()
			panic(assert.AnError)
		}, jthread.WithUncaughtHandler(func(*jthread.Thread, error) { t.Error("the handler ran") }))
	})
	assert.Same(t, outer, jthread.Current())
	assert.Equal(t, status.WordTerminated, inner.Status())
	require.ErrorIs(t, inner.Err(), assert.AnError)
}

func TestGoexitInAttachEndsBothThreads(t *testing.T) {
	var inner, unwinding *jthread.Thread
	outer := jthread.Go(func() {
		defer func() { unwinding = jthread.Current() }()
		jthread.Attach(func() {
			inner = jthread.Current()
			runtime.Goexit()
		})
	})
	require.NoError(t, outer.Join())
	assert.Same(t, outer, unwinding)
	assert.Equal(t, jthread.ErrGoexit, inner.Err())
	assert.Equal(t, jthread.ErrGoexit, outer.Err())
}
