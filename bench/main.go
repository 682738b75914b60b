// Bench measures jthreads beside plain Go and HotSpot, and judges the results
// against the project's limits. From the root of the repository:
//
//	go -C bench run .                     # every table
//	go -C bench run . -run 'park|notify'  # some rows; -list names them all
//	go -C bench run . -check -json r.json -svg r.svg -markdown r.md
//
// The exit status is 1 if a measurement fails or -check finds a limit missed,
// and 2 for a bad command line.
//
// The same workloads are ordinary Go benchmarks:
//
//	go -C bench test -run '^$' -bench . -count 10 > new.txt
//	benchstat -col /impl new.txt
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"runtime"

	"github.com/jthreads/jthreads/bench/internal/report"
	"github.com/jthreads/jthreads/bench/internal/workload"
)

func main() { os.Exit(run(os.Args[1:], os.Stdout, os.Stderr)) }

func run(args []string, stdout, stderr io.Writer) int {
	o, err := parseOptions(args, stdout)
	if errors.Is(err, flag.ErrHelp) {
		return 0
	} else if err != nil {
		fmt.Fprintln(stderr, "bench:", err)
		return 2
	}
	runtime.GOMAXPROCS(o.procs)
	r := &report.Report{Setting: report.Setting{Go: runtime.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH,
		CPUs: runtime.NumCPU(), Procs: o.procs, Runs: o.plan.Runs, Time: o.plan.Time}}
	for _, w := range workload.All() {
		if !o.filter.MatchString(w.Name) {
			continue
		}
		fmt.Fprintln(stderr, w.Name)
		c, err := o.plan.Compare(w.Ours, w.Baseline)
		if err != nil {
			fmt.Fprintln(stderr, "bench:", w.Name, err)
			return 1
		}
		row := report.Ratio{Name: w.Name, Title: w.Title, Group: w.Group, Baseline: w.Baseline.Label,
			Nanos: c.Ours.Nanos, BaselineNanos: c.Baseline.Nanos, Ratio: c.Ratio, Low: c.Low, High: c.High,
			Limit: w.Limit, Allocs: c.Ours.Allocs, BaselineAllocs: c.Baseline.Allocs}
		if w.MaxAllocs >= 0 {
			row.MaxAllocs = &w.MaxAllocs
		}
		r.Ratios = append(r.Ratios, row)
	}
	if err := r.WriteText(stdout); err != nil || o.check && len(r.Misses()) > 0 {
		return 1
	}
	return 0
}
