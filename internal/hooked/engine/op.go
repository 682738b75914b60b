//go:build jthreads_hooked

package engine

import (
	"fmt"
	"path"
	"runtime"
	"strings"

	"github.com/jthreads/jthreads/internal/hooked/report"
)

// A loop that makes no step is given some, so that it can be seen to spin: after so
// many readings of the clock, or operations of any kind, each further one is a step.
const (
	maxQuietReadings = 1_000
	maxQuietOps      = 100_000
)

// The objects of steps that may touch anything of their kind.
const (
	anyOfLibrary uintptr = iota + 1
	anyChannel
)

// pulse counts the steps of all runs.
var pulse uint64

// call is what a thread remembers in order to tell one call from the next. A call has
// no hook of its own: it is seen only by its operations.
type call struct {
	lastSite   *site
	locksTaken int // by the library in this step, and not yet released
	quietOps   int // since the last operation that was a step in its own right

	inLibrary     bool // its last operation was the library's
	usesLibrary   bool
	usesOtherCode bool
}

// Op implements runtime.ExploreScheduler.
func (r *run) Op(op runtime.ExploreOp, object uintptr, hash uint64) runtime.ExploreVerdict {
	t := r.current
	switch op {
	case runtime.ExploreLocked, runtime.ExploreRLocked:
		r.perform(t, op, object)
		return runtime.ExploreIgnore
	case runtime.ExploreFailed:
		if r.checkRaces(); r.finding.kind == "" {
			r.failedIn = callers()
			r.fail(finding{kind: report.Failure, place: placeOf(r.failedIn)}, fails)
		}
		return runtime.ExploreIgnore
	}

	s := stackOf(hash, op)
	r.admit(s.site)
	r.identify(t, s)
	if !t.isStep(s, op) {
		r.perform(t, op, object)
		return runtime.ExploreIgnore
	}

	t.pending, t.site, t.op, t.object = performs, s.site, op, object
	switch {
	case s.role == inLibrary:
		// What it does with object happens now, since no other step can tell.
		r.perform(t, op, object)
		t.object = anyOfLibrary
		if op != runtime.ExploreYield {
			t.op = runtime.ExploreRead
		}
	case op == runtime.ExploreGo:
		r.record(entry{thread: t, kind: performs, site: s.site})
		t.pending = goesOn
	case op == runtime.ExploreSettle:
		r.makeUnready(t)
		r.record(entry{thread: t, kind: performs, site: s.site})
		r.recordWait(wait{state: "waits for the others to block"})
		t.pending, t.blockedIn, r.settling = resumes, op, t
	case op >= runtime.ExploreSend && op <= runtime.ExploreSelect:
		t.object = anyChannel
	}
	if r.next = r.choose(); r.next != t {
		return runtime.ExplorePause
	}
	r.next = nil
	r.begin(t)
	return runtime.ExploreGoOn
}

// isStep reports whether op, which t makes with stack s, is a step.
func (t *thread) isStep(s *stack, op runtime.ExploreOp) bool {
	t.quietOps++
	switch {
	case op == runtime.ExploreNow:
		return t.quietOps > maxQuietOps || t.quietOps > maxQuietReadings && s.role == always
	case s.role == never, op == runtime.ExploreGo && s.role != always:
		return t.quietOps > maxQuietOps && op != runtime.ExploreGo
	}

	again := s.seen == pulse
	moved := t.lastSite != s.site && (t.lastSite != nil || s.site.action != "")
	if s.seen, t.lastSite = pulse, s.site; s.site.first == nil {
		s.site.first = s
	}
	var step bool
	switch {
	case s.role == always, moved, op == runtime.ExploreYield, s.role == inContext && op == runtime.ExploreLock:
		step = true
	case t.locksTaken > 0:
	case s.site.action == "":
		step = again && op != runtime.ExploreRead
	default:
		step = s == s.site.first // It has been called again.
	}
	if step {
		t.quietOps = 0
	}
	return step || t.quietOps > maxQuietOps
}

// identify notes what an operation with stack s says about who t is.
func (r *run) identify(t *thread, s *stack) {
	t.inLibrary = s.role == inLibrary
	t.usesLibrary = t.usesLibrary || t.inLibrary
	t.usesOtherCode = t.usesOtherCode || s.site.action != ""
	if t.usesLibrary && (t.library == nil || t.lastSite != s.site) {
		if found := runtime.ExploreLibrary.Thread(t.g.ID); found != nil {
			t.library = found
		}
	}
}

// Choose implements runtime.ExploreScheduler.
func (r *run) Choose(n int) int {
	if r.choosesFreely() || r.isSpinning(r.current) {
		return r.rng.IntN(n)
	}
	return r.chooser.Case(n)
}

// Random implements runtime.ExploreScheduler. Each site has a series of its own, so a
// draw that is made only on first use shifts no other.
func (r *run) Random(hash uint64) uint64 {
	s := stackOf(hash, opRandom).site
	r.admit(s)
	s.draws++
	x := uint64(r.schedule.Seed)<<32 | uint64(s.id) + s.draws*0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9 // SplitMix64
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// Describe implements runtime.ExploreScheduler.
func (*run) Describe(v any) string { return fmt.Sprint(v) }

// Crash implements runtime.ExploreScheduler.
func (r *run) Crash(message string) {
	frames := callers()
	var trace strings.Builder
	for _, f := range frames {
		if f.isUsers() {
			fmt.Fprintf(&trace, "\n    %s in %s", f.place(), path.Base(f.Function))
		}
	}
	r.current.usesOtherCode = true
	r.fail(finding{kind: report.Panic, place: placeOf(frames), message: message + trace.String()}, panics)
}

// fail is find for what the current thread has just done.
func (r *run) fail(f finding, how entryKind) {
	r.checkRaces()
	r.record(entry{thread: r.current, kind: how, site: &site{place: f.place}})
	r.find(f)
}
