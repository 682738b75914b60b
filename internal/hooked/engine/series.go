//go:build jthreads_hooked

package engine

import (
	"github.com/jthreads/jthreads/internal/hooked/search"
)

// maxRestarts is how often an exhaustive search begins again because a run did not
// follow an earlier one. Each piece of lazy initialisation can cause that once.
const maxRestarts = 20

// A series is the runs of a search, after a warm-up. It is the same in every process.
type series struct {
	*explorer
	spins []uint32

	search  search.Search
	chooser search.Chooser // for the next run, or nil if there is none
	seed    uint32

	runs     int // so far
	spent    int // of those, since the search last began
	restarts int
}

func (x *explorer) newSeries() *series {
	return &series{explorer: x, chooser: search.Schedule{}.Player(), seed: uint32(x.opts.Seed)}
}

// next makes the next run.
func (s *series) next() *run {
	r := execute(s.t, s.body, search.Schedule{Seed: s.seed, Spins: s.spins}, s.chooser, s.opts.EarlyTimers)
	s.runs++
	s.spent++
	learnt := len(r.known) > len(s.spins)
	s.spins = r.known

	switch all, ok := s.search.(*search.Exhaustive); {
	case s.search == nil, ok && learnt:
		s.begin()
	case ok && all.Diverged():
		s.restarts++
		s.begin()
	}
	s.chooser, s.seed = s.search.Next()
	return r
}

func (s *series) begin() {
	s.search, s.spent = search.Random(s.opts.Seed), 0
	if s.opts.Exhaustive {
		s.search = search.NewExhaustive(s.opts.Preemptions, s.opts.Seed)
	}
}

// schedules returns how many runs have been counted: the warm-up only if it was the last.
func (s *series) schedules() int { return max(s.runs-1, 1) }
