package report

import (
	"fmt"
	"slices"
)

// LimitProcs is the GOMAXPROCS for which the limits on time are stated. At any
// other, only those on memory are judged.
const LimitProcs = 2

const (
	// allocSlack excuses what a run allocates only once, such as a thread's timer.
	allocSlack = 0.01
	// hotSpotSlack is how much slower than HotSpot we may be where no thread
	// blocks. Where one does, we must be faster.
	hotSpotSlack = 1.25
)

// A check is one limit applied to one measurement.
type check struct {
	what   string // short enough for a table's cell
	met    bool
	detail string
}

func (r *Report) judgesTime() bool { return r.Setting.Procs == LimitProcs }

func (row Ratio) met() bool { return row.Limit == 0 || row.Ratio <= row.Limit }

func (r *Report) checkRatio(row Ratio) (checks []check) {
	if row.Limit != 0 && r.judgesTime() {
		checks = append(checks, check{"time", row.met(),
			fmt.Sprintf("%s: %.3f times its baseline (%s), limit %g", row.Name, row.Ratio, row.Baseline, row.Limit)})
	}
	if row.MaxAllocs != nil {
		checks = append(checks, check{"allocs", row.Allocs <= float64(*row.MaxAllocs)+allocSlack,
			fmt.Sprintf("%s: %.2f allocations, limit %d", row.Name, row.Allocs, *row.MaxAllocs)})
	}
	return checks
}

func (row HotSpot) limit() float64 {
	if row.Blocks {
		return 1
	}
	return hotSpotSlack
}

func (row HotSpot) met(rival Rival) bool {
	return rival.Ratio < 1 || !row.Blocks && rival.Ratio <= hotSpotSlack
}

func (r *Report) checkHotSpot(row HotSpot) []check {
	if !r.judgesTime() {
		return nil
	}
	against := func(kind string, rival Rival) check {
		return check{kind, row.met(rival),
			fmt.Sprintf("%s: %.3f times HotSpot's %s threads, limit %g", row.Name, rival.Ratio, kind, row.limit())}
	}
	return []check{against("platform", row.Platform), against("virtual", row.Virtual)}
}

func checkFigure(row Figure) []check {
	if row.Limit == nil {
		return nil
	}
	return []check{{row.Unit, row.Value <= *row.Limit,
		fmt.Sprintf("%s: %s %s, limit %g", row.Name, number(row.Value), row.Unit, *row.Limit)}}
}

// Misses describes each limit that r does not meet.
func (r *Report) Misses() (misses []string) {
	for _, c := range r.checks() {
		if !c.met {
			misses = append(misses, c.detail)
		}
	}
	return misses
}

// Judged returns how many limits apply to r.
func (r *Report) Judged() int { return len(r.checks()) }

func (r *Report) checks() []check {
	var checks [][]check
	for _, row := range r.Ratios {
		checks = append(checks, r.checkRatio(row))
	}
	for _, row := range r.HotSpot {
		checks = append(checks, r.checkHotSpot(row))
	}
	for _, row := range r.Figures {
		checks = append(checks, checkFigure(row))
	}
	return slices.Concat(checks...)
}
