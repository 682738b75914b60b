// Package search chooses schedules, records them, shrinks them and turns them into
// tokens. It knows goroutines only by number, and runs nothing.
package search

// Options say how to search.
type Options struct {
	Schedules   int // the most to run; 0 for the default
	Seed        uint64
	Exhaustive  bool
	Preemptions int // the bound, if Exhaustive
	EarlyTimers bool
}

// A Point is a moment at which somebody must be picked to take the next step.
type Point struct {
	Ready   []Goroutine // by ID, and never empty
	Current int         // the index of the one that could go on from the last step, or -1
	Timer   bool        // whether Clock may be picked
	History uint64      // a hash of the steps so far
}

// A Goroutine is one that can take a step.
type Goroutine struct {
	ID      int     // in order of starting, from 0
	Site    uint64  // the place of its step
	Object  uintptr // what the step touches, or 0
	Yields  bool    // the step is a yield
	AfterGo bool    // the step only goes on from a go statement
}

// Clock is picked to fire the next timer.
const Clock = -1

// A Chooser makes the choices of one run.
type Chooser interface {
	// Pick returns an index of p.Ready, or Clock.
	Pick(p *Point) int
	// Case picks one of the n ready cases of a select.
	Case(n int) int
}

// usual is the pick that preempts nobody, and prefers the oldest.
func (p *Point) usual() int { return max(p.Current, 0) }

// index returns the index in p.Ready of the goroutine id, or -1.
func (p *Point) index(id int) int {
	if p.Current >= 0 && p.Ready[p.Current].ID == id {
		return p.Current
	}
	for i := range p.Ready {
		if p.Ready[i].ID == id {
			return i
		}
	}
	return -1
}
