package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"regexp"
	"time"

	"github.com/jthreads/jthreads/bench/internal/measure"
	"github.com/jthreads/jthreads/bench/internal/report"
)

type options struct {
	filter               *regexp.Regexp
	procs                int
	plan                 measure.Plan
	list, check, hotSpot bool
	json, svg, markdown  string
}

const maxProcs = 1024

// parseOptions reads the command line. If asked for help, it writes that to
// help and returns [flag.ErrHelp].
func parseOptions(args []string, help io.Writer) (options, error) {
	o := options{filter: regexp.MustCompile("")}
	flags := flag.NewFlagSet("bench", flag.ContinueOnError)
	flags.Func("run", "measure only the rows whose name matches `regexp`", func(s string) (err error) {
		o.filter, err = regexp.Compile(s)
		return err
	})
	flags.BoolVar(&o.list, "list", false, "list the rows and measure nothing")
	flags.IntVar(&o.procs, "procs", report.LimitProcs, "set GOMAXPROCS, and the JVM's processor count, to `n`")
	flags.IntVar(&o.plan.Runs, "runs", 11, "take the median of `n` alternating runs")
	flags.DurationVar(&o.plan.Time, "time", 50*time.Millisecond, "length of one run")
	flags.BoolVar(&o.hotSpot, "hotspot", true, "also run on the JDK in JAVA_HOME, or else on PATH")
	flags.BoolVar(&o.check, "check", false, "exit with status 1 if a limit is missed")
	flags.StringVar(&o.json, "json", "", "write the results as JSON to `file`")
	flags.StringVar(&o.svg, "svg", "", "write a chart of the ratios to `file`")
	flags.StringVar(&o.markdown, "markdown", "", "write the tables as Markdown to `file`")
	flags.SetOutput(io.Discard)

	switch err := flags.Parse(args); {
	case errors.Is(err, flag.ErrHelp):
		fmt.Fprintln(help, "Usage: bench [flags]\n\nMeasures jthreads beside plain Go and HotSpot.\n\nFlags:")
		flags.SetOutput(help)
		flags.PrintDefaults()
		return o, err
	case err != nil:
		return o, err
	case flags.NArg() > 0:
		return o, fmt.Errorf("unexpected argument %q: rows are chosen with -run", flags.Arg(0))
	case o.procs < 1 || o.procs > maxProcs:
		return o, fmt.Errorf("-procs is %d: it must be from 1 to %d", o.procs, maxProcs)
	case o.plan.Runs < 1:
		return o, fmt.Errorf("-runs is %d: it must be at least 1", o.plan.Runs)
	case o.plan.Time <= 0:
		return o, fmt.Errorf("-time is %v: it must be positive", o.plan.Time)
	}
	return o, nil
}
