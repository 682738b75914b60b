//go:build jthreads_hooked

package engine

import (
	"cmp"
	"internal/race"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/jthreads/jthreads/internal/hooked/report"
	"github.com/jthreads/jthreads/internal/hooked/search"
)

const (
	// After horizon steps the choices are random, and so fair, whatever the schedule.
	horizon = 200_000
	// maxSteps is the length of a livelock.
	maxSteps = 500_000
	// After a finding, a run has drainSteps to end, so that it holds no lock in the next.
	drainSteps = 50_000
)

// A run executes one schedule. It implements runtime.ExploreScheduler.
type run struct {
	rt       *runtime.ExploreRun
	token    *runToken
	schedule search.Schedule
	chooser  search.Recorder
	rng      *rand.Rand // for the choices that are not the schedule's
	point    search.Point

	threads []*thread // by id; the first runs the body
	ready   []*thread // by id
	open    []*thread // those that have blocked on something outside the bubble
	current *thread   // the last to take a step
	next    *thread   // chosen already, on current's stack

	steps, limit int // towards a livelock
	work         int // all the steps
	races        int // that the detector had reported before
	locks
	spinning
	log []entry

	// The results.
	finding         finding
	failedIn        []frame // the stack of a failure
	stuck           string  // why it was given up
	output          string  // what the body logged
	skipped, untidy bool    // the body skipped; goroutines were left
}

// A finding is the first thing that went wrong in a run.
type finding struct {
	kind    report.Kind // or ""
	place   report.Place
	message string
	waits   []wait
}

// A thread is a goroutine of a run.
type thread struct {
	id      int
	g       *runtime.ExploreG
	library runtime.ExploreThread // if it is one of the library's threads

	born      int // the index in the log of the step that started it
	bornInLog bool

	ready, ended bool
	awaitedLock  bool      // in its last wait
	pending      entryKind // what its next step is
	site         *site     // of that step, or of the one that it is blocked in
	op           runtime.ExploreOp
	object       uintptr

	call
	blocking
	idleness
}

// theClock is who is chosen when time is to pass.
var theClock = new(thread)

// execute runs body on the schedule, with its choices made by chooser.
func execute(t *testing.T, body func(*testing.T), s search.Schedule, chooser search.Chooser, earlyTimers bool) *run {
	r := &run{token: new(runToken), schedule: s, limit: maxSteps, races: race.Errors(), log: spareLog}
	spareLog = nil
	r.chooser.Chooser, r.rng = chooser, rand.New(rand.NewPCG(uint64(s.Seed), 0))
	r.known, r.earlyTimers = slices.Clip(s.Spins), earlyTimers

	test := testing.NewExploreTest(t)
	r.rt = runtime.ExploreStart(r, uint64(s.Seed), func() { test.Run(body) })
	for more := true; more && r.stuck == ""; {
		more = r.turn()
	}
	if r.stuck != "" {
		r.rt.End()
		return r
	}
	r.judge()
	r.tidy()

	var failed bool
	if r.output, failed, r.skipped = test.End(); failed {
		r.find(finding{kind: report.Failure}) // by a goroutine outside the bubble
	}
	r.placeFailure()
	if r.finding.kind == "" {
		clear(r.log)
		spareLog, r.log = r.log[:0], nil
	}
	return r
}

// spareLog is the log of a run that had no story to tell.
var spareLog []entry

// placeFailure moves a failure to the line that its message names, past test helpers.
func (r *run) placeFailure() {
	for _, f := range r.failedIn {
		if f.isUsers() && strings.Contains(r.output, " "+f.place().String()+": ") {
			r.finding.place = f.place()
			r.log[len(r.log)-1].site.place = f.place()
			return
		}
	}
}

// turn runs a thread, or moves the clock. It reports false if the run is over.
func (r *run) turn() bool {
	t := r.next
	if r.next = nil; t == nil {
		t = r.choose()
	}
	switch t {
	case nil:
		return r.steps < r.limit && r.unblock()
	case theClock:
		r.advanceClock()
	default:
		r.begin(t)
		r.resume(t)
	}
	return true
}

// unblock is called when nobody can run, or only daemons that spin. It reports whether it has done
// something about that, in the order that synctest would.
func (r *run) unblock() bool {
	timer := r.rt.NextTimer()
	switch {
	case timer != 0 && timer <= r.rt.Now():
		r.setClock(r.rt.Now())
	case r.awaitOutsiders():
	case r.settling != nil:
		r.makeReady(r.settling)
		r.settling = nil
	case timer != 0 && !r.bodyEnded():
		r.setClock(timer)
	default:
		return false
	}
	return true
}

func (r *run) bodyEnded() bool { return r.threads[0].ended }

// choose returns who is to take the next step, or theClock, or nil if neither can.
func (r *run) choose() *thread {
	r.collect()
	r.checkRaces()
	if len(r.ready) == 0 || r.steps >= r.limit {
		return nil
	}
	p := &r.point
	p.Ready, p.Current = p.Ready[:0], -1
	for _, t := range r.ready {
		if r.isSpinning(t) {
			continue
		}
		if t == r.current && t.pending != resumes {
			p.Current = len(p.Ready)
		}
		p.Ready = append(p.Ready, t.offer())
	}
	switch {
	case len(p.Ready) == 0:
		return r.chooseSpinner()
	case r.choosesFreely():
		return r.threads[p.Ready[r.rng.IntN(len(p.Ready))].ID]
	}
	p.Timer = r.earlyTimers && !r.bodyEnded() && r.rt.NextTick() != 0
	i := r.chooser.Pick(p)
	if i == search.Clock {
		r.early = true
		return theClock
	}
	return r.threads[p.Ready[i].ID]
}

// choosesFreely reports whether the schedule's say is over.
func (r *run) choosesFreely() bool { return r.steps >= horizon || r.finding.kind != "" }

// offer describes t's next step to a Chooser.
func (t *thread) offer() search.Goroutine {
	g := search.Goroutine{ID: t.id, Site: uint64(t.pending), AfterGo: t.pending == goesOn}
	if t.site != nil {
		g.Site |= uint64(t.site.id) << 8
	}
	if t.pending == performs {
		g.Object, g.Yields = t.object, t.op == runtime.ExploreYield
	}
	return g
}

// collect takes in the goroutines that have been started or woken.
func (r *run) collect() {
	for g := r.rt.Woken(); g != nil; g = r.rt.Woken() {
		t, _ := g.Data.(*thread)
		if t == nil {
			t = &thread{id: len(r.threads), g: g, born: len(r.log) - 1, bornInLog: r.finding.kind == "", pending: starts}
			g.Data, r.threads = t, append(r.threads, t)
		}
		r.makeReady(t)
	}
}

func (r *run) readyIndex(t *thread) int {
	i, _ := slices.BinarySearchFunc(r.ready, t.id, func(t *thread, id int) int { return cmp.Compare(t.id, id) })
	return i
}

func (r *run) makeReady(t *thread) {
	t.ready, r.ready = true, slices.Insert(r.ready, r.readyIndex(t), t)
}

func (r *run) makeUnready(t *thread) {
	i := r.readyIndex(t)
	t.ready, r.ready = false, slices.Delete(r.ready, i, i+1)
}

// begin accounts for the step that t is about to take.
func (r *run) begin(t *thread) {
	r.current, t.locksTaken = t, 0
	r.steps++
	r.work++
	pulse++
	if r.finding.kind == "" {
		r.point.History = (r.point.History ^ t.offer().Site ^ uint64(t.id)<<40) * 0x100000001b3
	}
	r.record(entry{thread: t, kind: t.pending, site: t.site})
	r.noteProgress(t)
	if t.pending == performs {
		r.perform(t, t.op, t.object)
	}
}

// resume runs t until another is chosen, or it blocks or ends.
func (r *run) resume(t *thread) {
	for {
		if !r.rt.Resume(t.g) {
			r.stuck = r.whyStuck(t)
			return
		}
		if t.g.State == runtime.ExplorePaused {
			return
		}
		r.makeUnready(t)
		if !r.awaitOutsideOwner(t) {
			break
		}
	}
	t.pending = resumes
	if t.g.State == runtime.ExploreBlockedOpen && !slices.Contains(r.open, t) {
		r.open = append(r.open, t)
	}
	if t.ended = t.g.State >= runtime.ExploreCrashed; t.ended {
		r.recordEnd()
	} else {
		w := r.waitOf(t)
		t.awaitedLock = w.owner != nil
		r.recordWait(w)
	}
}

// find makes f the run's finding, unless it has one.
func (r *run) find(f finding) {
	if r.checkRaces(); r.finding.kind == "" {
		r.finding, r.limit = f, min(r.limit, r.steps+drainSteps)
	}
}

func (r *run) checkRaces() {
	if race.Enabled && r.races != race.Errors() {
		r.races = race.Errors()
		r.record(entry{thread: r.current, kind: races})
		r.find(finding{kind: report.Race, message: "The race detector has printed the two accesses. " +
			"The later one is in the last step."})
	}
}

// tidy ends the run, and disposes of the goroutines that are left.
func (r *run) tidy() {
	r.collect()
	for _, t := range r.threads {
		if t.g.State != runtime.ExploreExited {
			r.untidy = true
			r.rt.Discard(t.g)
		}
	}
	r.rt.End()
	r.orphanLocks()
	for _, t := range r.threads {
		if t.g.State != runtime.ExploreExited && t.library != nil {
			t.library.Abandon()
		}
	}
}
