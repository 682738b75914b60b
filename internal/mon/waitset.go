package mon

import "github.com/jthreads/jthreads/internal/thread"

// Wait releases m, waits to be notified, and takes m again. Misuse is blamed on
// the public call op.
func (m *Monitor) Wait(op string, limit thread.Limit) (notified bool, err error) {
	t := thread.Current()
	if m.OwnerKey() != t.Key() {
		panicNotOwner(op)
	}
	// Nobody can notify until m is released, so t is in the wait set, for all
	// that anyone can tell, from the moment it reads WAITING.
	if limit.Err() != nil || !t.Prepare(thread.InWaitSet.Within(limit), nil, m) {
		return false, t.Cause(limit)
	}
	m.waiters.Push(&t.WaitNode)
	reentries := m.reentries.Get()
	m.reentries.Set(0)
	m.edge.Release()
	m.release()

	if notified = t.Await(limit); notified {
		m.compete(t) // Notify queued t, and a release has just woken it.
	} else {
		m.enter(t)
		m.waiters.Remove(&t.WaitNode)
	}
	m.edge.Acquire()
	m.reentries.Set(reentries)
	t.Resume()
	if notified {
		return true, nil
	}
	return false, t.Cause(limit)
}

// Notify moves the longest waiter to the entry queue.
func (m *Monitor) Notify() {
	m.checkOwner("Notify")
	for !m.waiters.Empty() {
		if m.notifyFront() {
			return
		}
	}
}

// NotifyAll moves every waiter to the entry queue.
func (m *Monitor) NotifyAll() {
	m.checkOwner("NotifyAll")
	for !m.waiters.Empty() {
		m.notifyFront()
	}
}

// notifyFront takes the longest waiter out of the wait set, and reports whether
// it accepted the notification. One that has just given up does not, and queues
// for m by itself.
func (m *Monitor) notifyFront() bool {
	t := m.waiters.Pop()
	if !t.Claim() {
		return false
	}
	m.entry.Push(&t.EntryNode) // The wake-up it is owed comes with its turn.
	return true
}
