//go:build jthreads_hooked

package engine

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/jthreads/jthreads/internal/hooked/report"
)

// An entry is a line of a run's log, which ends at its finding.
type entry struct {
	thread *thread
	site   *site
	wait   *wait         // that the step ended in
	passed time.Duration // for ticks
	kind   entryKind
	early  bool // for ticks
	last   bool // the thread ended in this step
}

type entryKind uint8

const (
	// The kinds of step.
	starts   entryKind = iota
	performs           // the operation or call at its site
	goesOn             // from a go statement
	resumes            // from a wait

	ticks
	fails
	panics
	races
)

func (r *run) record(e entry) {
	if r.finding.kind == "" {
		r.log = append(r.log, e)
	}
}

func (r *run) recordWait(w wait) {
	if r.finding.kind == "" {
		r.log[len(r.log)-1].wait = &w
	}
}

func (r *run) recordEnd() {
	if r.checkRaces(); r.finding.kind == "" {
		r.log[len(r.log)-1].last = true
	}
}

// A cast is the threads of a run that its report speaks of.
type cast struct {
	names map[*thread]string // no two alike
	byKey map[uint64]*thread
}

func (r *run) cast() cast {
	c, uses := cast{map[*thread]string{}, map[uint64]*thread{}}, map[string]int{}
	for _, t := range r.threads {
		name, numbered := "goroutine", true
		switch {
		case t.isHelper():
			continue
		case t.library != nil && t.library.Name() != "":
			name, numbered = report.Name(t.library.Name()), false
			c.byKey[t.library.Key()] = t
		case t.id == 0:
			name, numbered = "body", false
		case r.log[t.born].kind == ticks:
			name = "timer"
		}
		if uses[name]++; numbered {
			name += " " + strconv.Itoa(uses[name])
		} else if uses[name] > 1 {
			name += " #" + strconv.Itoa(uses[name])
		}
		c.names[t], c.byKey[t.Key()] = name, t
	}
	return c
}

// owner returns the thread that w is for, or nil.
func (c cast) owner(w wait) *thread {
	if w.owner == nil {
		return nil
	}
	return c.byKey[w.owner.Key()]
}

// story returns the run as it is reported.
func (r *run) story() string {
	c := r.cast()
	story := report.Run{Message: strings.TrimLeft(r.finding.message+"\n"+unindent(r.output), "\n"), Steps: r.table(c)}
	for _, t := range r.threads {
		story.Threads = append(story.Threads, c.names[t])
	}
	for _, w := range r.finding.waits {
		story.Waits = append(story.Waits, c.sentence(w))
	}
	return story.String()
}

// table returns the log as steps of the report.
func (r *run) table(c cast) (steps []report.Step) {
	started := map[int][]string{} // by index in the log
	for _, t := range r.threads {
		if name := c.names[t]; name != "" && t.bornInLog {
			started[t.born] = append(started[t.born], name)
		}
	}
	var shown []int
	for i, e := range r.log {
		if e.passed > 0 || c.names[e.thread] != "" {
			shown = append(shown, i)
		}
	}
	for n, i := range shown {
		e, next := r.log[i], entry{thread: r.log[i].thread}
		if n+1 < len(shown) {
			next = r.log[shown[n+1]]
		}
		if e.kind == ticks {
			steps = append(steps, e.tick())
			continue
		}
		var then []string
		if started[i] != nil {
			then = append(then, report.Starts+strings.Join(started[i], ", "))
		}
		switch {
		case e.last:
			then = append(then, "ends")
		case e.wait != nil:
			then = append(then, c.brief(*e.wait))
		case next.thread != e.thread:
			then = append(then, "preempted")
		case then == nil && n+1 < len(shown) && e.leadsTo(next):
			continue
		}
		step := e.step(strings.Join(then, "; "))
		if last := len(steps) - 1; step.Action == "" && last >= 0 && steps[last].Thread == step.Thread {
			steps[last].Then = strings.TrimPrefix(steps[last].Then+"; "+step.Then, "; ")
		} else {
			step.Action = cmp.Or(step.Action, "goes on")
			steps = append(steps, step)
		}
	}
	return steps
}

// leadsTo reports whether e, which ends in nothing of note, is implied by next.
func (e entry) leadsTo(next entry) bool {
	if e.kind != performs {
		return e.kind == starts || e.kind == goesOn
	}
	// Or both are parts of one call, such as WaitGroup.Go.
	return e.site.action == "" ||
		next.kind == performs && next.site != e.site && next.site.place == e.site.place && next.site.action == e.site.action
}

// step returns e as a row. It has no action if e only carries on from an earlier one.
func (e entry) step(then string) report.Step {
	s := report.Step{Thread: e.thread.id, Action: actions[e.kind], Then: then}
	if e.site != nil && e.kind != goesOn {
		s.At = e.site.place
	}
	if e.kind == performs {
		s.Action = e.site.action
	}
	return s
}

var actions = map[entryKind]string{starts: "begins", resumes: "wakes", fails: "FAILS", panics: "PANICS", races: "RACES"}

func (e entry) tick() report.Step {
	action := fmt.Sprintf("%v passes", e.passed)
	if e.early {
		action += ", although there is work to do"
	}
	return report.Step{Thread: report.Nobody, Action: action}
}

// unindent removes the indentation that package testing gives a log.
func unindent(log string) string {
	return strings.TrimPrefix(strings.ReplaceAll("\n"+log, "\n    ", "\n"), "\n")
}
