//go:build jthreads_hooked

package engine

import (
	"runtime"
	"slices"
	"time"
)

// A loop that waits by spinning looks just like one that works. So a loop is taken for
// work until the run has gone for patience steps with no new site and no tick of the
// clock. Its sites are then known to spin, for the rest of the search.
//
// A thread that has been round such a loop since anyone did anything else is spinning,
// and is passed over. When all are, they take random turns, which are no part of the
// schedule, until the clock moves: soon if they only read, and otherwise after busyLaps
// steps, since they may be getting somewhere. Threads that block until they wake one
// another surely are, and so never move it. Nor does anyone during a synctest.Wait.
const (
	patience = 100_000
	busyLaps = 256
)

// spinning is the part of a run that deals with spin loops and the clock.
type spinning struct {
	known     []uint32 // the ids of the sites that spin
	sites     []*site  // that the run has touched
	lastNews  int      // the step that last reached a new site, or moved the clock
	progress  int      // counts the steps outside spin loops, and the moves of the clock
	wrote     bool     // since the last progress
	readClock bool     // likewise
	lastWake  uint64   // the pulse when a thread last woke in such a loop, but not for a lock
	stride    time.Duration

	earlyTimers bool
	early       bool    // theClock was chosen over a thread
	settling    *thread // in synctest.Wait
}

// idleness counts a thread's steps in spin loops since the run's progress was as given.
type idleness struct{ idleSteps, idleSince int }

// admit readies s for use in r.
func (r *run) admit(s *site) {
	if s.run != r.token {
		s.run, s.first, s.reached, s.lastStep, s.draws = r.token, nil, false, 0, 0
		s.spins = slices.Contains(r.known, s.id)
		r.sites = append(r.sites, s)
	}
}

// noteProgress accounts for the step that t begins.
func (r *run) noteProgress(t *thread) {
	s := t.site
	if s != nil && s.spins {
		t.idleness = idleness{r.idleSteps(t) + 1, r.progress}
		if t.pending == resumes && !t.awaitedLock {
			r.lastWake = pulse
		}
	} else {
		r.makeProgress()
		r.stride = 0
	}
	if s == nil {
		return
	}
	if s.lastStep = pulse; !s.reached {
		s.reached, r.lastNews = true, r.steps
	}
	if r.steps-r.lastNews >= patience {
		r.learnSpins()
	}
}

func (r *run) makeProgress() {
	r.progress++
	r.wrote, r.readClock = false, false
}

func (r *run) learnSpins() {
	before := len(r.known)
	for _, s := range r.sites {
		if !s.spins && s.reached && pulse-s.lastStep < patience/2 {
			s.spins, r.known = true, append(r.known, s.id)
		}
	}
	if len(r.known) > before {
		r.steps -= patience // To find a loop out is no livelock.
	}
	r.lastNews = r.steps
}

func (r *run) idleSteps(t *thread) int {
	if t.idleSince != r.progress || t.site == nil || !t.site.spins {
		return 0
	}
	return t.idleSteps
}

// isSpinning reports whether t has had time for two rounds of any known loop.
func (r *run) isSpinning(t *thread) bool { return r.idleSteps(t) > 2*len(r.known) }

// chooseSpinner is choose when all who are ready are spinning.
func (r *run) chooseSpinner() *thread {
	spent := !r.wrote || !slices.ContainsFunc(r.ready, func(t *thread) bool { return r.idleSteps(t) < busyLaps })
	switch {
	case !spent, r.settling != nil, pulse < r.lastWake+busyLaps:
	case !r.bodyEnded():
		if r.readClock || r.rt.NextTick() != 0 {
			return theClock
		}
	case !slices.ContainsFunc(r.ready, func(t *thread) bool { return !t.isDaemon() || r.holdsMutex(t) }):
		return nil
	}
	return r.ready[r.rng.IntN(len(r.ready))]
}

// advanceClock moves the clock while threads can run: to the next timer, but by strides
// that double if spinners are watching it.
func (r *run) advanceClock() {
	next := r.rt.NextTick()
	if r.readClock && !r.early {
		r.stride = min(max(2*r.stride, time.Microsecond), time.Hour)
		if limit := r.rt.Now() + int64(r.stride); next == 0 || limit < next {
			next = limit
		}
	}
	r.setClock(next)
	r.early = false
}

func (r *run) setClock(now int64) {
	now = max(now, r.rt.Now())
	r.record(entry{kind: ticks, passed: time.Duration(now - r.rt.Now()), early: r.early})
	r.makeProgress()
	r.steps++
	r.lastNews = r.steps
	r.rt.SetClock(now)
}

// writes reports whether op may change what a spinner looks at.
func writes(op runtime.ExploreOp) bool {
	return op != runtime.ExploreRead && op != runtime.ExploreYield && op != runtime.ExploreNow && op != runtime.ExploreLen
}
