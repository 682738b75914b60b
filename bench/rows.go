package main

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"runtime"
	"slices"

	"github.com/jthreads/jthreads/bench/internal/footprint"
	"github.com/jthreads/jthreads/bench/internal/hotspot"
	"github.com/jthreads/jthreads/bench/internal/latency"
	"github.com/jthreads/jthreads/bench/internal/measure"
	"github.com/jthreads/jthreads/bench/internal/report"
	"github.com/jthreads/jthreads/bench/internal/workload"
)

// A row is one thing that -run can choose.
type row struct {
	name, title string
	usesJVM     bool
	measure     func(*rig) error // adds to the rig's report
}

// A rig is what the rows are measured with.
type rig struct {
	plan   measure.Plan
	jvms   *hotspot.Pair // or nil
	report *report.Report
}

// allRows returns the rows in the order of measuring. The runtime keeps a
// descriptor for every goroutine that it has had at once, and walks them in
// each collection, so the workload with 100,000 comes last.
func allRows() (rows []row) {
	for _, p := range footprint.All() {
		rows = append(rows, row{p.Name, p.Title, false, func(r *rig) error {
			figures, err := p.Measure()
			r.report.Figures = append(r.report.Figures, figures...)
			return err
		}})
	}
	for _, p := range latency.All() {
		rows = append(rows, row{p.Name, p.Title, false, func(r *rig) error {
			l, err := p.Measure(r.plan)
			if err == nil {
				r.report.Latencies = append(r.report.Latencies, l)
			}
			return err
		}})
	}
	rows = append(rows, portableRow("park", "Park/Unpark round trip"), portableRow("wait-notify", "Wait/Notify round trip"))
	for _, w := range workload.All() {
		rows = append(rows, row{w.Name, w.Title, w.HotSpot != workload.GoOnly, func(r *rig) error { return r.compare(w) }})
	}
	return rows
}

func choose(rows []row, filter *regexp.Regexp) ([]row, error) {
	rows = slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return !filter.MatchString(r.name) })
	if len(rows) == 0 {
		return nil, fmt.Errorf("-run %q matches no row (-list names them)", filter)
	}
	return rows, nil
}

// measureRows returns a report of the rows that worked, and the errors of the rest.
func measureRows(rows []row, o options, progress io.Writer) (*report.Report, error) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(o.procs))
	r := rig{plan: o.plan, report: &report.Report{Setting: report.Setting{
		Go: runtime.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH, CPUs: runtime.NumCPU(),
		Procs: o.procs, Runs: o.plan.Runs, Time: o.plan.Time,
	}}}
	if o.hotSpot && slices.ContainsFunc(rows, func(r row) bool { return r.usesJVM }) {
		var err error
		if r.jvms, err = hotspot.Start(o.procs); err != nil {
			r.report.Setting.NoJVM = err.Error()
			fmt.Fprintln(progress, "bench: going on without HotSpot:", err)
		} else {
			defer r.jvms.Close() // A JVM that failed has failed its row.
			r.report.Setting.JVM = r.jvms.Name
		}
	}
	var errs []error
	for i, row := range rows {
		fmt.Fprintf(progress, "[%d/%d] %s\n", i+1, len(rows), row.name)
		if err := row.measure(&r); err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", row.name, err))
		}
	}
	return r.report, errors.Join(errs...)
}

func (r *rig) compare(w workload.Workload) error {
	if w.Smaller != nil {
		return r.compareGrowth(w)
	}
	sides := []measure.Side{w.Ours, w.Baseline}
	withJava := r.jvms != nil && w.HotSpot != workload.GoOnly
	if withJava {
		platform, virtual := r.jvms.Sides(w.Name, w.Ours.Batch)
		sides = append(sides, platform, virtual)
	}
	results, err := r.plan.Compare(sides...)
	if err != nil {
		return err
	}
	ours, baseline := results[0], results[1]
	r.report.Ratios = append(r.report.Ratios, report.Ratio{
		Name: w.Name, Title: w.Title, Group: w.Group, Baseline: w.Baseline.Label,
		Nanos: ours.Nanos, BaselineNanos: baseline.Nanos,
		Ratio: baseline.Ratio, Low: baseline.Low, High: baseline.High, Limit: w.Limit,
		Allocs: ours.Allocs, BaselineAllocs: baseline.Allocs, MaxAllocs: maxAllocs(w),
	})
	if withJava {
		r.report.HotSpot = append(r.report.HotSpot, report.HotSpot{
			Name: w.Name, Title: w.Title, Blocks: w.HotSpot == workload.Blocking, Nanos: ours.Nanos,
			Platform: report.Rival{Nanos: results[2].Nanos, Ratio: results[2].Ratio},
			Virtual:  report.Rival{Nanos: results[3].Nanos, Ratio: results[3].Ratio},
		})
	}
	return nil
}

func (r *rig) compareGrowth(w workload.Workload) error {
	results, err := r.plan.Compare(w.Ours, w.Smaller[0], w.Baseline, w.Smaller[1])
	if err != nil {
		return err
	}
	large, small, theirLarge, theirSmall := results[0], results[1], results[2], results[3]
	r.report.Growths = append(r.report.Growths, report.Growth{
		Name: w.Name, Title: w.Title, Baseline: w.Baseline.Label, Limit: w.Limit, Allocs: large.Allocs, MaxAllocs: maxAllocs(w),
		Ours: report.Slowdown{SmallNanos: small.Nanos, LargeNanos: large.Nanos, Factor: small.Ratio},
		// Each Ratio is the first side's time over this one's.
		Theirs: report.Slowdown{SmallNanos: theirSmall.Nanos, LargeNanos: theirLarge.Nanos, Factor: theirSmall.Ratio / theirLarge.Ratio},
	})
	return nil
}

func maxAllocs(w workload.Workload) *int {
	if w.MaxAllocs == workload.AnyAllocs {
		return nil
	}
	return &w.MaxAllocs
}
