package search

// Exhaustive is a depth-first Search of every schedule with at most so many
// preemptions. To fire a timer early is one too.
type Exhaustive struct {
	preemptions int
	seed        uint32

	path     []fork // of the last run; the next follows it as far as it can
	begun    bool
	depth    int // in path, of this run
	left     int // preemptions
	history  uint64
	diverged bool
}

// A fork is a choice among ways, of which the first is the usual one.
type fork struct {
	taken, ways int
	history     uint64
}

// NewExhaustive returns a search whose runs all have one Schedule.Seed.
func NewExhaustive(preemptions int, seed uint64) *Exhaustive {
	return &Exhaustive{preemptions: preemptions, seed: uint32(seed ^ seed>>32)}
}

// Next implements Search.
func (e *Exhaustive) Next() (Chooser, uint32) {
	if e.begun {
		for len(e.path) > 0 && e.last().taken == e.last().ways-1 {
			e.path = e.path[:len(e.path)-1]
		}
		if len(e.path) == 0 {
			return nil, 0
		}
		e.last().taken++
	}
	e.begun, e.depth, e.left, e.history = true, 0, e.preemptions, 0
	return e, e.seed
}

func (e *Exhaustive) last() *fork { return &e.path[len(e.path)-1] }

// Diverged reports whether the last run took other steps than an earlier one that
// made the same choices. The search is then void.
func (e *Exhaustive) Diverged() bool { return e.diverged || e.depth < len(e.path) }

// Pick implements Chooser.
func (e *Exhaustive) Pick(p *Point) int {
	e.history = p.History
	goroutines := len(p.Ready)
	if p.Current >= 0 && e.left == 0 {
		goroutines = 1
	}
	ways := goroutines
	if p.Timer && e.left > 0 {
		ways++
	}
	way := e.Case(ways)
	if way == goroutines {
		e.left--
		return Clock
	}
	if way != 0 && p.Current >= 0 {
		e.left--
	}
	return (p.usual() + way) % len(p.Ready)
}

// Case implements Chooser.
func (e *Exhaustive) Case(ways int) int {
	if ways == 1 || e.diverged {
		return 0
	}
	if e.depth == len(e.path) {
		e.path = append(e.path, fork{ways: ways, history: e.history})
	}
	f := e.path[e.depth]
	if f.ways != ways || f.history != e.history {
		e.diverged = true
		return 0
	}
	e.depth++
	return f.taken
}
