package dump

import (
	"runtime"
	"time"
)

// Take returns a dump of the program's threads. It stops the world once, as
// [runtime.Stack] does, and waits for no monitor or lock. On systems other than
// Linux and macOS, deep stacks can make it stop the world again for more room.
//
// States are read one by one, and stacks just afterwards, so the state and the
// stack of a busy thread may disagree. What a dump says of a cycle, or of an
// owner that has ended, has been confirmed.
//
// Java: ThreadMXBean.dumpAllThreads.
func Take() *Snapshot {
	// Not local time: finding the zone would order the callers for the detector.
	s := &Snapshot{Version: formatVersion, Time: time.Now().UTC(), GoVersion: runtime.Version()}
	before := countCallbacks()
	c := takeCensus()
	for _, cycle := range c.cycles() {
		goroutines := make([]uint64, len(cycle))
		for i, member := range cycle {
			goroutines[i] = uint64(member.t.Goroutine())
		}
		if cycle.joins() {
			s.JoinCycles = append(s.JoinCycles, goroutines)
		} else {
			s.Deadlocks = append(s.Deadlocks, goroutines)
		}
	}
	s.Threads = newSurvey(c, before).threads()
	return s
}
