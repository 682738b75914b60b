package search

// A Schedule is all that decides a run. Where its lists give out, the run makes the
// usual choice: the same goroutine if it can go on, or else the oldest, and a select's
// first ready case. So the zero Schedule preempts nobody, and any Schedule fits any
// program.
type Schedule struct {
	Seed  uint32   // for map order, math/rand and timers of one instant
	Spins []uint32 // the sites that are known from the start to be in spin loops
	Turns []Turn
	Cases []int
}

// A Turn is a stretch of steps by one goroutine. It is skipped, or cut short, if that
// cannot run.
type Turn struct {
	ID    int // or Clock
	Steps int // 0 for as many as it can take
}

// Player returns a Chooser that follows s.
func (s Schedule) Player() Chooser { return &player{turns: s.Turns, cases: s.Cases} }

type player struct {
	turns []Turn
	taken int // steps of turns[0]
	cases []int
}

func (pl *player) Pick(p *Point) int {
	for ; len(pl.turns) > 0; pl.turns, pl.taken = pl.turns[1:], 0 {
		turn := pl.turns[0]
		if turn.Steps != 0 && pl.taken == turn.Steps {
			continue
		}
		// The index of Clock is Clock.
		if i := p.index(turn.ID); i >= 0 || turn.ID == Clock && p.Timer {
			pl.taken++
			return i
		}
	}
	return p.usual()
}

func (pl *player) Case(n int) (i int) {
	if len(pl.cases) > 0 {
		i, pl.cases = pl.cases[0], pl.cases[1:]
	}
	return i % n
}

// A Recorder is a Chooser that notes what another one chooses.
type Recorder struct {
	Chooser

	turns                      []Turn
	cases                      []int
	unusualTurns, unusualCases int // the lengths past which all is as usual
	cost                       Cost
}

// A Cost says how hard a schedule is to follow. The earlier fields matter more.
type Cost struct{ Switches, Preemptions, Cases, Steps int }

// Pick implements Chooser.
func (r *Recorder) Pick(p *Point) int {
	i, id := r.Chooser.Pick(p), Clock
	if i != Clock {
		id = p.Ready[i].ID
	}
	if len(r.turns) == 0 {
		r.turns = append(r.turns, Turn{ID: id})
	} else if last := &r.turns[len(r.turns)-1]; last.ID != id {
		if last.ID != Clock && p.index(last.ID) < 0 {
			last.Steps = 0
		}
		if p.Current >= 0 && i != p.Current {
			r.cost.Preemptions++
		}
		r.cost.Switches++
		r.turns = append(r.turns, Turn{ID: id})
	}
	r.turns[len(r.turns)-1].Steps++
	r.cost.Steps++
	if i != p.usual() {
		r.unusualTurns = len(r.turns)
	}
	return i
}

// Case implements Chooser.
func (r *Recorder) Case(n int) int {
	i := r.Chooser.Case(n)
	r.cases = append(r.cases, i)
	if i != 0 {
		r.unusualCases = len(r.cases)
		r.cost.Cases++
	}
	return i
}

// Result returns the shortest Schedule that makes the same choices, given the one
// that the run began with, and their cost.
func (r *Recorder) Result(began Schedule) (Schedule, Cost) {
	return Schedule{began.Seed, began.Spins, r.turns[:r.unusualTurns], r.cases[:r.unusualCases]}, r.cost
}
