package management_test

import (
	"context"
	"runtime/pprof"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/concurrent"
	"github.com/jthreads/jthreads/jthread/concurrent/locks"
	"github.com/jthreads/jthreads/jthread/management"
	"github.com/jthreads/jthreads/locksupport"
	"github.com/jthreads/jthreads/monitor"
	"github.com/jthreads/jthreads/status"
)

// summary is a ThreadInfo in whole seconds.
func summary(state status.State, owner *jthread.Thread, blocked, waited int64, blockedFor, waitedFor time.Duration) management.ThreadInfo {
	return management.ThreadInfo{
		State: state, LockOwner: owner, BlockedCount: blocked, WaitedCount: waited,
		BlockedTime: blockedFor * time.Second, WaitedTime: waitedFor * time.Second,
	}
}

func TestInfoFollowsAThreadThroughAMonitor(t *testing.T) {
	monitored(t)
	synctest.Test(t, func(t *testing.T) {
		var m monitor.Monitor
		self := jthread.Current()
		th := jthread.New(func() {
			m.Synchronized(func() {
				_ = m.Wait()                          //jvet:ignore waitloop It is notified only once it waits.
				_, _ = m.WaitTimeout(8 * time.Second) //jvet:ignore waitloop The monitor is free when this ends.
			})
		})
		assert.Equal(t, management.ThreadInfo{}, management.Info(th))

		m.Lock()
		th.Start()
		time.Sleep(time.Second)
		assert.Equal(t, summary(status.Blocked, self, 1, 0, 1, 0), management.Info(th))
		m.Unlock()
		time.Sleep(2 * time.Second)

		m.Lock()
		assert.Equal(t, summary(status.Waiting, nil, 1, 1, 1, 2), management.Info(th))
		m.Notify()
		assert.Equal(t, summary(status.Blocked, self, 2, 1, 1, 2), management.Info(th))
		time.Sleep(4 * time.Second)
		m.Unlock()

		time.Sleep(time.Hour)
		assert.Equal(t, summary(status.Terminated, nil, 2, 2, 5, 10), management.Info(th))
	})
}

func TestWaitThatTimesOutOnAHeldMonitorIsThenBlocked(t *testing.T) {
	monitored(t)
	synctest.Test(t, func(t *testing.T) {
		var m monitor.Monitor
		th := jthread.Go(func() {
			m.Synchronized(func() { _, _ = m.WaitTimeout(time.Second) }) //jvet:ignore waitloop It only times out.
		})
		synctest.Wait()
		m.Synchronized(func() { time.Sleep(3 * time.Second) })
		require.NoError(t, th.Join())
		assert.Equal(t, summary(status.Terminated, nil, 1, 1, 2, 1), management.Info(th))
	})
}

func TestLockAndConditionAreWaitedFor(t *testing.T) {
	monitored(t)
	synctest.Test(t, func(t *testing.T) {
		var l locks.ReentrantLock
		self, c := jthread.Current(), l.NewCondition()
		l.Lock()
		th := jthread.Go(func() { l.Lock(); defer l.Unlock(); _ = c.Await() }) //jvet:ignore waitloop It is signalled only once it waits.
		time.Sleep(time.Second)
		assert.Equal(t, summary(status.Waiting, self, 0, 1, 0, 1), management.Info(th))
		l.Unlock()
		time.Sleep(2 * time.Second)

		l.Lock()
		assert.Nil(t, management.Info(th).LockOwner)
		c.Signal()
		time.Sleep(4 * time.Second)
		assert.Equal(t, summary(status.Waiting, self, 0, 2, 0, 7), management.Info(th))
		l.Unlock()
	})
}

func TestOnlyTimeUnderMonitoringIsCounted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		th := jthread.Go(func() { _ = jthread.Sleep(time.Second); idle() })
		for range 2 {
			time.Sleep(time.Minute)
			management.SetMonitoring(true)
			time.Sleep(time.Second)
			management.SetMonitoring(false)
		}
		time.Sleep(time.Minute)
		assert.Equal(t, summary(status.Waiting, nil, 0, 0, 0, 2), management.Info(th))
		finish(t, th)
		assert.Equal(t, summary(status.Terminated, nil, 0, 0, 0, 2), management.Info(th))
	})
}

func TestLockOwnerIsALiveThreadOrNil(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for name, c := range map[string]struct {
			as    func(body func())
			adopt bool
		}{
			"started":   {func(body func()) { jthread.Go(body) }, true},
			"attached":  {func(body func()) { go jthread.Attach(body) }, true},
			"adopted":   {func(body func()) { go body() }, true},
			"unadopted": {func(body func()) { go body() }, false},
		} {
			var m monitor.Monitor
			owner, release := make(chan *jthread.Thread), make(chan struct{})
			c.as(func() {
				m.Lock()
				defer m.Unlock()
				if c.adopt {
					owner <- jthread.Current()
				}
				close(owner)
				<-release
			})
			want := <-owner
			waiter := jthread.Go(func() { m.Synchronized(nil) })
			synctest.Wait()
			assert.Same(t, want, management.Info(waiter).LockOwner, name)
			close(release)
		}

		for _, as := range []func(func()){func(f func()) { jthread.Go(f) }, func(f func()) { go jthread.Attach(f) }} {
			var l locks.ReentrantLock
			as(l.Lock)
			synctest.Wait()
			waiter := jthread.Go(func() { _ = l.LockInterruptibly() })
			synctest.Wait()
			assert.Equal(t, summary(status.Waiting, nil, 0, 0, 0, 0), management.Info(waiter), "its owner has ended")
			finish(t, waiter)
		}
	})
}

// A thread's status changes just before the tracer is told.
func TestCountsAreNeverBehindTheState(t *testing.T) {
	monitored(t)
	const rounds = 2000
	th := jthread.Go(func() {
		for range rounds {
			locksupport.Park(nil)
		}
	})
	for round := range int64(rounds) {
		var info management.ThreadInfo
		testkit.Eventually(t, "it parks", func() bool { info = management.Info(th); return info.State == status.Waiting })
		require.Equal(t, round+1, info.WaitedCount)
		locksupport.Unpark(th)
	}
	require.NoError(t, th.Join())
}

func TestInfoDoesNotStopTheWorldAndRefusesNil(t *testing.T) {
	monitored(t)
	var m monitor.Monitor
	m.Lock()
	defer m.Unlock()
	th := start(t, "x", status.WordBlockedOnMonitorEnter, func() { m.Synchronized(nil) })
	assert.Zero(t, testkit.Pauses(func() { management.Info(th); management.Counts() }))
	testkit.Misuse(t, jthread.ErrIllegalArgument, func() { management.Info(nil) }, "Info", "nil")
}

func TestCounts(t *testing.T) {
	start(t, "early", status.WordParked, idle, jthread.WithDaemon(true))
	monitored(t)
	assert.Equal(t, management.ThreadCounts{Live: 1, Daemon: 1, Peak: 1}, management.Counts())

	for range 100 {
		require.NoError(t, jthread.Go(nil).Join())
	}
	assert.Equal(t, management.ThreadCounts{Live: 1, Daemon: 1, Peak: 2, TotalStarted: 100}, management.Counts())
	start(t, "late", status.WordParked, idle)
	jthread.Attach(func() {})
	management.StartRecording().Stop()
	management.SetMonitoring(true)
	want := management.ThreadCounts{Live: 2, Daemon: 1, Peak: 3, TotalStarted: 102}
	assert.Equal(t, want, management.Counts())

	management.SetMonitoring(false)
	require.NoError(t, jthread.Go(nil).Join())
	assert.Equal(t, want, management.Counts())
	management.SetMonitoring(true)
	assert.Equal(t, management.ThreadCounts{Live: 2, Daemon: 1, Peak: 2}, management.Counts())
}

func goroutineLabels(t *testing.T) string {
	var text strings.Builder
	require.NoError(t, pprof.Lookup("goroutine").WriteTo(&text, 1))
	return text.String()
}

func TestThreadStartedUnderMonitoringCarriesOnlyItsName(t *testing.T) {
	pool := concurrent.NewFixedThreadPool(1, jthread.WithName("pool"))
	defer pool.Close()
	defer pool.ShutdownNow()
	pprof.Do(t.Context(), pprof.Labels("request", "7"), func(ctx context.Context) {
		start(t, "before", status.WordParked, idle)
		monitored(t)
		start(t, "after", status.WordParked, idle)
		start(t, "native", status.WordParked, idle, jthread.WithOSThread())
		for range 2 {
			require.NoError(t, pool.Execute(func() { pprof.SetGoroutineLabels(ctx) }))
		}
		running := make(chan struct{})
		require.NoError(t, pool.Execute(func() { close(running); idle() }))
		<-running
	})
	labels := goroutineLabels(t)
	for _, want := range []string{`{"request":"7"}`, `{"thread":"after"}`, `{"thread":"native"}`, `{"thread":"pool-1"}`} {
		assert.Contains(t, labels, "labels: "+want)
	}
	assert.NotContains(t, labels, "before")
}
