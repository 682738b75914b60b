package report

import (
	"fmt"
	"slices"
)

// LimitProcs is the GOMAXPROCS for which the limits on time are stated. At any
// other, only those on memory are judged.
const LimitProcs = 2

// allocSlack excuses what a run allocates only once, such as a thread's timer.
const allocSlack = 0.01

// A check is one limit applied to one measurement.
type check struct {
	what   string // short enough for a table's cell
	met    bool
	detail string
}

func (r *Report) judgesTime() bool { return r.Setting.Procs == LimitProcs }

func (row Ratio) met() bool { return row.Limit == 0 || row.Ratio <= row.Limit }

// checkTime judges a ratio of times, if it has a limit. What it is a ratio to is
// in the words after "times".
func (r *Report) checkTime(name string, ratio, limit float64, times string) []check {
	if limit == 0 || !r.judgesTime() {
		return nil
	}
	return []check{{"time", ratio <= limit, fmt.Sprintf("%s: %.3f times %s, limit %g", name, ratio, times, limit)}}
}

func checkAllocs(name string, allocs float64, limit *int) []check {
	if limit == nil {
		return nil
	}
	return []check{{"allocs", allocs <= float64(*limit)+allocSlack, fmt.Sprintf("%s: %.2f allocations, limit %d", name, allocs, *limit)}}
}

func (r *Report) checkRatio(row Ratio) []check {
	return append(r.checkTime(row.Name, row.Ratio, row.Limit, "its baseline ("+row.Baseline+")"),
		checkAllocs(row.Name, row.Allocs, row.MaxAllocs)...)
}

func (row Growth) ratio() float64 { return row.Ours.Factor / row.Theirs.Factor }

func (r *Report) checkGrowth(row Growth) []check {
	return append(r.checkTime(row.Name, row.ratio(), row.Limit, "the slowdown of its baseline ("+row.Baseline+")"),
		checkAllocs(row.Name, row.Allocs, row.MaxAllocs)...)
}

func (r *Report) checkLatency(row Latency) []check {
	return r.checkTime(row.Name, row.Ratio, row.Limit, "the "+row.Statistic+" of its baseline ("+row.Baseline+")")
}

// limit is 0 where no thread blocks or contends. Those rows differ by the few
// nanoseconds that Go takes to find the current thread.
func (row HotSpot) limit() float64 {
	if row.Blocks {
		return 1
	}
	return 0
}

func (row HotSpot) met(rival Rival) bool { return !row.Blocks || rival.Ratio < 1 }

func (r *Report) checkHotSpot(row HotSpot) []check {
	if !row.Blocks || !r.judgesTime() {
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
	for _, row := range r.Growths {
		checks = append(checks, r.checkGrowth(row))
	}
	for _, row := range r.Latencies {
		checks = append(checks, r.checkLatency(row))
	}
	for _, row := range r.HotSpot {
		checks = append(checks, r.checkHotSpot(row))
	}
	for _, row := range r.Figures {
		checks = append(checks, checkFigure(row))
	}
	return slices.Concat(checks...)
}
