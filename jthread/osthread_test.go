package jthread_test

import (
	"runtime"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/status"
)

func TestNativeIDIsZeroWithoutAnOSThread(t *testing.T) {
	assert.Zero(t, jthread.New(nil, jthread.WithOSThread()).NativeID(), "before Start")
	check := func() { assert.Zero(t, jthread.Current().NativeID()) }
	runOnNewThread(t, check)
	runOnPlainGoroutine(check)
	jthread.Attach(check)
}

func TestOSThreadWaitsAndEndsLikeAnyOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		th := jthread.Go(func() {
			require.NoError(t, jthread.Sleep(time.Hour))
			require.ErrorIs(t, jthread.Sleep(time.Hour), jthread.ErrInterrupted)
			runtime.Goexit()
		}, jthread.WithOSThread())
		time.Sleep(90 * time.Minute)
		assert.Equal(t, status.WordSleeping, th.Status())
		testkit.Misuse(t, jthread.ErrIllegalThreadState, th.Start)
		th.Interrupt()
		require.NoError(t, th.Join())
		assert.ErrorIs(t, th.Err(), jthread.ErrGoexit)
	})
}

func TestOSThreadHasTheRaceEdgesOfStartAndJoin(t *testing.T) {
	shared := 1
	require.NoError(t, jthread.Go(func() { shared++ }, jthread.WithOSThread()).Join())
	assert.Equal(t, 2, shared)
}

func TestOSThreadHidesNoRace(t *testing.T) {
	raceSurvives(t, func() { jthread.Current().SetName("renamed") }, jthread.WithOSThread())
}
