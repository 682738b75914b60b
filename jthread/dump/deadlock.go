package dump

import (
	"slices"

	"github.com/jthreads/jthreads/jthread"
)

// FindDeadlocks returns the cycles of threads that wait for each other's
// monitors and locks, or nil. In a cycle each thread waits for the next, and the
// last for the first, which has the lowest ID. A thread that only waits for a
// cycle is not part of it.
//
// Each cycle is returned once, and existed at some instant during the call. As
// in Java, it counts even if a timeout or an interrupt could break it, and a
// read lock, which has no owner, forms none. A cycle through Join is not
// returned, but is in [Snapshot.JoinCycles].
//
// It does not stop the world, and searches in time linear in the threads.
//
// Java: ThreadMXBean.findDeadlockedThreads.
func FindDeadlocks() [][]*jthread.Thread {
	var deadlocks [][]*jthread.Thread
	for _, c := range takeCensus().cycles() {
		if c.joins() {
			continue
		}
		threads := make([]*jthread.Thread, len(c))
		for i, s := range c {
			threads[i] = (*jthread.Thread)(s.t)
		}
		deadlocks = append(deadlocks, threads)
	}
	return deadlocks
}

// A cycle is threads that each wait for the next.
type cycle []*sighting

func (c cycle) joins() bool {
	return slices.ContainsFunc(c, func(s *sighting) bool { return s.joined() != nil })
}

// confirmed reports whether c existed. If each member is in the wait that it
// was in before any owner was read, it could release nothing in between, so all
// that was read was true at once.
func (c cycle) confirmed() bool {
	return !slices.ContainsFunc(c, func(s *sighting) bool { return !s.stillWaiting() })
}

// fromOldest returns c turned to begin with its lowest ID.
func (c cycle) fromOldest() cycle {
	oldest := 0
	for i, s := range c {
		if s.t.ID() < c[oldest].t.ID() {
			oldest = i
		}
	}
	return slices.Concat(c[oldest:], c[:oldest])
}

// cycles returns the confirmed cycles. A thread waits for one other at most, so
// a walk from it ends, meets an earlier walk, or meets itself.
func (c *census) cycles() []cycle {
	var (
		cycles []cycle
		path   cycle
		walked = make([]bool, len(c.sightings))
	)
	for i := range c.sightings {
		path = path[:0]
		goesOn := c.sightings[i].stuck()
		for goesOn && !walked[i] {
			walked[i] = true
			path = append(path, &c.sightings[i])
			i, goesOn = c.heldUp[c.sightings[i].owner]
		}
		if start := slices.Index(path, &c.sightings[i]); goesOn && start >= 0 && path[start:].confirmed() {
			cycles = append(cycles, path[start:].fromOldest())
		}
	}
	return cycles
}
