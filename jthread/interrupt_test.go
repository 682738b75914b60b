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
	"github.com/jthreads/jthreads/locksupport"
	"github.com/jthreads/jthreads/status"
)

// An endlessCall blocks until it is interrupted, or its context is cancelled if
// it uses one. It is given a thread that stays alive.
type endlessCall struct {
	call        func(context.Context, *jthread.Thread) error
	word        status.Word
	usesContext bool
}

var endlessCalls = map[string]endlessCall{
	"Sleep": {func(context.Context, *jthread.Thread) error {
		return jthread.Sleep(math.MaxInt64)
	}, status.WordSleeping, false},
	"SleepContext": {func(ctx context.Context, _ *jthread.Thread) error {
		return jthread.SleepContext(ctx, math.MaxInt64)
	}, status.WordSleeping, true},
	"Join": {func(_ context.Context, th *jthread.Thread) error {
		return th.Join()
	}, status.WordInObjectWait, false},
	"JoinTimeout": {func(_ context.Context, th *jthread.Thread) error {
		_, err := th.JoinTimeout(math.MaxInt64)
		return err
	}, status.WordInObjectWaitTimed, false},
	"JoinContext": {func(ctx context.Context, th *jthread.Thread) error {
		return th.JoinContext(ctx)
	}, status.WordInObjectWait, true},
}

// eachEndlessCall runs test in a bubble of its own for each of endlessCalls.
func eachEndlessCall(t *testing.T, test func(t *testing.T, c endlessCall, block func() error, cancel func())) {
	for name, c := range endlessCalls {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				alive, release := startHeld(t)
				defer release()
				ctx, cancel := context.WithCancelCause(t.Context())
				test(t, c, func() error { return c.call(ctx, alive) }, func() { cancel(assert.AnError) })
			})
		})
	}
}

func TestInterruptEndsAWaitThatNothingElseHasAndIsCleared(t *testing.T) {
	eachEndlessCall(t, func(t *testing.T, c endlessCall, block func() error, _ func()) {
		th := jthread.Go(func() {
			for range 2 {
				assert.Equal(t, jthread.ErrInterrupted, block())
				assert.False(t, jthread.Current().IsInterrupted())
				assert.Equal(t, status.WordRunnable, jthread.Current().Status())
			}
		})
		for range 2 {
			synctest.Wait()
			locksupport.Unpark(th)
			time.Sleep(10 * 365 * 24 * time.Hour)
			require.Equal(t, c.word, th.Status())
			require.Equal(t, c.word.State(), th.GetState())
			th.Interrupt()
		}
		joinAll(t, th)
	})
}

func TestFlagSetOnEntryWinsOverADoneContext(t *testing.T) {
	eachEndlessCall(t, func(t *testing.T, _ endlessCall, block func() error, cancel func()) {
		for range 2 {
			jthread.Current().Interrupt()
			assert.Equal(t, jthread.ErrInterrupted, block())
			assert.False(t, jthread.Interrupted())
			cancel()
		}
	})
}

func TestInterruptWinsOverACancelThatFollowsIt(t *testing.T) {
	eachEndlessCall(t, func(t *testing.T, _ endlessCall, block func() error, cancel func()) {
		th := jthread.Go(func() { assert.Equal(t, jthread.ErrInterrupted, block()) })
		synctest.Wait()
		th.Interrupt()
		cancel()
		joinAll(t, th)
	})
}

func TestCancelEndsOnlyAContextCallAndSetsNoFlag(t *testing.T) {
	eachEndlessCall(t, func(t *testing.T, c endlessCall, block func() error, cancel func()) {
		self, want := jthread.Current(), context.Canceled
		if !c.usesContext {
			want = jthread.ErrInterrupted
			time.AfterFunc(time.Hour, self.Interrupt)
			time.AfterFunc(2*time.Hour, self.Interrupt)
		}
		time.AfterFunc(time.Second, cancel)
		for range 2 { // during the call, then before it
			assert.Equal(t, want, block())
			assert.False(t, self.IsInterrupted())
			assert.Equal(t, status.WordRunnable, self.Status())
		}
	})
}

func TestInterruptThatRacesTheStartOfAWaitIsNotLost(t *testing.T) {
	eachEndlessCall(t, func(t *testing.T, _ endlessCall, block func() error, _ func()) {
		self := jthread.Current()
		for range 500 {
			go self.Interrupt()
			require.Equal(t, jthread.ErrInterrupted, block())
		}
	})
}

func TestOnlyInterruptedClearsTheFlagAndOnlyTheCallers(t *testing.T) {
	other, release := startHeld(t)
	defer release()
	other.Interrupt()
	assert.False(t, jthread.Interrupted())

	self := jthread.Current()
	self.Interrupt()
	self.Interrupt()
	assert.True(t, self.IsInterrupted())
	assert.True(t, jthread.Interrupted())
	assert.False(t, jthread.Interrupted())
	assert.True(t, other.IsInterrupted())
}

func TestFlagIsKeptBeforeStartAndAfterTheEnd(t *testing.T) {
	th := jthread.New(func() { assert.True(t, jthread.Interrupted()) })
	th.Interrupt()
	assert.Equal(t, status.WordNew, th.Status())
	th.Start()
	joinAll(t, th)

	assert.False(t, th.IsInterrupted())
	th.Interrupt()
	assert.True(t, th.IsInterrupted())
	assert.Equal(t, status.WordTerminated, th.Status())
}
