package jthreadtest

import (
	"flag"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/thread"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/dump"
	"github.com/jthreads/jthreads/status"
)

// A deadlock must be seen twice, this far apart, so that a test can make one on
// purpose and break it.
const lookEvery = 400 * time.Millisecond

// endOfBubble is when the clock of a synctest bubble stops.
var endOfBubble = time.Unix(0, math.MaxInt64)

var processStart = time.Now()

// A watch says when to look for a hang, and what has not moved since the last look.
type watch struct {
	start    time.Time
	limit    time.Time         // or zero
	overtime string            // what it means to reach limit
	waits    map[uint64]uint64 // the episode of each thread at the last look
}

func newWatch(tb testing.TB) *watch {
	w := &watch{start: time.Now()}
	if prim.InBubble(w.start) {
		w.limit, w.overtime = endOfBubble, "the whole bubble is blocked for ever"
		return w
	}
	var timeout time.Duration
	if f := flag.Lookup("test.timeout"); f != nil {
		timeout, _ = time.ParseDuration(f.Value.String())
	}
	deadline, timed := processStart.Add(timeout), timeout > 0 // as near as a wrapped test can tell
	switch tb := tb.(type) {
	case *testing.B:
		timed = false
	case interface{ Deadline() (time.Time, bool) }:
		deadline, timed = tb.Deadline()
	}
	if timed {
		w.limit, w.overtime = deadline.Add(-max(timeout/10, time.Second)), fmt.Sprintf("the -timeout of %v is nearly over", timeout)
	}
	return w
}

// pause returns the time until the next look. In a bubble it doubles, so that a long
// sleep costs few looks, and a hang soon uses up the clock.
func (w *watch) pause() time.Duration {
	pause := lookEvery
	if prim.InBubble(w.start) {
		pause = max(pause, time.Since(w.start))
	}
	if w.limit.IsZero() {
		return pause
	}
	return min(pause, time.Until(w.limit))
}

// expired says why there is no more time, or returns "".
func (w *watch) expired() string {
	if w.limit.IsZero() || time.Now().Before(w.limit) {
		return ""
	}
	settleBubble() // A sleep may be ending at this very instant.
	return w.overtime
}

// stuck returns the IDs of g's threads that have waited for a lock or a thread since
// the last call. It spares most looks a dump.
func (w *watch) stuck(g *jthread.Group) map[uint64]bool {
	stuck, waits := map[uint64]bool{}, map[uint64]uint64{}
	for _, t := range g.Threads() {
		if o := (*thread.Thread)(t).Observe(); o.WantsLock() || o.Kind == thread.Joining {
			if waits[t.ID()] = o.Episode; w.waits[t.ID()] == o.Episode {
				stuck[t.ID()] = true
			}
		}
	}
	w.waits = waits
	return stuck
}

// deadlockAmong names the threads of a cycle that no timeout will break, and in which
// is one of those that are stuck. It returns "" if there is none.
func deadlockAmong(s *dump.Snapshot, stuck map[uint64]bool) string {
	running := byGoroutine(s)
	for _, cycle := range slices.Concat(s.Deadlocks, s.JoinCycles) {
		var names []string
		ours, timed := false, false
		for _, g := range cycle {
			if t := running[g]; t != nil {
				names = append(names, strconv.Quote(t.Name))
				ours, timed = ours || stuck[t.ID], timed || t.State == status.TimedWaiting
			}
		}
		if ours && !timed {
			return strings.Join(names, ", ")
		}
	}
	return ""
}
