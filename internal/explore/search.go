//go:build jthreads_explore

package explore

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
)

// A Scenario is a small concurrent program, and how far to explore it.
type Scenario struct {
	// Preemptions bounds how often a schedule stops a goroutine that could go
	// on. Zero means 2. Switches from one that blocks or ends are not counted.
	Preemptions int
	// Outcomes are the names passed to [Run.Reach]. Each must be reached in some
	// schedule, so a scenario cannot quietly stop testing its race.
	Outcomes []string
	// IDStride is the distance between goroutine ids, for making them collide in
	// the library's tables. Zero means 1.
	IDStride int
	// Body runs on the goroutine "main".
	Body func(r *Run)
}

// The environment variables that Check reads.
const (
	scheduleVariable    = "JTHREADS_SCHEDULE"    // run only this schedule, and print it
	preemptionsVariable = "JTHREADS_PREEMPTIONS" // replace every scenario's bound
)

// Check runs s through every schedule, and fails t with the steps of a failing
// one that has the fewest preemptions. Checks cannot run in parallel.
func Check(t *testing.T, s Scenario) {
	t.Helper()
	if text := os.Getenv(scheduleVariable); text != "" {
		turns, err := parseSchedule(text)
		require.NoError(t, err)
		rep := replay(t, s, turns)
		if rep.failure != "" {
			t.Fatal(rep)
		}
		t.Log(rep)
		return
	}
	if text := os.Getenv(preemptionsVariable); text != "" {
		var err error
		s.Preemptions, err = strconv.Atoi(text)
		require.NoError(t, err, preemptionsVariable)
	}
	x := newSearch(s)
	if rep := x.run(t); rep != nil {
		t.Fatalf("%v\nreplay: %s=%v go test -tags jthreads_explore -v -run '^%s$' ./internal/explore",
			rep, scheduleVariable, rep.schedule, t.Name())
	}
	t.Logf("%d schedules, up to %d preemptions", x.schedules, x.Preemptions)
	require.ElementsMatch(t, s.Outcomes, slices.Collect(maps.Keys(x.reached)), "outcomes: A is declared, B was reached")
}

// A search runs all schedules without a preemption, then all with one, and so
// on. Each run follows its turns, takes the default from there, and queues the
// choices that it passes by. It stops queueing at a state that has been seen,
// which was then reached with no more preemptions than now.
type search struct {
	Scenario
	queues    [][]*turn // by preemptions
	spent     int       // the preemptions of the queue in hand
	seen      map[uint64]struct{}
	reached   map[string]bool
	schedules int
	unpruned  bool // ignore seen, to test that pruning loses nothing
}

func newSearch(s Scenario) *search {
	s.Preemptions, s.IDStride = cmp.Or(max(s.Preemptions, 0), 2), cmp.Or(s.IDStride, 1)
	x := &search{Scenario: s, seen: map[uint64]struct{}{}, reached: map[string]bool{}}
	x.queues = make([][]*turn, s.Preemptions+1)
	x.queues[0] = []*turn{nil}
	return x
}

// run returns the report of the first schedule to fail, or nil.
func (x *search) run(t *testing.T) *report {
	var turns schedule
	var failure string
	for failure == "" && x.more() {
		inBubble(t, x, func(r *Run) {
			// A new bubble turns the clock back before it can overflow.
			for start := time.Now(); failure == "" && x.more() && time.Since(start) < 100*Forever; {
				turns = path(x.pop(), turns)
				failure = r.execute(turns)
			}
		})
	}
	if failure == "" {
		return nil
	}
	rep := replay(t, x.Scenario, turns)
	if rep.failure == "" {
		rep.failure = fmt.Sprintf("%s: a replay did not fail with: %s", notDeterministic, failure)
	}
	return rep
}

func (x *search) more() bool {
	for x.spent < x.Preemptions && len(x.queues[x.spent]) == 0 {
		x.spent++
	}
	return len(x.queues[x.spent]) > 0
}

func (x *search) pop() *turn {
	q := x.queues[x.spent]
	x.queues[x.spent] = q[:len(q)-1]
	x.schedules++
	return q[len(q)-1]
}

// branch queues the affordable ones of options, as turns after last at decision
// n. It reports false if it has done so from this state before.
func (x *search) branch(last *turn, n int32, state uint64, options []option) bool {
	affordable := func(o option) bool { return x.spent+o.cost <= x.Preemptions }
	if !slices.ContainsFunc(options, affordable) {
		return true
	}
	if _, seen := x.seen[state]; seen && !x.unpruned {
		return false
	}
	x.seen[state] = struct{}{}
	for _, o := range options {
		if affordable(o) {
			q := &x.queues[x.spent+o.cost]
			*q = append(*q, &turn{last, state, n, int32(o.pick)})
		}
	}
	return true
}

// replay runs one schedule and records its steps.
func replay(t *testing.T, s Scenario, turns schedule) *report {
	rep := &report{schedule: turns}
	inBubble(t, newSearch(s), func(r *Run) {
		r.report = rep
		rep.failure = r.execute(turns)
	})
	return rep
}

// inBubble gives f a Run whose clock is virtual.
func inBubble(t *testing.T, x *search, f func(*Run)) {
	synctest.Test(t, func(*testing.T) {
		r := newRun(x)
		defer r.close()
		f(r)
	})
}
