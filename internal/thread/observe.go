package thread

import "github.com/jthreads/jthreads/status"

// An Observation is what a thread was doing at one instant.
type Observation struct {
	Status status.Word

	// The rest is set only if the thread was waiting or blocked.

	// Episode differs between any two waits of one thread.
	Episode uint64
	Reason
}

// Observe returns what t is doing. It adds no race edge, and never waits for
// more than a few instructions of another thread.
//
// The reason for a wait is in plain variables, so that waiting costs no more than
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
	why := t.reason()
	if w.relocking() {
		why = why.relocking()
	}
	return Observation{w.status(), t.waits().episode.Get(), why}
}

func (t *Thread) reason() Reason {
	w := t.waits()
	return Reason{w.kind.Get(), w.blocker.Get(), w.lock.Get()}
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
