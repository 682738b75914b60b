package jthread_test

import (
	"context"
	"math"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/monitor"
)

func TestSleepLastsExactlyItsTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		time.AfterFunc(time.Second, jthread.Current().Interrupt)
		require.ErrorIs(t, jthread.Sleep(time.Minute), jthread.ErrInterrupted) // leaves a timer behind
		for _, d := range []time.Duration{time.Hour, 1, 0, -1, math.MinInt64, time.Second} {
			start := time.Now()
			require.NoError(t, jthread.Sleep(d))
			require.NoError(t, jthread.SleepContext(t.Context(), d))
			assert.Equal(t, 2*max(d, 0), time.Since(start))
		}
	})
}

func TestOnlyANegativeSleepIgnoresTheFlag(t *testing.T) {
	for name, sleep := range map[string]func(time.Duration) error{
		"Sleep":        jthread.Sleep,
		"SleepContext": func(d time.Duration) error { return jthread.SleepContext(t.Context(), d) },
	} {
		jthread.Attach(func() {
			jthread.Current().Interrupt()
			require.NoError(t, sleep(-1), name)
			jthread.Yield()
			assert.True(t, jthread.Current().IsInterrupted(), name)
			require.ErrorIs(t, sleep(0), jthread.ErrInterrupted, name)
			assert.False(t, jthread.Interrupted(), name)
		})
	}
}

func TestDoneContextWinsOverASleepWithNoTime(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, d := range []time.Duration{-1, 0, 1} {
		assert.Equal(t, context.Canceled, jthread.SleepContext(ctx, d))
	}
}

func TestSleepKeepsItsMonitors(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var m monitor.Monitor
		th := jthread.Go(func() { m.Synchronized(func() { assert.NoError(t, jthread.Sleep(time.Hour)) }) })
		synctest.Wait()
		assert.False(t, m.TryLock())
		joinAll(t, th)
	})
}
