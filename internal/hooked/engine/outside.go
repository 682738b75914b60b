//go:build jthreads_hooked

package engine

import (
	"runtime"
	"slices"
	"time"
)

// orphans are the mutexes that discarded goroutines held.
var orphans = map[uintptr]bool{}

func (r *run) orphanLocks() {
	for mutex, h := range r.owners {
		if h.thread.g.State != runtime.ExploreExited {
			orphans[mutex] = true
		}
	}
}

// outsideWait is how long a goroutine outside the bubble has to end a wait. Once a wait
// has outlasted it, no other at that site is given any.
const outsideWait = 2 * time.Second

// awaitOutsideOwner waits, if t has blocked on a mutex that no thread of the run holds,
// and reports whether t can go on. Nobody runs meanwhile, so that the schedule does not
// depend on what other tests do.
func (r *run) awaitOutsideOwner(t *thread) bool {
	if t.g.State != runtime.ExploreBlockedMutex || r.holdOn(t).thread != nil || orphans[t.wants] {
		return false
	}
	return r.awaitAny([]*thread{t})
}

// awaitOutsiders waits for the threads that a goroutine outside the bubble could wake,
// and reports whether one was.
func (r *run) awaitOutsiders() bool {
	r.open = slices.DeleteFunc(r.open, func(t *thread) bool { return t.g.State != runtime.ExploreBlockedOpen || t.ready })
	return r.awaitAny(r.open)
}

func (r *run) awaitAny(threads []*thread) bool {
	if !slices.ContainsFunc(threads, func(t *thread) bool { return t.site == nil || !t.site.openEnded }) {
		return false
	}
	for waited := time.Duration(0); waited < outsideWait; {
		runtime.Gosched()
		if r.collect(); slices.ContainsFunc(threads, func(t *thread) bool { return t.ready }) {
			return true
		}
		pause := min(waited/4+time.Microsecond, 10*time.Millisecond)
		time.Sleep(pause)
		waited += pause
	}
	for _, t := range threads {
		if t.site != nil {
			t.site.openEnded = true
		}
	}
	return false
}
