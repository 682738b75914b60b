package search

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// A program is goroutines that never block. Each letter of one is a step, on an object
// that they share.
type program []string

// run returns the steps in the order that c gives them, and its preemptions.
func (prog program) run(c Chooser) (order string, preemptions int) {
	left, last := append(program(nil), prog...), -1
	for {
		p := Point{Current: -1, History: uint64(len(order))}
		for id, steps := range left {
			if steps != "" {
				if id == last {
					p.Current = len(p.Ready)
				}
				p.Ready = append(p.Ready, Goroutine{ID: id, Site: uint64(steps[0]), Object: 1})
			}
		}
		if len(p.Ready) == 0 {
			return order, preemptions
		}
		i := c.Pick(&p)
		if p.Current >= 0 && i != p.Current {
			preemptions++
		}
		last = p.Ready[i].ID
		order, left[last] = order+left[last][:1], left[last][1:]
	}
}

func (prog program) record(c Chooser) (string, Schedule, Cost) {
	r := Recorder{Chooser: c}
	order, _ := prog.run(&r)
	s, cost := r.Result(Schedule{})
	return order, s, cost
}

func TestExhaustiveRunsEachScheduleWithinItsBoundOnce(t *testing.T) {
	prog := program{"ab", "cd", "ef"}
	within := func(bound int) map[string]int {
		orders := map[string]int{}
		e := NewExhaustive(bound, 0)
		for c, _ := e.Next(); c != nil; c, _ = e.Next() {
			order, preemptions := prog.run(c)
			require.NotContains(t, orders, order)
			require.False(t, e.Diverged())
			orders[order] = preemptions
		}
		return orders
	}
	all := within(100)
	require.Len(t, all, 6*5*4*3*2/(2*2*2))
	for bound := range 4 {
		want := map[string]int{}
		for order, preemptions := range all {
			if preemptions <= bound {
				want[order] = preemptions
			}
		}
		assert.Equal(t, want, within(bound))
	}
}

func TestExhaustiveSeesARunDiverge(t *testing.T) {
	for _, second := range []program{{"a", "b", "c"}, {"a"}} {
		e := NewExhaustive(1, 0)
		c, _ := e.Next()
		program{"a", "b"}.run(c)
		c, _ = e.Next()
		second.run(c)
		assert.True(t, e.Diverged(), second)
	}
}

func TestRandomHoldsUpACrowd(t *testing.T) {
	prog := append(strings.Fields(strings.Repeat("ab ", 50)), "cd")
	s := Random(0)
	for n := 1; ; n++ {
		require.Less(t, n, 1000)
		c, _ := s.Next()
		order, _ := program(prog).run(c)
		if strings.Index(order, "a") < strings.Index(order, "c") && strings.Index(order, "d") < strings.Index(order, "b") {
			return
		}
	}
}

func TestARecordingPlaysTheSameSteps(t *testing.T) {
	prog := program{"abcd", "efgh", "ijkl"}
	s, orders := Random(1), map[string]bool{}
	for range 200 {
		c, _ := s.Next()
		order, schedule, cost := prog.record(c)
		again, rerecorded, costAgain := prog.record(schedule.Player())
		require.Equal(t, order, again)
		require.Equal(t, schedule, rerecorded)
		require.Equal(t, cost, costAgain)
		orders[order] = true
	}
	assert.Greater(t, len(orders), 80)
}

func TestShrinkFindsTheFewestSwitches(t *testing.T) {
	prog := program{"abcd", "efgh", "ijkl"}
	fails := func(order string) bool { // f comes between b and c
		return strings.Index(order, "b") < strings.Index(order, "f") && strings.Index(order, "f") < strings.Index(order, "c")
	}
	s, shrunk := Random(2), 0
	for range 200 {
		c, _ := s.Next()
		if order, schedule, cost := prog.record(c); fails(order) {
			best := Shrink(schedule, cost, func(s Schedule) (Schedule, Cost, bool, bool) {
				order, ran, cost := prog.record(s.Player())
				return ran, cost, fails(order), true
			})
			small, _, cost := prog.record(best.Player())
			require.True(t, fails(small))
			require.Equal(t, 3, cost.Switches, "%s became %s", order, small)
			shrunk++
		}
	}
	assert.Greater(t, shrunk, 5)
}

func TestATokenIsOneWordThatHoldsAll(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		count := rapid.IntRange(0, 1<<30)
		token := Token{Test: rapid.Uint32().Draw(t, "test"), After: count.Draw(t, "after")}
		if rapid.Bool().Draw(t, "spelt out") {
			token.Schedule = &Schedule{
				rapid.Uint32().Draw(t, "seed"),
				rapid.SliceOf(rapid.Uint32()).Draw(t, "spins"),
				rapid.SliceOf(rapid.Custom(func(t *rapid.T) Turn {
					return Turn{count.Draw(t, "id") + Clock, count.Draw(t, "steps")}
				})).Draw(t, "turns"),
				rapid.SliceOf(count).Draw(t, "cases"),
			}
		}
		require.Regexp(t, `^[\w-]+$`, token.String())
		parsed, err := ParseToken(token.String())
		require.NoError(t, err)
		require.Equal(t, fmt.Sprint(token.Test, token.After, token.Schedule), fmt.Sprint(parsed.Test, parsed.After, parsed.Schedule))
	})
}

func TestPartOfATokenIsRefused(t *testing.T) {
	text := Token{1, 1, &Schedule{2, []uint32{3}, []Turn{{4, 5}, {Clock, 1}}, []int{1}}}.String()
	for n := range len(text) {
		_, err := ParseToken(text[:n])
		require.ErrorIs(t, err, ErrToken, text[:n])
	}
}
