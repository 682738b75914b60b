package management

import (
	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/thread"
)

// ThreadCounts counts the threads of jthread.All, so no adopted goroutine.
//
// Java: the counts of ThreadMXBean.
type ThreadCounts struct {
	Live, Daemon int

	// These change only while monitoring is on. Turning it on sets Peak, which is
	// never less than Live, to Live, and TotalStarted to 0.
	Peak, TotalStarted int
}

// Counts returns how many threads there are and have been.
//
// Java: ThreadMXBean.getThreadCount, getPeakThreadCount and their kin.
func Counts() ThreadCounts {
	threads := thread.All()
	c := ThreadCounts{
		Live:         len(threads),
		Peak:         max(len(threads), int(population.peak.Load())),
		TotalStarted: int(population.started.Load()),
	}
	for _, t := range threads {
		if t.IsDaemon() {
			c.Daemon++
		}
	}
	return c
}

var population counters

type counters struct{ live, peak, started prim.Uint64 }

func (c *counters) join() { c.reach(c.live.Add(1)) }

func (c *counters) leave() { c.live.Add(^uint64(0)) }

func (c *counters) reach(live uint64) {
	for peak := c.peak.Load(); peak < live && !c.peak.CompareAndSwap(peak, live); {
		peak = c.peak.Load()
	}
}

// reset starts the peak and the total again.
func (c *counters) reset() {
	c.started.Store(0)
	c.peak.Store(0)
	c.reach(c.live.Load())
}

// restart is reset for a tracer that will now be told of every live thread.
func (c *counters) restart() {
	c.live.Store(0)
	c.reset()
}
