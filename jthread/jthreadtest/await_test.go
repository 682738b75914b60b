//jvet:ignore waitloop These tests control when each wait ends.

package jthreadtest_test

import (
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/jthreadtest"
	"github.com/jthreads/jthreads/monitor"
	"github.com/jthreads/jthreads/status"
)

func TestAwaitStateFollowsAThreadThroughEveryState(t *testing.T) {
	follow := func(t *testing.T) {
		var m monitor.Monitor
		th := jthread.New(func() {
			_ = jthread.Sleep(time.Hour)
			m.Synchronized(func() { _ = m.Wait() })
		})
		await := func(want status.State) {
			jthreadtest.AwaitState(t, th, want)
			assert.Equal(t, want, th.GetState())
		}
		await(status.New)
		th.Start()
		await(status.TimedWaiting)
		m.Synchronized(func() { th.Interrupt(); await(status.Blocked) })
		await(status.Waiting)
		m.Synchronized(m.Notify)
		await(status.Terminated)
	}
	follow(t)
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		follow(t)
		assert.Zero(t, time.Since(start), "the fake clock moved")
	})
}

func TestAwaitStateMovesTheFakeClockOnlyIfItMust(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		th := jthread.Go(func() { _ = jthread.Sleep(time.Nanosecond); _ = jthread.Sleep(3 * time.Second) })
		jthreadtest.AwaitState(t, th, status.TimedWaiting)
		assert.Zero(t, time.Since(start))

		var callers sync.WaitGroup
		for range 3 {
			callers.Go(func() { jthreadtest.AwaitState(t, th, status.Terminated) })
		}
		callers.Wait()
		assert.InDelta(t, 3, time.Since(start).Seconds(), 0.01)
	})
}

func TestAwaitStateFailsWithWhatItSaw(t *testing.T) {
	quiet := jthread.WithUncaughtHandler(func(*jthread.Thread, error) {})
	adopt := func(body func()) *jthread.Thread {
		current := make(chan *jthread.Thread)
		go func() { current <- jthread.Current(); body() }()
		return <-current
	}
	for name, c := range map[string]struct {
		thread func(release chan struct{}) *jthread.Thread
		after  time.Duration
		want   string
	}{
		"blocked": {func(release chan struct{}) *jthread.Thread {
			m := new(monitor.Monitor)
			jthread.Go(func() { m.Synchronized(func() { <-release }) }, jthread.WithName("hog"))
			synctest.Wait()
			return jthread.Go(func() { m.Synchronized(nil) }, jthread.WithName("x"))
		}, 5 * time.Second, `(?s)^AwaitState: thread "x" is BLOCKED, not WAITING, after 5s\n"x" #.*` +
			`waiting to lock <0x.*await_test\.go:\d+.*It waits for:\n"hog" #.*- locked <0x`},
		"runnable": {func(release chan struct{}) *jthread.Thread { return jthread.Go(func() { <-release }) },
			5 * time.Second, `(?s)is RUNNABLE, not WAITING.*await_test\.go:\d+\)\n$`},
		"adopted": {func(release chan struct{}) *jthread.Thread { return adopt(func() { <-release }) },
			5 * time.Second, `(?s)is RUNNABLE, not WAITING.*chan receive.*await_test\.go`},
		"exited": {func(chan struct{}) *jthread.Thread { return adopt(func() {}) },
			5 * time.Second, `Its goroutine has exited`},
		"new": {func(chan struct{}) *jthread.Thread { return jthread.New(nil) },
			5 * time.Second, `is NEW, not WAITING, after 5s\nIt has not been started`},
		"ended": {func(chan struct{}) *jthread.Thread { return jthread.Go(nil) },
			0, `is TERMINATED and will never be WAITING$`},
		"panicked": {func(chan struct{}) *jthread.Thread { return jthread.Go(func() { panic("boom") }, quiet) },
			0, `will never be WAITING; it ended with: panic: boom$`},
		"nil": {func(chan struct{}) *jthread.Thread { return nil }, 0, `want a thread .* got <nil>`},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				release := make(chan struct{})
				defer close(release)
				start, r := time.Now(), new(recorder)
				jthreadtest.AwaitState(r, c.thread(release), status.Waiting)
				assert.True(t, r.fatal)
				assert.Regexp(t, c.want, r.failure)
				assert.Equal(t, c.after, time.Since(start).Truncate(10*time.Millisecond))
			})
		})
	}
}

func TestAwaitStateRefusesAnUnknownState(t *testing.T) {
	r := new(recorder)
	jthreadtest.AwaitState(r, jthread.New(nil), status.Terminated+1)
	assert.Contains(t, r.failure, "one of the six states")
}
