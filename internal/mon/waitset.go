package mon

import (
	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/thread"
)

// Wait releases m, waits to be notified, and takes m again. Misuse is blamed on
// the public call op.
func (m *Monitor) Wait(op string, limit thread.Limit) (notified bool, err error) {
	t := thread.Current()
	m.checkOwner(t.Key(), op)
	// Nobody can notify until m is released, so t is in the wait set, for all
	// that anyone can tell, from the moment it reads WAITING.
	if limit.Err() != nil || !t.Prepare(thread.InWaitSet.Within(limit), nil, m) {
		return false, t.Cause(limit)
	}
	m.queue.addWaiter(&t.WaitNode)
	reentries := m.reentries.Get()
	m.reentries.Set(0)
	m.release(t.Key())

	if limit.None() {
		t.AwaitWake() // Await, less one frame; see there.
		notified = t.Signalled()
	} else if notified = t.Await(limit); !notified && limit.Expired() {
		prim.Yield() // or a loop of these would keep the successor from running
	}
	if notified {
		m.compete(t) // Notify queued t, and a release has just woken it.
	} else {
		m.enter(t)
		m.queue.removeWaiter(&t.WaitNode)
	}
	m.reentries.Set(reentries)
	t.Resume()
	if notified {
		return true, nil
	}
	return false, t.Cause(limit)
}

// Notify moves the longest waiter to the entry queue.
func (m *Monitor) Notify() {
	m.checkOwner(thread.FastKey().Checked(), "Notify")
	if m.queue.hasWaiters() {
		m.queue.notify(false)
	}
}

// NotifyAll moves every waiter to the entry queue.
func (m *Monitor) NotifyAll() {
	m.checkOwner(thread.FastKey().Checked(), "NotifyAll")
	if m.queue.hasWaiters() {
		m.queue.notify(true)
	}
}
