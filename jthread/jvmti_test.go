package jthread_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/locksupport"
	"github.com/jthreads/jthreads/monitor"
	"github.com/jthreads/jthreads/status"
)

func TestJVMTIStateAddsOnlyTheInterruptedAndNativeBits(t *testing.T) {
	const native = status.BitInNative
	var m monitor.Monitor
	for name, c := range map[string]struct {
		block       func(release <-chan struct{})
		word, extra status.Word
		ignoresFlag bool
	}{
		"channel": {func(r <-chan struct{}) { <-r }, status.WordRunnable, 0, true},
		"monitor": {func(<-chan struct{}) { m.Synchronized(func() {}) }, status.WordBlockedOnMonitorEnter, 0, true},
		"Sleep":   {func(<-chan struct{}) { _ = jthread.Sleep(time.Hour) }, status.WordSleeping, 0, false},
		"Recv":    {func(r <-chan struct{}) { _, _, _ = jthread.Recv(r) }, status.WordParked, 0, false},
		"permit and context": {func(r <-chan struct{}) {
			locksupport.Unpark(jthread.Current())
			_, cancel := jthread.InterruptContext(context.Background())
			defer cancel()
			<-r
		}, status.WordRunnable, 0, true},
		"Interruptible": {func(r <-chan struct{}) {
			_ = jthread.Interruptible(func() { <-r }, func() {})
		}, status.WordRunnable, native, true},
		"after a nested Interruptible": {func(r <-chan struct{}) {
			_ = jthread.Interruptible(func() { _ = jthread.Interruptible(func() {}, func() {}); <-r }, func() {})
		}, status.WordRunnable, native, true},
		"after Interruptible": {func(r <-chan struct{}) {
			_ = jthread.Interruptible(func() {}, func() {})
			<-r
		}, status.WordRunnable, 0, true},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				release := make(chan struct{})
				m.Lock()
				th := jthread.Go(func() { c.block(release); jthread.Interrupted() })
				synctest.Wait()
				assert.Equal(t, c.word|c.extra, th.JVMTIState())
				th.Interrupt()
				if c.ignoresFlag {
					synctest.Wait()
					assert.Equal(t, c.word|c.extra|status.BitInterrupted, th.JVMTIState())
					assert.Equal(t, c.word, th.Status())
					assert.Equal(t, th.GetState(), th.JVMTIState().State())
				}
				m.Unlock()
				close(release)
				require.NoError(t, th.Join())
				assert.Equal(t, status.WordTerminated, th.JVMTIState())
			})
		})
	}
}

func TestJVMTIStateShowsTheFlagOnlyOfALiveThread(t *testing.T) {
	th := jthread.New(nil)
	assert.Equal(t, status.WordNew, th.JVMTIState())
	th.Interrupt()
	assert.Equal(t, status.WordNew, th.JVMTIState())
	th.Start()
	require.NoError(t, th.Join())
	assert.Equal(t, status.WordTerminated, th.JVMTIState())
	assert.True(t, th.IsInterrupted())
}

func TestJVMTIStateHidesNoRace(t *testing.T) {
	raceIsReported(t, func() {
		var shared int
		th := jthread.Go(func() { shared++; jthread.Current().Interrupt() })
		testkit.Eventually(t, "it has ended", func() bool { return th.JVMTIState() == status.WordTerminated })
		shared++
	})
}
