// Bench measures jthreads beside plain Go and HotSpot, and judges the results
// against the project's limits. From the root of the repository:
//
//	go -C bench run .                     # every table
//	go -C bench run . -run 'park|notify'  # some rows; -list names them all
//	go -C bench run . -check -json r.json -svg r.svg -markdown r.md
//
// HotSpot takes part if JAVA_HOME, or else PATH, has JDK 24 or later.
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
	"strings"
	"text/tabwriter"

	"github.com/jthreads/jthreads/bench/internal/report"
)

const (
	exitFailed = 1
	exitUsage  = 2
)

func main() { os.Exit(run(os.Args[1:], allRows(), os.Stdout, os.Stderr)) }

func run(args []string, rows []row, stdout, stderr io.Writer) (status int) {
	fail := func(status int, err error) int {
		fmt.Fprintln(stderr, "bench:", err)
		return status
	}
	o, err := parseOptions(args, stdout)
	if errors.Is(err, flag.ErrHelp) {
		return 0
	} else if err != nil {
		return fail(exitUsage, fmt.Errorf("%w (-help lists the flags)", err))
	}
	if rows, err = choose(rows, o.filter); err != nil {
		return fail(exitUsage, err)
	}
	if o.list {
		w := tabwriter.NewWriter(stdout, 0, 0, 2, ' ', 0)
		for _, r := range rows {
			fmt.Fprintf(w, "%s\t%s\n", r.name, r.title)
		}
		if err := w.Flush(); err != nil {
			return fail(exitFailed, err)
		}
		return 0
	}
	files := o.outputs()
	if err := files.try(); err != nil {
		return fail(exitUsage, err)
	}

	// What was measured is written out, whatever else failed.
	r, err := measureRows(rows, o, stderr)
	if err = errors.Join(err, r.WriteText(stdout), files.write(r)); err != nil {
		status = fail(exitFailed, err)
	}
	if o.check {
		if err := check(r); err != nil {
			return fail(exitFailed, err)
		}
		fmt.Fprintf(stderr, "bench: limits met: %d of %[1]d\n", r.Judged())
	}
	return status
}

func check(r *report.Report) error {
	if r.Judged() == 0 {
		return errors.New("-check: no limit applies to what was measured")
	}
	if misses := r.Misses(); len(misses) > 0 {
		return fmt.Errorf("limits missed: %d of %d\n  %s", len(misses), r.Judged(), strings.Join(misses, "\n  "))
	}
	return nil
}
