//go:build jthreads_explore

package explore

import (
	"fmt"
	"slices"
	"time"

	"github.com/jthreads/jthreads/internal/goid"
	"github.com/jthreads/jthreads/internal/prim"
)

// Forever is the shortest timeout that never expires.
const Forever = 365 * 24 * time.Hour

// An option is one way to go on from a decision: a task's index, or a case of a
// select. The first option is the default, and costs no preemption.
type option struct{ pick, cost int }

// next checks the invariants and chooses the task that takes the next step. It
// returns nil if all have ended.
func (r *Run) next() *task {
	t := r.current
	r.peeking = true
	for _, check := range r.invariants {
		check()
	}
	if r.decisions >= maxDecisions {
		r.Errorf("livelock: no end after %d steps", maxDecisions)
	}
	preemptible := !t.settling && t.behind == 0 && r.canRun(t)
	if preemptible && !r.atTurn() && (t.calm || !r.exploring() || r.search.spent == r.search.Preemptions) {
		r.decisions++
		r.peeking = false
		return t
	}
	options := r.runnable(preemptible)
	r.peeking = false
	if len(options) == 0 {
		if slices.ContainsFunc(r.tasks, func(t task) bool { return !t.ended }) {
			r.Errorf("deadlock%s", r.report.blocked(r.tasks))
		}
		return nil
	}
	var favoured uint64 // A state is another if leaving it has other costs.
	if preemptible {
		favoured = uint64(t.index) + 1
	}
	return &r.tasks[r.decide(options, favoured)]
}

func (r *Run) canRun(t *task) bool {
	return !t.ended && (t.ready == nil || t.ready() || t.timed && t.deadline <= r.now)
}

// runnable lists the tasks that could take the next step.
func (r *Run) runnable(preemptible bool) []option {
	var active, settling uint32
	earliest := Forever + r.now
	for i := range r.tasks {
		switch t := &r.tasks[i]; {
		case t.settling:
			settling |= 1 << i
		case r.canRun(t):
			active |= 1 << i
		case t.timed:
			earliest = min(earliest, t.deadline)
		}
	}
	if active == 0 {
		active = settling
	}

	options := r.options[:0]
	add := func(t *task, costly bool) {
		if costly || preemptible && t != r.current {
			options = append(options, option{t.index, 1})
		} else {
			options = append(options, option{t.index, 0})
		}
	}
	for i := range r.tasks {
		if t := &r.tasks[i]; active&(1<<i) != 0 {
			add(t, t.behind&active != 0)
		}
	}
	for i := range r.tasks {
		if t := &r.tasks[i]; active&(1<<i) == 0 && t.timed {
			add(t, t.expired && (active != 0 || t.deadline > earliest))
		}
	}
	if free := slices.IndexFunc(options, func(o option) bool { return o.cost == 0 }); free > 0 {
		options[0], options[free] = options[free], options[0]
	}
	r.options = options
	return options
}

func (r *Run) atTurn() bool { return len(r.ahead) > 0 && r.ahead[0].n == r.decisions }

// exploring reports whether the options that this run passes by are new.
func (r *Run) exploring() bool { return r.branching && len(r.ahead) == 0 && !r.inSetup }

// decide picks one of options. salt tells apart decisions in the same state.
func (r *Run) decide(options []option, salt uint64) int {
	pick := options[0].pick
	if r.atTurn() {
		turn := r.ahead[0]
		pick = int(turn.pick)
		if turn.state != 0 && turn.state != r.state(salt) ||
			!slices.ContainsFunc(options, func(o option) bool { return o.pick == pick }) {
			r.Errorf("%s", r.misfit())
		}
		r.last, r.ahead = turn, r.ahead[1:]
	} else if len(options) > 1 && r.exploring() {
		r.branching = r.search.branch(r.last, r.decisions, r.state(salt), options[1:])
	}
	r.decisions++
	return pick
}

func (r *Run) misfit() string {
	return fmt.Sprintf("turn %v does not fit: the code has changed, or %s", r.ahead[:1], notDeterministic)
}

// scheduler is a Run as package prim sees it.
type scheduler Run

func (s *scheduler) Step(op string, ready func() bool) { (*Run)(s).step(op, ready) }
func (s *scheduler) Channels() *prim.Mark              { return &s.channels }
func (s *scheduler) ID() goid.ID                       { return goid.ID(1 + s.current.index*s.search.IDStride) }

func (s *scheduler) Go(body func()) {
	s.Step("go", nil)
	(*Run)(s).spawn(body)
}

// Yield puts the caller behind every task that can run, so that a loop which
// polls and yields comes to an end. Going on regardless costs a preemption.
func (s *scheduler) Yield() {
	s.current.behind = (1<<len(s.tasks) - 1) &^ (1 << s.current.index)
	s.Step("Yield", nil)
}

func (s *scheduler) Select(op string, timeout time.Duration, cases ...func() bool) int {
	const expiry = -1
	r, t := (*Run)(s), s.current
	t.timed, t.deadline = timeout != 0 && timeout < Forever, r.now+min(timeout, Forever)
	r.step(op, func() bool { return slices.ContainsFunc(cases, func(ready func() bool) bool { return ready() }) })

	// Like Go's select, it may take any case that is ready.
	options := r.options[:0]
	for i, ready := range cases {
		if ready() {
			options = append(options, option{i, 0})
		}
	}
	if t.timed && (len(options) == 0 || !t.expired || t.deadline <= r.now) {
		options = append(options, option{expiry, 0})
	} else if t.timed {
		options = append(options, option{expiry, 1})
	}
	r.options, t.timed = options, false
	pick := r.decide(options, uint64(maxTasks+1+t.index))
	if pick == expiry {
		r.report.result("expired")
		t.expired = true
		time.Sleep(t.deadline - r.now)
		r.now = max(r.now, t.deadline)
	}
	t.note(uint64(r.now)<<8 | uint64(pick-expiry))
	return pick
}
