package lockflow

import (
	"slices"
	"strings"
)

// A state is what is known of one lock, at one point of one path.
type state struct {
	holds    int  // counted from the function's entry
	floor    int  // the fewest so far, which is taken to be none
	deferred int  // what the deferred calls will add
	locked   bool // the function has taken it
	released bool // the function has let go of it
	lost     bool // nothing else is known
	facts    facts
}

var lost = state{lost: true}

// maxHolds is where counting stops, so that a loop has only so many states.
const maxHolds = 8

func (s state) add(holds int) state {
	s.holds += holds
	s.floor = min(s.floor, s.holds)
	s.locked, s.released = s.locked || holds > 0, s.released || holds < 0
	return s.checked()
}

func (s state) checked() state {
	if s.lost || max(s.holds, -s.holds, s.deferred, -s.deferred) > maxHolds {
		return lost
	}
	return s
}

// onReturn returns the holds that a return would leave.
func (s state) onReturn() int { return s.holds + s.deferred }

func (s state) mayHold() bool { return s.lost || s.holds > s.floor }

// with returns s, knowing whether the condition holds.
func (s state) with(condition name, holds bool) state {
	if !s.lost {
		s.facts = s.facts.with(condition, holds)
	}
	return s
}

// facts are the conditions known to be true or false: sorted lines, each a name
// after a plus or a minus. As a string they can be part of a map's key.
type facts string

func fact(condition name, holds bool) string {
	if holds {
		return "+" + string(condition) + "\n"
	}
	return "-" + string(condition) + "\n"
}

func (f facts) lines() []string { return slices.Collect(strings.Lines(string(f))) }

// know reports whether the condition is known to be as given.
func (f facts) know(condition name, holds bool) bool {
	return slices.Contains(f.lines(), fact(condition, holds))
}

func (f facts) with(condition name, holds bool) facts {
	lines := append(f.lines(), fact(condition, holds))
	slices.Sort(lines)
	return facts(strings.Join(slices.Compact(lines), ""))
}

// without drops the facts that depend on a variable that has changed.
func (f facts) without(changed name) facts {
	return facts(strings.Join(slices.DeleteFunc(f.lines(), func(line string) bool { return name(line).has(changed) }), ""))
}

// isNil is the condition that v is nil.
func isNil(v name) name { return "<" + v + "=={nil}>" }

// tellsOfHold is the condition that v is a result of the attempt that took the lock.
func tellsOfHold(v name) name { return "result " + v }
