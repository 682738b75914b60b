package report

import (
	"fmt"
	"slices"
	"strings"
)

const (
	maxPeriod = 12 // the longest stretch of steps that is looked for again
	// Of a table that is still too long, so many rows are kept at each end.
	headRows, tailRows = 100, 100
)

// abridge shows only once what repeats three times or more, and then leaves out the
// middle of what is too long.
func abridge(steps []Step) []Step {
	var rows []Step
	var stands []int // for how many steps each row does
	for len(steps) > 0 {
		period, times := repetition(steps)
		rows = append(rows, steps[:period]...)
		stands = append(stands, slices.Repeat([]int{1}, period)...)
		if times > 1 {
			rows = append(rows, Step{Thread: Nobody, Action: repeats(period, times-1)})
			stands = append(stands, period*(times-1))
		}
		steps = steps[period*times:]
	}
	if end := len(rows) - tailRows; end > headRows+1 {
		left := 0
		for _, n := range stands[headRows:end] {
			left += n
		}
		rows = slices.Replace(rows, headRows, end, Step{Thread: Nobody, Action: fmt.Sprintf("%d steps are left out", left)})
	}
	return rows
}

// repetition returns the shortest stretch that begins steps and comes at least three
// times running, and how many, or else 1 and 1.
func repetition(steps []Step) (period, times int) {
	for period = 1; period <= maxPeriod; period++ {
		end := period
		for end < len(steps) && steps[end].like(steps[end-period]) {
			end++
		}
		if times = end / period; times >= 3 {
			return period, times
		}
	}
	return 1, 1
}

// like reports whether s repeats other, as the steps of a loop that starts threads do.
func (s Step) like(other Step) bool { return s.unnumbered() == other.unnumbered() }

// unnumbered returns s without the number of the thread that it starts.
func (s Step) unnumbered() Step {
	if strings.HasPrefix(s.Then, Starts) {
		s.Then = strings.TrimRight(s.Then, "0123456789")
	}
	return s
}

func repeats(period, times int) string {
	if period == 1 {
		return fmt.Sprintf("that step repeats %d times", times)
	}
	return fmt.Sprintf("those %d steps repeat %d times", period, times)
}
