package mon

import "github.com/jthreads/jthreads/internal/thread"

// Wait releases m, waits to be notified, and takes m again. Misuse is blamed on
// the public call op.
func (m *Monitor) Wait(op string, terms thread.Terms) (notified bool, err error) {
	t := thread.Current()
	m.checkOwner(t.Key(), op)
	// Nobody can notify until m is released, so t is in the wait set, for all
	// that anyone can tell, from the moment it reads WAITING.
	if terms.Err() != nil || !t.Prepare(thread.Reason{Kind: thread.InWaitSet, Lock: m}, terms) {
		return false, t.Check(terms)
	}
	reentries := m.reentries.Get()
	m.reentries.Set(0)
	if terms.Expired() {
		m.passTurn(t, terms)
	} else {
		m.queue.addWaiter(t.WaitNode())
		m.release(t.Key())
		if notified = t.Await(terms); notified {
			m.compete(t) // Notify queued it, and a release has just woken it.
		} else {
			if !m.seize(t.Key()) {
				t.Relock()
				m.enter(t)
			}
			m.queue.removeWaiter(t.WaitNode())
		}
	}
	m.reentries.Set(reentries)
	t.Resume()
	if notified {
		return true, nil
	}
	return false, t.Check(terms)
}

// passTurn is a wait with no time. The owner t goes to the back of the entry
// queue, or a loop of these would keep the successor from ever running.
func (m *Monitor) passTurn(t *thread.Thread, terms thread.Terms) {
	t.Await(terms)
	t.Relock()
	m.admitArrivals()
	m.queue.addEntrant(t.EntryNode())
	m.release(t.Key())
	t.Await(thread.Terms{})
	m.compete(t)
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
