//jvet:ignore waitloop These tests control when each wait ends.

package monitor_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/monitor"
	"github.com/jthreads/jthreads/status"
)

func TestNonOwnerPanicsAndChangesNothing(t *testing.T) {
	for op, misuse := range map[string]func(*monitor.Monitor){
		"Unlock":      (*monitor.Monitor).Unlock,
		"Notify":      (*monitor.Monitor).Notify,
		"NotifyAll":   (*monitor.Monitor).NotifyAll,
		"Wait":        func(m *monitor.Monitor) { _ = m.Wait() },
		"WaitTimeout": func(m *monitor.Monitor) { _, _ = m.WaitTimeout(0) },
		"WaitContext": func(m *monitor.Monitor) { _ = m.WaitContext(context.Background()) },
	} {
		t.Run(op, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var m monitor.Monitor
				self := jthread.Current()
				self.SetName("intruder")
				refused := func() {
					self.Interrupt()
					testkit.Misuse(t, monitor.ErrIllegalMonitorState, func() { misuse(&m) },
						`"intruder"`, op+": current thread is not owner")
					assert.True(t, jthread.Interrupted(), "the flag is kept")
					assert.Equal(t, status.WordRunnable, self.Status())
					synctest.Wait()
				}
				refused() // never locked

				w := startWaiter(t, &m, untimed)
				m.Synchronized(nil)
				refused() // free, and last held by this thread

				owner := settled(func() {
					m.Lock()
					m.Lock()
					time.Sleep(time.Second)
					assert.Equal(t, 2, unlockAll(&m))
				})
				rival := settled(func() { m.Synchronized(m.Notify) })
				refused() // held, with a thread in each queue

				assert.Equal(t, status.WordInObjectWait, w.Status())
				assert.Equal(t, status.WordBlockedOnMonitorEnter, rival.Status())
				finish(t, owner, rival)
				assert.Equal(t, outcome{notified: true}, w.outcome(t))
			})
		})
	}
}

func TestNilContextPanicsAndKeepsTheMonitor(t *testing.T) {
	var (
		m   monitor.Monitor
		ctx context.Context
	)
	jthread.Attach(func() {
		m.Lock()
		testkit.Misuse(t, jthread.ErrIllegalArgument, func() { _ = m.WaitContext(ctx) },
			`"careless"`, "WaitContext", "nil context")
		assert.Equal(t, 1, unlockAll(&m))
	}, jthread.WithName("careless"))
}

func TestMonitorHeldOutsideAttachIsRefusedInsideIt(t *testing.T) {
	check := func() {
		var m monitor.Monitor
		refused := func() {
			assert.False(t, m.HoldsLock())
			assert.False(t, m.TryLock())
			testkit.Misuse(t, monitor.ErrIllegalMonitorState, m.Lock, `"job"`, "before Attach")
			testkit.Misuse(t, monitor.ErrIllegalMonitorState, m.Unlock, `"job"`, "not owner")
			testkit.Misuse(t, monitor.ErrIllegalMonitorState, m.Notify, `"job"`, "not owner")
			assert.Equal(t, status.WordRunnable, jthread.Current().Status())
		}
		m.Lock()
		jthread.Attach(refused, jthread.WithName("job"))
		jthread.Attach(func() { jthread.Attach(refused, jthread.WithName("job")) })
		assert.Equal(t, 1, unlockAll(&m))
		assert.True(t, isFree(&m))
	}
	t.Run("plain goroutine", func(*testing.T) { check() })
	t.Run("adopted", func(*testing.T) { jthread.Current(); check() })
	t.Run("attached", func(*testing.T) { jthread.Attach(check) })
	t.Run("started", func(t *testing.T) { finish(t, jthread.Go(check)) })
}

func TestAttachedThreadWaitsForAMonitorThatAnotherGoroutineHolds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var m monitor.Monitor
		start := time.Now()
		go jthread.Attach(func() { m.Synchronized(func() { time.Sleep(time.Second) }) })
		synctest.Wait()
		jthread.Attach(func() { m.Synchronized(nil) })
		assert.Equal(t, time.Second, time.Since(start))
	})
}
