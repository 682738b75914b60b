package thread

import "github.com/jthreads/jthreads/status"

// An Observation is what a thread was doing at one instant.
type Observation struct {
	Status status.Word

	// The rest is set only if the thread was waiting or blocked.

	// Episode differs between any two waits of one thread.
	Episode uint64
	// Blocker is what it parked on, or the *Thread that it was joining.
	Blocker any
	// Lock is the monitor or lock that it was waiting for or on.
	Lock Lock
	// InWaitSet means that it was waiting for a notification or signal, and did
	// not want Lock yet.
	InWaitSet bool
	// Relocking means that it had left the wait set and wanted Lock back.
	Relocking bool
}

// Observe returns what t is doing. It adds no race edge, and never waits for
// more than a few instructions of another thread.
//
// The details of a wait are plain variables, so that waiting costs no more than
// its one atomic step. An observer pins the word while it reads them, and a
// thread that resumes from a pinned wait lets the observer finish first.
func (t *Thread) Observe() Observation {
	t.mu.Lock()
	defer t.mu.Unlock()
	w := t.state.pin()
	if !w.waiting() {
		return Observation{Status: w.status()}
	}
	defer t.state.clear(pinned)
	return Observation{
		Status:    w.status(),
		Episode:   t.episode.Get(),
		Blocker:   t.blocker.Get(),
		Lock:      t.lock.Get(),
		InWaitSet: w.inWaitSet(),
		Relocking: w.has(relocks) && !w.inWaitSet(),
	}
}

// awaitObserver returns once the observer that pinned t has finished.
func (t *Thread) awaitObserver() {
	t.mu.Lock()
	t.mu.Unlock() //nolint:staticcheck // Only the wait matters.
}

// ParkBlocker returns what t is parked on, or nil.
func (t *Thread) ParkBlocker() any {
	if o := t.Observe(); o.Status&status.BitParked != 0 {
		return o.Blocker
	}
	return nil
}
