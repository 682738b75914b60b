//go:build jthreads_hooked

package engine

import (
	"cmp"
	"fmt"
	"internal/synctest"
	"os"
	"runtime"
	"strconv"
	"sync"
	"testing"

	"github.com/jthreads/jthreads/internal/hooked/child"
	"github.com/jthreads/jthreads/internal/hooked/report"
	"github.com/jthreads/jthreads/internal/hooked/search"
)

const (
	defaultSchedules = 5000

	// maxUnrepeated findings that do not come again are nondeterminism. Fewer may be due
	// to lazy initialisation, so the search goes on to look for one that does.
	maxUnrepeated = 3
)

// Only the main goroutine runs on the main thread, so no run depends on who does.
func init() { runtime.LockOSThread() }

// Test is explore.Test.
func Test(t *testing.T, body func(*testing.T), opts search.Options) {
	if x := newExplorer(t, body, opts); child.Asked == nil || child.Asked.Call == x.call {
		x.explore().Apply(t)
	}
}

// Synctest is synctest.Test under jexplore. It reports false, having done nothing, if
// that is to run as usual.
func Synctest(t *testing.T, body func(*testing.T)) bool {
	if _, on := os.LookupEnv(child.JexploreVariable); !on {
		return false
	}
	x := newExplorer(t, body, search.Options{})
	if child.Asked != nil && child.Asked.Call != x.call {
		return false // What follows may need its effects.
	}
	v := x.explore()
	v.Skipped = false // A skip ends only the body of a synctest.Test.
	v.Apply(t)
	return true
}

// An explorer carries out one call of Test or Synctest.
type explorer struct {
	t    *testing.T
	body func(*testing.T)
	opts search.Options
	call child.Call
}

func newExplorer(t *testing.T, body func(*testing.T), opts search.Options) *explorer {
	if synctest.IsInBubble() {
		panic("explore: a test cannot be explored from within a synctest bubble")
	}
	fromFlag, _ := strconv.Atoi(os.Getenv(child.JexploreVariable))
	opts.Schedules = cmp.Or(opts.Schedules, fromFlag, defaultSchedules)
	return &explorer{t, body, opts, child.NextCall(t)}
}

// oneAtATime is held to explore. Parallel tests would share the hooks' state, and be
// blamed for each other's races.
var oneAtATime sync.Mutex

// explore returns the call's verdict, or in a child does what is asked and ends the test.
func (x *explorer) explore() child.Verdict {
	oneAtATime.Lock()
	defer oneAtATime.Unlock()
	defer watch()()
	switch asked := child.Asked; {
	case asked == nil:
	case asked.Token == "":
		asked.Serve(x.t, func() any { return x.verdict() })
	default:
		token, _ := search.ParseToken(asked.Token) // The parent has just made it.
		asked.Serve(x.t, func() any { return x.replay(token).outcome(true) })
	}
	return x.verdict()
}

// verdict replays the user's token if it is this call's, and otherwise searches.
func (x *explorer) verdict() child.Verdict {
	text := os.Getenv(child.ReplayVariable)
	if text == "" {
		return x.search()
	}
	token, err := search.ParseToken(text)
	if err != nil {
		return failed("explore: %s=%q: %v\n", child.ReplayVariable, text, err)
	}
	if token.Test != x.call.Hash() {
		return x.search()
	}
	switch r := x.replay(token); {
	case r.stuck != "":
		return gaveUp(r, 1)
	case r.finding.kind != "":
		return x.found(r.outcome(true), 1, token)
	}
	// Either the bug is fixed, or the code has changed so that the token means another schedule.
	v := x.search()
	v.Text = "explore: the replayed schedule has no finding, so others are tried\n" + v.Text
	return v
}

// replay makes the run that token names.
func (x *explorer) replay(token search.Token) *run {
	s := x.newSeries()
	for s.runs < token.After && s.chooser != nil {
		if r := s.next(); r.stuck != "" {
			return r
		}
	}
	if token.Schedule == nil && s.chooser != nil {
		return s.next()
	}
	return x.play(*cmp.Or(token.Schedule, &search.Schedule{}))
}

func (x *explorer) play(s search.Schedule) *run {
	return execute(x.t, x.body, s, s.Player(), x.opts.EarlyTimers)
}

func (x *explorer) search() child.Verdict {
	var unrepeated []child.Verdict
	var r *run
	s := x.newSeries()
	for s.chooser != nil && s.spent < x.opts.Schedules && len(unrepeated) < maxUnrepeated {
		r = s.next()
		switch warmUp := s.runs == 1; {
		case r.stuck != "":
			return gaveUp(r, s.schedules())
		case r.finding.kind != "":
			if again := x.rerun(r); again.stuck != "" || again.repeats(r) {
				return x.confirm(r, again, s)
			}
			// What lazy initialisation starts is left running only once.
			if r.finding.kind != report.Leak || !warmUp {
				unrepeated = append(unrepeated, ranTwoWays(r, s.schedules(), "not when it was run again"))
			}
		case r.skipped && warmUp:
			return child.Verdict{Text: unindent(r.output), Skipped: true}
		case s.restarts > maxRestarts:
			return failed("%sRuns that made the same choices took different steps, %d times over, so they cannot be enumerated.\n%s",
				report.Heading(report.Nondeterminism, s.schedules()), s.restarts, uncontrolled)
		}
	}
	switch {
	case len(unrepeated) > 0:
		return unrepeated[0]
	case !x.opts.Exhaustive:
		return child.Verdict{Text: fmt.Sprintf("%sexplore: no finding in %d schedules\n", unindent(r.output), s.spent)}
	case s.chooser != nil:
		return failed("explore: Exhaustive(%d) needs more than Schedules(%d), in which there was no finding\n",
			x.opts.Preemptions, x.opts.Schedules)
	}
	return child.Verdict{Text: fmt.Sprintf("%sexplore: no finding in all %d schedules with at most %d preemptions\n",
		unindent(r.output), s.spent, x.opts.Preemptions)}
}

func failed(format string, args ...any) child.Verdict {
	return child.Verdict{Text: fmt.Sprintf(format, args...), Failed: true}
}

func gaveUp(r *run, schedules int) child.Verdict {
	return failed("explore: gave up in schedule %d\n%s", schedules, r.stuck)
}
