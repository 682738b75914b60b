package monitor

import (
	"context"
	"time"

	"github.com/jthreads/jthreads/internal/mon"
	"github.com/jthreads/jthreads/internal/thread"
)

// ErrIllegalMonitorState is matched by the panic of a thread that unlocks,
// waits on or notifies a monitor that it does not hold. The monitor is unchanged.
//
// Java: IllegalMonitorStateException.
var ErrIllegalMonitorState = thread.ErrIllegalMonitorState

// A Monitor is a reentrant lock with a wait set. The zero value is unlocked.
// It must not be copied after first use.
//
// A running thread may enter ahead of blocked ones, but none of them starves.
// A monitor that a thread holds when it ends stays locked.
//
// Java: the monitor of an Object.
type Monitor struct{ impl mon.Monitor }

// Lock takes one hold on m. While another thread holds m the caller reads
// BLOCKED, and an interrupt only sets its flag.
//
// It panics with [ErrIllegalMonitorState] if the caller has [math.MaxInt32]
// holds already, or if its goroutine took m outside the running
// [github.com/jthreads/jthreads/jthread.Attach], which could never end.
//
// Java: entering a synchronized block.
func (m *Monitor) Lock() {
	thread.Keyed(&m.impl, thread.FastKey, (*mon.Monitor).LockFast, (*mon.Monitor).LockSlow)
}

// TryLock takes one hold on m and reports true, unless another thread holds it.
// It has the limit on holds that Lock has.
//
// Java: none for monitors; compare ReentrantLock.tryLock.
func (m *Monitor) TryLock() bool { return m.impl.TryLock() }

// Unlock gives up one hold on m, and with the last one releases it.
//
// It panics with [ErrIllegalMonitorState] if the caller does not hold m.
//
// Java: leaving a synchronized block.
func (m *Monitor) Unlock() {
	thread.Keyed(&m.impl, thread.FastKey, (*mon.Monitor).UnlockFast, (*mon.Monitor).UnlockSlow)
}

// Synchronized runs body with a hold on m, which it gives up even if body
// panics or calls [runtime.Goexit]. A nil body is an empty block.
//
// Java: a synchronized block.
func (m *Monitor) Synchronized(body func()) {
	m.Lock()
	defer m.Unlock()
	if body != nil {
		body()
	}
}

// HoldsLock reports whether the caller holds m.
//
// Java: Thread.holdsLock.
func (m *Monitor) HoldsLock() bool { return m.impl.HoldsLock() }

// Wait releases every hold on m and waits to be notified. Whatever the result,
// the caller has all its holds again on return. It never returns spuriously,
// but another thread may change the guarded state first, so call it in a loop.
//
// If the caller is interrupted before it is notified, Wait clears the flag and
// returns jthread.ErrInterrupted, without releasing m if the flag was already
// set. A Wait that returns an error has not used up a notification.
//
// It panics with [ErrIllegalMonitorState] if the caller does not hold m.
//
// Java: Object.wait().
func (m *Monitor) Wait() error {
	_, err := m.impl.Wait("Wait", thread.Terms{})
	return err
}

// WaitTimeout is [Monitor.Wait] for at most d, plus the time to get m back. It
// reports whether the caller was notified. If d is zero or less it only
// releases m and enters it again.
//
// Java: Object.wait(long), except that wait(0) is [Monitor.Wait].
func (m *Monitor) WaitTimeout(d time.Duration) (notified bool, err error) {
	return m.impl.Wait("WaitTimeout", thread.After(d))
}

// WaitContext is [Monitor.Wait], but also ends with ctx and returns its error.
// If ctx is already done it does not release m.
//
// Java: Object.wait(), with a second way to cancel it.
func (m *Monitor) WaitContext(ctx context.Context) error {
	_, err := m.impl.Wait("WaitContext", thread.Until(ctx, "WaitContext"))
	return err
}

// Notify moves the longest waiter to the entry queue, where it reads BLOCKED
// until it gets m. With no waiter it does nothing.
//
// It panics with [ErrIllegalMonitorState] if the caller does not hold m.
//
// Java: Object.notify.
func (m *Monitor) Notify() {
	thread.Keyed(&m.impl, thread.FastKey, (*mon.Monitor).NotifyFast, (*mon.Monitor).Notify)
}

// NotifyAll is [Monitor.Notify] for every waiter.
//
// Java: Object.notifyAll.
func (m *Monitor) NotifyAll() {
	thread.Keyed(&m.impl, thread.FastKey, (*mon.Monitor).NotifyFast, (*mon.Monitor).NotifyAll)
}
