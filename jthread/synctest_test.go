//jvet:ignore waitloop These tests control when each wait ends.

package jthread_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/locksupport"
	"github.com/jthreads/jthreads/monitor"
	"github.com/jthreads/jthreads/status"
)

// A wait that was not durable would stop the bubble's clock, and hang this test.
func TestEveryWaitIsDurablyBlocking(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const day = 24 * time.Hour
		var held, m monitor.Monitor
		alive, release := startHeld(t)
		ctx := t.Context()
		held.Lock()
		words := map[*jthread.Thread]status.Word{}
		for word, waits := range map[status.Word][]func(){
			status.WordRunnable:              {func() { <-alive.Done() }},
			status.WordBlockedOnMonitorEnter: {func() { held.Synchronized(nil) }, func() { held.Synchronized(nil) }},
			status.WordSleeping:              {func() { _ = jthread.Sleep(day) }, func() { _ = jthread.SleepContext(ctx, day) }},
			status.WordParked:                {func() { locksupport.Park(nil) }},
			status.WordParkedTimed: {
				func() { locksupport.ParkNanos(nil, day) },
				func() { locksupport.ParkUntil(nil, time.Now().Add(day)) },
			},
			status.WordInObjectWait: {
				func() { _ = alive.Join() },
				func() { _ = alive.JoinContext(ctx) },
				func() { m.Synchronized(func() { _ = m.Wait() }) },
				func() { m.Synchronized(func() { _ = m.WaitContext(ctx) }) },
			},
			status.WordInObjectWaitTimed: {
				func() { _, _ = alive.JoinTimeout(day) },
				func() { m.Synchronized(func() { _, _ = m.WaitTimeout(day) }) },
			},
		} {
			for _, wait := range waits {
				words[jthread.Go(wait)] = word
			}
		}
		time.Sleep(time.Hour)
		m.Lock()
		for th, word := range words {
			assert.Equal(t, word, th.Status())
			th.Interrupt()
		}
		time.Sleep(time.Hour) // Now the waiters are BLOCKED too.
		m.Unlock()
		held.Unlock()
		release()
		for th := range words {
			joinAll(t, th)
		}
	})
}

var monitorOfManyBubbles monitor.Monitor

func TestPackageLevelMonitorServesOneBubbleAfterAnother(t *testing.T) {
	m := &monitorOfManyBubbles
	use := func(t *testing.T) {
		m.Lock()
		defer m.Unlock()
		for _, wait := range []func() error{
			m.Wait,
			func() error { return m.WaitContext(t.Context()) },
			func() error { _, err := m.WaitTimeout(time.Hour); return err },
		} {
			notifier := jthread.Go(func() { m.Synchronized(m.Notify) })
			require.NoError(t, jthread.Sleep(time.Millisecond))
			require.NoError(t, wait())
			joinAll(t, notifier)
		}
	}
	for range 2 {
		use(t)
		synctest.Test(t, use)
		synctest.Test(t, use)
	}
}

func TestThreadThatEndedInABubbleCanBeUsedOutsideIt(t *testing.T) {
	th := jthread.New(func() { assert.NoError(t, jthread.Sleep(time.Hour)) })
	synctest.Test(t, func(*testing.T) {
		th.Start()
		<-th.Done()
	})
	th.Interrupt()
	locksupport.Unpark(th)
	joinAll(t, th)
}
