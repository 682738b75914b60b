package search

import (
	"math/rand/v2"
	"slices"
)

// A Search is a series of runs.
type Search interface {
	// Next returns the Chooser and the Schedule.Seed of the next run, or nil if every
	// schedule has been run.
	Next() (Chooser, uint32)
}

// Random returns an endless Search that takes its strategies in turn. Each is likely
// to find bugs that the others are not.
func Random(seed uint64) Search { return &mix{rng: rand.New(rand.NewPCG(seed, 0))} }

type mix struct {
	rng  *rand.Rand
	runs int
	last *sample
}

func (m *mix) Next() (Chooser, uint32) {
	// The last run's length is the best guess at this one's.
	steps, forks := 10, 10
	if m.last != nil {
		steps, forks = m.last.steps+1, m.last.forks+1
	}
	s := &sample{rng: m.rng, staysAfterGo: m.rng.IntN(2) == 0, earlyTimers: m.rng.IntN(4)}
	s.timerOdds = 1 + m.rng.IntN(steps)
	switch m.runs % 8 {
	case 0, 4:
		s.pick = partialOrder(m.rng)
	case 1:
		s.pick = pct(m.rng, 1, forks)
	case 2:
		s.pick = walk(m.rng, 1)
	case 3:
		s.pick = bySite(m.rng)
	case 5:
		s.pick = pct(m.rng, 2, forks)
	case 6:
		s.pick = walk(m.rng, 2<<m.rng.IntN(4))
	case 7:
		s.pick = pct(m.rng, m.rng.IntN(6), forks)
	}
	m.runs++
	m.last = s
	return s, m.rng.Uint32()
}

// A strategy picks among two or more goroutines.
type strategy func(*Point) int

// A sample is the Chooser of one random run. It adds to a strategy what all share.
type sample struct {
	rng  *rand.Rand
	pick strategy

	// A switch just after a go statement shows some bugs, and makes others rarer.
	staysAfterGo bool
	// So many timers fire early, each with a chance of 1 in timerOdds at each step.
	earlyTimers, timerOdds int

	steps, forks int // so far; a fork is a step with a choice of goroutines
}

func (s *sample) Pick(p *Point) int {
	s.steps++
	switch {
	case p.Timer && s.earlyTimers > 0 && s.rng.IntN(s.timerOdds) == 0:
		s.earlyTimers--
		return Clock
	case len(p.Ready) == 1, s.staysAfterGo && p.Current >= 0 && p.Ready[p.Current].AfterGo:
		return p.usual()
	}
	s.forks++
	return s.pick(p)
}

func (s *sample) Case(n int) int { return s.rng.IntN(n) }

// walk picks anyone at one step in odds, and otherwise goes on if it can.
func walk(rng *rand.Rand, odds int) strategy {
	return func(p *Point) int {
		if p.Current >= 0 && rng.IntN(odds) != 0 {
			return p.Current
		}
		return rng.IntN(len(p.Ready))
	}
}

// priorities are those of goroutines, by ID. Each is drawn from (0, 1] on first need.
type priorities struct {
	rng *rand.Rand
	of  []float64
}

func (ps *priorities) at(id int) *float64 {
	if id >= len(ps.of) {
		ps.of = append(ps.of, make([]float64, id+1-len(ps.of))...)
	}
	if ps.of[id] == 0 {
		ps.of[id] = 1 - ps.rng.Float64()
	}
	return &ps.of[id]
}

func (ps *priorities) redraw(id int) { ps.of[id] = 0 }

// highest returns the index of the goroutine with the highest priority.
func highest(p *Point, priority func(Goroutine) float64) (best int) {
	top := priority(p.Ready[0])
	for i := 1; i < len(p.Ready); i++ {
		if x := priority(p.Ready[i]); x > top {
			best, top = i, x
		}
	}
	return best
}

func (ps *priorities) get(g Goroutine) float64 { return *ps.at(g.ID) }

// pct is probabilistic concurrency testing: the goroutine with the highest priority
// runs, and at a few random forks drops below all others. So does one that yields.
func pct(rng *rand.Rand, changes, forks int) strategy {
	ps := priorities{rng: rng}
	at := make([]int, changes)
	for i := range at {
		at[i] = 1 + rng.IntN(forks)
	}
	fork, lowest := 0, 0.0
	return func(p *Point) int {
		fork++
		i := highest(p, ps.get)
		if p.Ready[i].Yields || slices.Contains(at, fork) {
			lowest--
			*ps.at(p.Ready[i].ID) = lowest
			i = highest(p, ps.get)
		}
		return i
	}
}

// partialOrder is partial-order sampling: each step has a priority, which is drawn
// again when a step on the same object is taken. So a step can be put off for long,
// and steps that commute do not dilute the odds.
func partialOrder(rng *rand.Rand) strategy {
	ps := priorities{rng: rng}
	return func(p *Point) int {
		i := highest(p, ps.get)
		for j, g := range p.Ready {
			if j == i || g.Object != 0 && g.Object == p.Ready[i].Object {
				ps.redraw(g.ID)
			}
		}
		return i
	}
}

// bySite gives the priorities to places in the code. A crowd of goroutines that run the
// same code is then held up at one line as easily as one goroutine is.
func bySite(rng *rand.Rand) strategy {
	ps := priorities{rng: rng}
	sites := map[uint64]float64{}
	return func(p *Point) int {
		i := highest(p, func(g Goroutine) float64 {
			if _, ok := sites[g.Site]; !ok {
				sites[g.Site] = float64(rng.Uint32())
			}
			return sites[g.Site] + ps.get(g)
		})
		if p.Ready[i].Yields {
			delete(sites, p.Ready[i].Site)
		}
		return i
	}
}
