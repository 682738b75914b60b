//go:build jthreads_explore

package explore

import (
	"fmt"
	"slices"
	"strings"
)

// A turn is a departure from the default: at the run's nth decision, take pick.
// Turns form a tree, in which the path to each is a schedule.
type turn struct {
	before  *turn
	state   uint64 // the state at the decision, or 0 if unknown
	n, pick int32
}

// A schedule is the turns of one run, in order.
type schedule []*turn

// path returns the schedule that ends with last, reusing buf.
func path(last *turn, buf schedule) schedule {
	for buf = buf[:0]; last != nil; last = last.before {
		buf = append(buf, last)
	}
	slices.Reverse(buf)
	return buf
}

const noTurns = "default"

// String returns text such as "12:2,40:1".
func (s schedule) String() string {
	if len(s) == 0 {
		return noTurns
	}
	parts := make([]string, len(s))
	for i, t := range s {
		parts[i] = fmt.Sprintf("%d:%d", t.n, t.pick)
	}
	return strings.Join(parts, ",")
}

func parseSchedule(text string) (schedule, error) {
	if text == noTurns {
		return nil, nil
	}
	var s schedule
	for part := range strings.SplitSeq(text, ",") {
		t := new(turn)
		_, err := fmt.Sscanf(part, "%d:%d", &t.n, &t.pick)
		if s = append(s, t); err != nil {
			break
		}
	}
	if s.String() != text {
		return nil, fmt.Errorf("schedule %q is neither %q nor like 12:2,40:1", text, noTurns)
	}
	return s, nil
}
