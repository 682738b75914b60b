//go:build jthreads_hooked

package engine

import (
	"runtime"
	"slices"
)

// locks is the part of a run that knows who holds the locks of package sync. An RWMutex
// begins with the Mutex of its writers, and so has that one's owner.
type locks struct {
	owners  map[uintptr]hold
	readers map[uintptr][]hold // with those that wait to read
}

// A hold is who has a lock, and where they took it.
type hold struct {
	thread *thread
	site   *site
}

// blocking is a thread's last operation that can block.
type blocking struct {
	blockedIn runtime.ExploreOp
	wants     uintptr
}

// perform accounts for an operation of t's, whether or not it is a step.
func (r *run) perform(t *thread, op runtime.ExploreOp, object uintptr) {
	r.wrote = r.wrote || writes(op)
	switch op {
	case runtime.ExploreLock, runtime.ExploreRLock, runtime.ExploreWait,
		runtime.ExploreSend, runtime.ExploreReceive, runtime.ExploreSelect, runtime.ExploreSleep:
		t.blocking = blocking{op, object}
	case runtime.ExploreLocked:
		if r.owners == nil {
			r.owners = map[uintptr]hold{}
		}
		r.owners[object] = hold{t, t.site}
		if t.inLibrary {
			t.locksTaken++
		}
	case runtime.ExploreUnlock:
		delete(r.owners, object)
		t.locksTaken = max(t.locksTaken-1, 0)
	case runtime.ExploreRLocked:
		if r.readers == nil {
			r.readers = map[uintptr][]hold{}
		}
		r.readers[object] = append(r.readers[object], hold{t, t.site})
	case runtime.ExploreRUnlock:
		if holds := r.readers[object]; len(holds) > 0 {
			// One goroutine may unlock for another.
			i := max(slices.IndexFunc(holds, func(h hold) bool { return h.thread == t }), 0)
			r.readers[object] = slices.Delete(holds, i, i+1)
		}
	case runtime.ExploreNow:
		r.readClock = r.readClock || !t.inLibrary
	}
}

// holdOn returns the hold that keeps t, which waits for a mutex, waiting. Its thread is
// nil if that is no thread of the run.
func (r *run) holdOn(t *thread) hold {
	owner := r.owners[t.wants]
	if owner.thread == t && t.blockedIn == runtime.ExploreLock {
		// A writer shuts out other writers, and then waits for the readers.
		for _, h := range r.readers[t.wants] {
			if reader := h.thread; reader.ready || reader.blocking != (blocking{runtime.ExploreRLock, t.wants}) ||
				reader.g.State != runtime.ExploreBlockedMutex || r.readsTwice(reader) {
				return h
			}
		}
	}
	return owner
}

func (r *run) readsTwice(t *thread) bool {
	n := 0
	for _, h := range r.readers[t.wants] {
		if h.thread == t {
			n++
		}
	}
	return n > 1
}

func (r *run) holdsMutex(t *thread) bool {
	for _, h := range r.owners {
		if h.thread == t {
			return true
		}
	}
	return false
}
