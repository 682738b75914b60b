package jthread_test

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
	"github.com/jthreads/jthreads/status"
)

func hasClosed(done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	default:
		return false
	}
}

func TestEndWakesEveryJoinerThatHasNotGivenUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		target := jthread.Go(func() { time.Sleep(time.Hour) })
		minute, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		var joiners []*jthread.Thread
		for _, tc := range []struct {
			join  func() (bool, error)
			ended bool
			err   error
		}{
			{func() (bool, error) { return true, target.Join() }, true, nil},
			{func() (bool, error) { return target.JoinTimeout(time.Minute) }, false, nil},
			{func() (bool, error) { return target.JoinTimeout(math.MaxInt64) }, true, nil},
			{func() (bool, error) { return false, target.JoinContext(minute) }, false, context.DeadlineExceeded},
			{func() (bool, error) { return true, target.JoinContext(t.Context()) }, true, nil},
			{func() (bool, error) { <-target.Done(); return true, nil }, true, nil},
		} {
			joiners = append(joiners, jthread.Go(func() {
				ended, err := tc.join()
				assert.Equal(t, tc.ended, ended)
				assert.Equal(t, tc.err, err)
				assert.Equal(t, tc.ended, target.Status() == status.WordTerminated)
				assert.Equal(t, map[bool]time.Duration{false: time.Minute, true: time.Hour}[tc.ended], time.Since(start))
			}))
		}
		joinAll(t, joiners...)
	})
}

func TestJoinThatNeedNotWaitKeepsTheFlag(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		unstarted, ended := jthread.New(nil), jthread.Go(nil)
		joinAll(t, ended)
		running, release := startHeld(t)
		defer release()
		cancelled, cancel := context.WithCancel(t.Context())
		cancel()

		jthread.Current().Interrupt()
		for _, th := range []*jthread.Thread{unstarted, ended} {
			require.NoError(t, th.Join())
			require.NoError(t, th.JoinContext(cancelled))
		}
		for _, tc := range []struct {
			th *jthread.Thread
			d  time.Duration
		}{{ended, time.Hour}, {ended, 0}, {running, 0}, {running, math.MinInt64}} {
			got, err := tc.th.JoinTimeout(tc.d)
			require.NoError(t, err)
			assert.Equal(t, tc.th == ended, got)
		}
		assert.True(t, jthread.Interrupted())
	})
}

func TestJoinTimeoutOnANewThreadPanics(t *testing.T) {
	th := jthread.New(nil, jthread.WithName("idle"))
	for _, d := range []time.Duration{-1, 0, time.Hour} {
		jthread.Attach(func() {
			testkit.Misuse(t, jthread.ErrIllegalThreadState, func() { _, _ = th.JoinTimeout(d) },
				`"joiner"`, `"idle"`, "has not been started")
		}, jthread.WithName("joiner"))
	}
	th.Start()
	joinAll(t, th)
}

func TestThreadThatJoinsItselfWaitsUntilInterrupted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		th := jthread.Go(func() { assert.ErrorIs(t, jthread.Current().Join(), jthread.ErrInterrupted) })
		time.Sleep(time.Hour)
		assert.Equal(t, status.WordInObjectWait, th.Status())
		th.Interrupt()
		joinAll(t, th)
	})
}

func TestEndWinsOverAnInterruptOrCancelThatFollowsIt(t *testing.T) {
	for range 500 {
		ctx, cancel := context.WithCancel(t.Context())
		gate, interrupted := make(chan struct{}), make(chan struct{})
		target := jthread.Go(func() { <-gate })
		joiner := jthread.Go(func() {
			err := target.JoinContext(ctx)
			<-interrupted
			assert.True(t, jthread.Interrupted())
			assert.NoError(t, err)
		})
		testkit.AwaitStatus(t, joiner, status.WordInObjectWait)
		close(gate)
		testkit.AwaitStatus(t, target, status.WordTerminated)
		cancel()
		joiner.Interrupt()
		close(interrupted)
		joinAll(t, joiner)
	}
}

func TestDoneIsClosedExactlyWhenTheThreadHasEnded(t *testing.T) {
	for range 300 {
		gate := make(chan struct{})
		th := jthread.New(func() { <-gate })
		early := th.Done()
		require.False(t, hasClosed(early))
		th.Start()
		require.False(t, hasClosed(th.Done()))
		close(gate)
		joinAll(t, th)
		require.True(t, hasClosed(early))

		th = jthread.Go(nil)
		<-th.Done()
		require.Equal(t, status.WordTerminated, th.Status())

		th = jthread.Go(nil)
		testkit.AwaitStatus(t, th, status.WordTerminated)
		require.True(t, hasClosed(th.Done()))
	}
}
