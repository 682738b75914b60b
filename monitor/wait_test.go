//jvet:ignore waitloop These tests control when each wait ends.

package monitor_test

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
	"github.com/jthreads/jthreads/locksupport"
	"github.com/jthreads/jthreads/monitor"
	"github.com/jthreads/jthreads/status"
)

// A waitCall is one of the three ways to wait, under one signature.
type waitCall func(context.Context, *monitor.Monitor) (notified bool, err error)

func untimed(_ context.Context, m *monitor.Monitor) (bool, error) {
	err := m.Wait()
	return err == nil, err
}

func withContext(ctx context.Context, m *monitor.Monitor) (bool, error) {
	err := m.WaitContext(ctx)
	return err == nil, err
}

func timed(d time.Duration) waitCall {
	return func(_ context.Context, m *monitor.Monitor) (bool, error) { return m.WaitTimeout(d) }
}

var waits = map[string]struct {
	call waitCall
	word status.Word
}{
	"Wait":        {untimed, status.WordInObjectWait},
	"WaitTimeout": {timed(math.MaxInt64), status.WordInObjectWaitTimed},
	"WaitContext": {withContext, status.WordInObjectWait},
}

// An outcome is what a waiter finds when its wait returns.
type outcome struct {
	notified bool
	err      error
	flag     bool
}

// A waiter is a thread in a bubble that waits once, with three holds.
type waiter struct {
	*jthread.Thread
	cancel context.CancelFunc
	got    outcome
}

func startWaiter(t *testing.T, m *monitor.Monitor, wait waitCall) *waiter {
	ctx, cancel := context.WithCancel(t.Context())
	w := &waiter{cancel: cancel}
	w.Thread = settled(func() {
		m.Lock()
		m.Lock()
		m.Lock()
		w.got.notified, w.got.err = wait(ctx, m)
		w.got.flag = jthread.Interrupted()
		assert.Equal(t, status.WordRunnable, jthread.Current().Status())
		assert.Equal(t, 3, unlockAll(m))
	})
	return w
}

func (w *waiter) outcome(t *testing.T) outcome {
	finish(t, w.Thread)
	return w.got
}

func TestWhatEndsAWaitAndWhichCauseWins(t *testing.T) {
	type cause func(*monitor.Monitor, *waiter)
	var (
		notify    cause = func(m *monitor.Monitor, _ *waiter) { m.Notify() }
		notifyAll cause = func(m *monitor.Monitor, _ *waiter) { m.NotifyAll() }
		interrupt cause = func(_ *monitor.Monitor, w *waiter) { w.Interrupt() }
		cancel    cause = func(_ *monitor.Monitor, w *waiter) { w.cancel() }
		expire    cause = func(*monitor.Monitor, *waiter) { time.Sleep(time.Hour) }

		hour        = timed(time.Hour)
		notified    = outcome{notified: true}
		interrupted = outcome{err: jthread.ErrInterrupted}
		cancelled   = outcome{err: context.Canceled}
	)
	for name, tc := range map[string]struct {
		wait   waitCall
		causes []cause
		want   outcome
	}{
		"Wait/notify":                  {untimed, []cause{notify}, notified},
		"Wait/notifyAll":               {untimed, []cause{notifyAll}, notified},
		"Wait/interrupt":               {untimed, []cause{interrupt}, interrupted},
		"Wait/notify,interrupt":        {untimed, []cause{notify, interrupt}, outcome{notified: true, flag: true}},
		"WaitTimeout/notify":           {hour, []cause{notify}, notified},
		"WaitTimeout/interrupt":        {hour, []cause{interrupt}, interrupted},
		"WaitTimeout/expire":           {hour, []cause{expire}, outcome{}},
		"WaitTimeout/notify,expire":    {hour, []cause{notify, expire}, notified},
		"WaitTimeout/notify,interrupt": {hour, []cause{notify, interrupt}, outcome{notified: true, flag: true}},
		"WaitTimeout/interrupt,expire": {hour, []cause{interrupt, expire}, interrupted},
		"WaitTimeout/expire,interrupt": {hour, []cause{expire, interrupt}, interrupted},
		"WaitContext/notify":           {withContext, []cause{notify}, notified},
		"WaitContext/interrupt":        {withContext, []cause{interrupt}, interrupted},
		"WaitContext/cancel":           {withContext, []cause{cancel}, cancelled},
		"WaitContext/notify,cancel":    {withContext, []cause{notify, cancel}, notified},
		"WaitContext/interrupt,cancel": {withContext, []cause{interrupt, cancel}, interrupted},
		"WaitContext/cancel,interrupt": {withContext, []cause{cancel, interrupt}, interrupted},
		"WaitContext/all three":        {withContext, []cause{notify, cancel, interrupt}, outcome{notified: true, flag: true}},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var m monitor.Monitor
				w := startWaiter(t, &m, tc.wait)
				require.True(t, m.TryLock(), "every hold is released")
				for _, cause := range tc.causes {
					cause(&m, w)
					synctest.Wait()
					assert.Equal(t, status.WordBlockedOnMonitorEnter, w.Status())
				}
				m.Unlock()
				assert.Equal(t, tc.want, w.outcome(t))
			})
		})
	}
}

func TestWaitNeverReturnsSpuriously(t *testing.T) {
	for name, wait := range waits {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var m, other monitor.Monitor
				m.Synchronized(m.Notify)
				m.Synchronized(m.NotifyAll)
				w := startWaiter(t, &m, wait.call)
				locksupport.Unpark(w.Thread)
				other.Synchronized(other.NotifyAll)
				m.Synchronized(nil)
				time.Sleep(100 * 365 * 24 * time.Hour)
				synctest.Wait()
				assert.Equal(t, wait.word, w.Status())

				m.Lock()
				m.Notify()
				assert.Equal(t, status.WordBlockedOnMonitorEnter, w.Status(), "by the time Notify returns")
				m.Unlock()
				assert.Equal(t, outcome{notified: true}, w.outcome(t))
			})
		})
	}
}

func TestNotifyTakesOnlyTheLongestWaiter(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var m monitor.Monitor
		var waiters []*waiter
		for _, wait := range []waitCall{timed(time.Hour), untimed, withContext, untimed, timed(time.Minute)} {
			waiters = append(waiters, startWaiter(t, &m, wait))
		}
		for i, w := range waiters {
			m.Synchronized(m.Notify)
			synctest.Wait()
			require.False(t, w.IsAlive())
			assert.Equal(t, outcome{notified: true}, w.outcome(t))
			for _, later := range waiters[i+1:] {
				assert.NotZero(t, later.Status()&status.BitInObjectWait)
			}
		}
	})
}

func TestNotifyAllBlocksEveryWaiterBeforeItReturns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var m monitor.Monitor
		var waiters []*waiter
		for _, wait := range waits {
			waiters = append(waiters, startWaiter(t, &m, wait.call))
		}
		m.Lock()
		m.NotifyAll()
		for _, w := range waiters {
			assert.Equal(t, status.WordBlockedOnMonitorEnter, w.Status())
		}
		m.Unlock()
		for _, w := range waiters {
			assert.Equal(t, outcome{notified: true}, w.outcome(t))
		}
	})
}

// The first waiter gives up as Notify is called, or just before. Whichever
// wins, exactly one of the two waiters must report the notification.
func TestNotificationIsNeverLostToAWaiterThatGivesUp(t *testing.T) {
	for name, tc := range map[string]struct {
		wait   waitCall
		giveUp func(*waiter)
	}{
		"interrupt": {untimed, func(w *waiter) { go w.Interrupt() }},
		"cancel":    {withContext, func(w *waiter) { w.cancel() }},
		"timeout":   {timed(time.Second), func(*waiter) { time.Sleep(time.Second) }},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var m monitor.Monitor
				for round := range 200 {
					first, second := startWaiter(t, &m, tc.wait), startWaiter(t, &m, timed(time.Hour))
					m.Lock()
					tc.giveUp(first)
					switch round % 3 {
					case 1:
						jthread.Yield()
					case 2:
						synctest.Wait()
					}
					m.Notify()
					m.Unlock()
					require.NotEqual(t, first.outcome(t).notified, second.outcome(t).notified)
				}
			})
		})
	}
}

func TestWaitThatCannotBeginKeepsTheMonitor(t *testing.T) {
	for name, tc := range map[string]struct {
		wait         waitCall
		flag, cancel bool
		want         error
	}{
		"Wait/flag":             {untimed, true, false, jthread.ErrInterrupted},
		"WaitTimeout/flag":      {timed(time.Hour), true, false, jthread.ErrInterrupted},
		"WaitTimeout(0)/flag":   {timed(0), true, false, jthread.ErrInterrupted},
		"WaitContext/flag":      {withContext, true, false, jthread.ErrInterrupted},
		"WaitContext/done":      {withContext, false, true, context.Canceled},
		"WaitContext/flag,done": {withContext, true, true, jthread.ErrInterrupted},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var m monitor.Monitor
				m.Lock()
				m.Lock()
				rival := settled(func() { m.Synchronized(nil) })
				ctx, cancel := context.WithCancel(t.Context())
				defer cancel()
				if tc.cancel {
					cancel()
				}
				if tc.flag {
					jthread.Current().Interrupt()
				}
				notified, err := tc.wait(ctx, &m)
				synctest.Wait()
				assert.Equal(t, outcome{err: tc.want}, outcome{notified, err, jthread.Interrupted()})
				assert.Equal(t, status.WordBlockedOnMonitorEnter, rival.Status())
				assert.Equal(t, 2, unlockAll(&m))
				finish(t, rival)
			})
		})
	}
}

func TestWaitWithNoTimeStillReleasesAndReenters(t *testing.T) {
	for _, d := range []time.Duration{0, -1, math.MinInt64} {
		synctest.Test(t, func(t *testing.T) {
			var m monitor.Monitor
			start, entered := time.Now(), false
			m.Lock()
			m.Lock()
			rival := settled(func() { m.Synchronized(func() { entered = true }) })
			for tries := 0; !entered && tries < 1000; tries++ {
				notified, err := m.WaitTimeout(d)
				require.Equal(t, outcome{}, outcome{notified: notified, err: err})
			}
			assert.True(t, entered)
			assert.Zero(t, time.Since(start))
			assert.Equal(t, 2, unlockAll(&m))
			finish(t, rival)
		})
	}
}

func TestWaitLastsExactlyUntilItsLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var m monitor.Monitor
		m.Lock()
		for _, d := range []time.Duration{time.Hour, 1, time.Second} {
			start := time.Now()
			notified, err := m.WaitTimeout(d)
			require.NoError(t, err)
			assert.False(t, notified)
			assert.Equal(t, d, time.Since(start))

			ctx, cancel := context.WithTimeoutCause(t.Context(), d, assert.AnError)
			assert.Equal(t, context.DeadlineExceeded, m.WaitContext(ctx))
			assert.Equal(t, 2*d, time.Since(start))
			cancel()
		}
	})
}

func TestTimeoutOfAnEarlierWaitDoesNotEndALaterOne(t *testing.T) {
	for name, wait := range waits {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var m monitor.Monitor
				w := startWaiter(t, &m, func(ctx context.Context, m *monitor.Monitor) (bool, error) {
					if notified, err := m.WaitTimeout(time.Second); !notified {
						return false, err
					}
					return wait.call(ctx, m)
				})
				m.Synchronized(func() {
					m.Notify()
					time.Sleep(time.Minute)
				})
				time.Sleep(time.Minute)
				assert.Equal(t, wait.word, w.Status())
				w.Interrupt()
				assert.Equal(t, outcome{err: jthread.ErrInterrupted}, w.outcome(t))
			})
		})
	}
}

func TestWaitKeepsOtherMonitors(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var outer, m monitor.Monitor
		w := startWaiter(t, &m, func(ctx context.Context, m *monitor.Monitor) (bool, error) {
			outer.Lock()
			defer outer.Unlock()
			return untimed(ctx, m)
		})
		assert.False(t, outer.TryLock())
		m.Synchronized(m.Notify)
		assert.True(t, w.outcome(t).notified)
	})
}

func TestThreadThatReadsWaitingIsInTheWaitSet(t *testing.T) {
	const rounds = 500
	for name, wait := range waits {
		t.Run(name, func(t *testing.T) {
			var m monitor.Monitor
			th := jthread.Go(func() {
				m.Lock()
				defer m.Unlock()
				for range rounds {
					notified, _ := wait.call(t.Context(), &m)
					assert.True(t, notified)
				}
			})
			for range rounds {
				testkit.AwaitStatus(t, th, wait.word)
				m.Lock()
				m.Notify()
				require.Equal(t, status.WordBlockedOnMonitorEnter, th.Status())
				m.Unlock()
			}
			finish(t, th)
		})
	}
}
