package locksupport_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/locksupport"
)

func TestParkContextEndsWithItsContextAndLeavesNoFlagOrPermit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		park := func() { locksupport.ParkContext(ctx, nil) }
		assert.Equal(t, time.Minute, elapsed(park))
		assert.Zero(t, elapsed(park), "it is done already")
		assert.False(t, jthread.Interrupted())
		assert.False(t, takePermit())
	})
}

func TestParkContextUsesThePermitEvenIfItsContextIsDone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		locksupport.Unpark(jthread.Current())
		locksupport.ParkContext(ctx, nil)
		assert.False(t, takePermit())
	})
}

func TestParkContextUsesAPermitThatComesJustBeforeTheCancellation(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for range 100 {
			ctx, cancel := context.WithCancel(t.Context())
			th := jthread.Go(func() {
				locksupport.ParkContext(ctx, nil)
				assert.False(t, takePermit())
			})
			synctest.Wait()
			locksupport.Unpark(th)
			cancel()
			finish(t, th)
		}
	})
}

func TestParkContextRefusesANilContextAndKeepsThePermit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var none context.Context
		locksupport.Unpark(jthread.Current())
		testkit.Misuse(t, jthread.ErrIllegalArgument, func() { locksupport.ParkContext(none, nil) }, "ParkContext", "nil context")
		assert.True(t, takePermit())
	})
}
