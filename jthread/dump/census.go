package dump

import (
	"slices"

	"github.com/jthreads/jthreads/internal/thread"
	"github.com/jthreads/jthreads/status"
)

// A sighting is one thread as it was seen.
type sighting struct {
	t *thread.Thread
	thread.Observation

	// owner holds Lock or is being joined. It is 0 if that is nobody, or t.
	owner thread.Key
}

func sight(t *thread.Thread) sighting { return sighting{t: t, Observation: t.Observe()} }

func (s *sighting) waiting() bool {
	return s.Status&(status.BitWaiting|status.BitBlockedOnMonitorEnter) != 0
}

// joined returns the thread that s was joining, or nil.
func (s *sighting) joined() *thread.Thread {
	if s.Kind != thread.Joining {
		return nil
	}
	return s.Blocker.(*thread.Thread)
}

// stuck reports whether s was waiting for its owner to go on.
func (s *sighting) stuck() bool {
	return s.WantsLock() || s.joined() != nil && s.Status == status.WordInObjectWait
}

// stillWaiting reports whether the wait that was seen has lasted until now.
func (s *sighting) stillWaiting() bool { return s.t.Observe().Episode == s.Episode }

// A census is a look at every thread, taken while they run.
type census struct {
	sightings []sighting
	// heldUp finds, for any identity of a goroutine, the sighting of the stuck
	// thread that keeps it from running.
	heldUp map[thread.Key]int
}

// candidates returns the live threads and the adopted ones that seem to wait. The
// other adopted ones can be thousands, since they outlast their goroutines.
func candidates() []*thread.Thread {
	adopted := slices.DeleteFunc(thread.Adopted(), func(t *thread.Thread) bool { return t.Status() == status.WordRunnable })
	return append(thread.All(), adopted...)
}

// takeCensus reads every wait, and only then any owner; see [census.cycles].
func takeCensus() *census {
	threads := candidates()
	c := &census{sightings: make([]sighting, len(threads)), heldUp: map[thread.Key]int{}}
	for i, t := range threads {
		c.sightings[i] = sight(t)
	}

	// A lock is read once, or two waiters that it passes between could each see
	// the other as its owner.
	owners := map[thread.Lock]thread.Key{}
	for i := range c.sightings {
		s := &c.sightings[i]
		if s.Lock != nil {
			owner, read := owners[s.Lock]
			if !read {
				owner = s.Lock.OwnerKey()
				owners[s.Lock] = owner
			}
			// A waiter owns its lock while it is being handed over, and at the
			// start of Wait.
			if owner != s.t.Key() {
				s.owner = owner
			}
		} else if t := s.joined(); t != nil && t.Goroutine() != 0 {
			s.owner = t.Key()
		}
		if s.owner != 0 && s.stuck() {
			c.heldUp[thread.Key(s.t.Goroutine())] = i // It may never have been adopted.
			for t := s.t; t != nil; t = t.Outer() {
				c.heldUp[t.Key()] = i
			}
		}
	}
	return c
}
