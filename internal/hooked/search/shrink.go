package search

import (
	"cmp"
	"slices"
)

// A Trial runs a schedule. If the finding recurs, it returns what a Recorder made of
// the run. It reports more as false once it will run no other.
type Trial func(Schedule) (ran Schedule, cost Cost, recurred, more bool)

// Shrink returns the cheapest schedule that it can find with the finding of s.
func Shrink(s Schedule, cost Cost, try Trial) Schedule {
	k := shrinker{best: s, cost: cost, try: try, more: true}
	for before := (Cost{Switches: -1}); k.more && k.cost != before; {
		before = k.cost
		k.dropTurns()
		k.joinTurns()
		k.dropCases()
	}
	return k.best
}

type shrinker struct {
	best Schedule
	cost Cost
	try  Trial
	more bool
}

// Less reports whether c is cheaper than d.
func (c Cost) Less(d Cost) bool {
	return cmp.Or(c.Switches-d.Switches, c.Preemptions-d.Preemptions, c.Cases-d.Cases, c.Steps-d.Steps) < 0
}

// improve reports whether these choices are better than the best, which they then are.
func (k *shrinker) improve(turns []Turn, cases []int) bool {
	if !k.more {
		return false
	}
	ran, cost, recurred, more := k.try(Schedule{k.best.Seed, k.best.Spins, turns, cases})
	k.more = more
	if !recurred || !cost.Less(k.cost) {
		return false
	}
	k.best, k.cost = ran, cost
	return true
}

// dropTurns leaves out stretches of turns, the longest first.
func (k *shrinker) dropTurns() {
	for n := len(k.best.Turns); n > 0; n /= 2 {
		for i := 0; k.more && i < len(k.best.Turns); {
			turns := k.best.Turns
			if !k.improve(slices.Concat(turns[:i], turns[min(i+n, len(turns)):]), k.best.Cases) {
				i += n
			}
		}
	}
}

// joinTurns makes one of a goroutine's turn and its next, in the place of either.
func (k *shrinker) joinTurns() {
	for i := 0; k.more && i < len(k.best.Turns); {
		turns := k.best.Turns
		joined, between, after := Turn{ID: turns[i].ID}, turns[i+1:], []Turn(nil)
		if j := slices.IndexFunc(between, func(t Turn) bool { return t.ID == joined.ID }); j >= 0 {
			if turns[i].Steps != 0 && between[j].Steps != 0 {
				joined.Steps = turns[i].Steps + between[j].Steps
			}
			between, after = between[:j], between[j+1:]
		}
		if !k.improve(slices.Concat(turns[:i], []Turn{joined}, between, after), k.best.Cases) &&
			!k.improve(slices.Concat(turns[:i], between, []Turn{joined}, after), k.best.Cases) {
			i++
		}
	}
}

// dropCases gives selects their usual case: all at once, or else one by one.
func (k *shrinker) dropCases() {
	if len(k.best.Cases) == 0 || k.improve(k.best.Turns, nil) {
		return
	}
	for i := 0; k.more && i < len(k.best.Cases); i++ {
		if k.best.Cases[i] != 0 {
			cases := slices.Clone(k.best.Cases)
			cases[i] = 0
			k.improve(k.best.Turns, cases)
		}
	}
}
