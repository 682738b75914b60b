package mon

import (
	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/thread"
)

// Wait is WaitWithin with no limit. It is inlined as thread.Keyed is, so that
// the caller sleeps in its own frame; see Thread.Await.
func (m *Monitor) Wait() error { return inSteps(m, beginUnlimited, sleep, endUnlimited) }

func inSteps(m *Monitor, begin func(*Monitor) waiter, sleep func(waiter) waiter, end func(*Monitor, waiter) error) error {
	return end(m, sleep(begin(m)))
}

func beginUnlimited(m *Monitor) waiter { return m.beginWait("Wait", thread.Limit{}) }

func sleep(w waiter) waiter {
	if w.waits {
		w.AwaitWake()
	}
	return w
}

func endUnlimited(m *Monitor, w waiter) error {
	if m.endWait(w) {
		return nil
	}
	return w.Cause(thread.Limit{})
}

// WaitWithin releases m, waits to be notified, and takes m again. Misuse is
// blamed on the public call op.
func (m *Monitor) WaitWithin(op string, limit thread.Limit) (notified bool, err error) {
	w := m.beginWait(op, limit)
	if w.waits && !w.Await(limit) && limit.Expired() {
		prim.Yield() // or a loop of these would keep the successor from running
	}
	if m.endWait(w) {
		return true, nil
	}
	return false, w.Cause(limit)
}

// A waiter is a thread between beginWait and endWait.
type waiter struct {
	*thread.Thread
	reentries uint32
	waits     bool // false if it was interrupted or cancelled on entry, and still holds the monitor
}

func (m *Monitor) beginWait(op string, limit thread.Limit) waiter {
	t := thread.Current()
	m.checkOwner(t.Key(), op)
	// Nobody can notify until m is released, so t is in the wait set, for all
	// that anyone can tell, from the moment it reads WAITING.
	if limit.Err() != nil || !t.Prepare(thread.InWaitSet.Within(limit), nil, m) {
		return waiter{Thread: t}
	}
	m.queue.addWaiter(t.WaitNode())
	reentries := m.reentries.Get()
	m.reentries.Set(0)
	m.release(t.Key())
	return waiter{t, reentries, true}
}

// endWait gives w its holds back, and reports whether it was notified.
func (m *Monitor) endWait(w waiter) (notified bool) {
	if !w.waits {
		return false
	}
	if notified = w.Signalled(); notified {
		m.compete(w.Thread) // Notify queued it, and a release has just woken it.
	} else {
		m.enter(w.Thread)
		m.queue.removeWaiter(w.WaitNode())
	}
	m.reentries.Set(w.reentries)
	w.Resume()
	return notified
}

// NotifyFast reports whether the caller owns m and there is nobody to notify.
func (m *Monitor) NotifyFast(key thread.Key) bool {
	return key.Exact() && m.OwnerKey() == key && !m.queue.hasWaiters()
}

// Notify moves the longest waiter to the entry queue.
func (m *Monitor) Notify(key thread.Key) {
	m.checkOwner(key.Checked(), "Notify")
	m.queue.notify(false)
}

// NotifyAll moves every waiter to the entry queue.
func (m *Monitor) NotifyAll(key thread.Key) {
	m.checkOwner(key.Checked(), "NotifyAll")
	m.queue.notify(true)
}
