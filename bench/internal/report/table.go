package report

import (
	"fmt"
	"io"
	"math"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
)

// A table is a grid of text whose first row is its header.
type table struct {
	title string
	align string // 'l' or 'r' for each column
	rows  [][]string
}

func newTable(title, align string, header ...string) *table {
	return &table{title, align, [][]string{header}}
}

// add adds a row, whose last cells may be left out.
func (t *table) add(cells ...string) {
	t.rows = append(t.rows, append(cells, make([]string, len(t.align)-len(cells))...))
}

// A label picks a row's heading: the name that -run matches, or its title.
type label func(name, title string) string

// WriteText writes r as tables for a terminal.
func (r *Report) WriteText(w io.Writer) error {
	var b strings.Builder
	fmt.Fprintln(&b, strings.Join(r.preamble(), "\n"))
	for _, t := range r.tables(func(name, _ string) string { return name }) {
		fmt.Fprintf(&b, "\n%s\n", t.title)
		for _, row := range t.padded() {
			fmt.Fprintln(&b, strings.TrimRight("  "+strings.Join(row, "  "), " "))
		}
	}
	_, err := io.WriteString(w, b.String())
	return err
}

// WriteMarkdown writes r as tables for a manual.
func (r *Report) WriteMarkdown(w io.Writer) error {
	rule := strings.NewReplacer("l", " --- |", "r", " ---: |")
	var b strings.Builder
	fmt.Fprintln(&b, strings.Join(r.preamble(), "\n"))
	for _, t := range r.tables(func(_, title string) string { return title }) {
		fmt.Fprintf(&b, "\n### %s\n\n", t.title)
		for i, row := range t.rows {
			fmt.Fprintf(&b, "| %s |\n", strings.Join(row, " | "))
			if i == 0 {
				fmt.Fprintf(&b, "|%s\n", rule.Replace(t.align))
			}
		}
	}
	_, err := io.WriteString(w, b.String())
	return err
}

// padded returns the rows with each column at one width. Unlike text/tabwriter,
// it can align words to the left and numbers to the right.
func (t *table) padded() [][]string {
	out := make([][]string, len(t.rows))
	for col, align := range t.align {
		width := 0
		for _, row := range t.rows {
			width = max(width, utf8.RuneCountInString(row[col]))
		}
		if align == 'l' {
			width = -width
		}
		for i, row := range t.rows {
			out[i] = append(out[i], fmt.Sprintf("%*s", width, row[col]))
		}
	}
	return out
}

func (s Setting) String() string {
	return fmt.Sprintf("%s %s, %d CPUs, GOMAXPROCS %d, median of %d alternating runs of %v",
		s.Go, s.Platform, s.CPUs, s.Procs, s.Runs, s.Time)
}

func (r *Report) preamble() []string {
	lines := []string{r.Setting.String() + "."}
	if !r.judgesTime() {
		lines = append(lines, fmt.Sprintf("The limits on time are stated for GOMAXPROCS %d, and are not judged here.", LimitProcs))
	}
	if r.Setting.NoJVM != "" {
		lines = append(lines, "HotSpot was skipped: "+r.Setting.NoJVM+".")
	}
	return lines
}

func (r *Report) tables(heading label) (tables []*table) {
	var t *table
	for _, row := range r.Ratios {
		if t == nil || t.title != row.Group {
			t = newTable(row.Group, "llrrrrrrl",
				"Workload", "Baseline", "Ours ns", "Baseline ns", "Ratio", "Quartiles", "Limit", "Allocs", "Verdict")
			tables = append(tables, t)
		}
		allocs := humanize.Commaf(math.Round(row.Allocs*100) / 100)
		t.add(heading(row.Name, row.Title), row.Baseline, number(row.Nanos), number(row.BaselineNanos),
			ratio(row.Ratio), ratio(row.Low)+"–"+ratio(row.High), limitIfAny(row.Limit), allocs, verdict(r.checkRatio(row)))
	}
	if len(r.Growths) > 0 {
		t = newTable("Slowdown in a job ten times as large", "llrrrrrl",
			"Workload", "With", "Small ns", "Large ns", "Slowdown", "Ratio", "Limit", "Verdict")
		for _, row := range r.Growths {
			t.add(append(row.Ours.cells(heading(row.Name, row.Title), "jthreads"),
				ratio(row.ratio()), limitIfAny(row.Limit), verdict(r.checkGrowth(row)))...)
			t.add(row.Theirs.cells("", row.Baseline)...)
		}
		tables = append(tables, t)
	}
	if len(r.HotSpot) > 0 {
		t = newTable("Beside "+r.Setting.JVM, "lrrrrrrl",
			"Workload", "Ours ns", "Platform ns", "Virtual ns", "Ours/platform", "Ours/virtual", "Limit", "Verdict")
		for _, row := range r.HotSpot {
			t.add(heading(row.Name, row.Title), number(row.Nanos), number(row.Platform.Nanos), number(row.Virtual.Nanos),
				ratio(row.Platform.Ratio), ratio(row.Virtual.Ratio), limitIfAny(row.limit()), verdict(r.checkHotSpot(row)))
		}
		tables = append(tables, t)
	}
	if len(r.Latencies) > 0 {
		t = newTable("Latency, in microseconds", "llrrrrrrrl",
			"Delay", "With", "p50", "p99", "p99.9", "Max", "Samples", "Ratio", "Limit", "Verdict")
		for _, row := range r.Latencies {
			t.add(append(row.Ours.cells(heading(row.Name, row.Title), "jthreads"),
				row.Statistic+" "+ratio(row.Ratio), limitIfAny(row.Limit), verdict(r.checkLatency(row)))...)
			t.add(row.Theirs.cells("", row.Baseline)...)
		}
		tables = append(tables, t)
	}
	if len(r.Figures) > 0 {
		t = newTable("Memory and processor time", "lrlrl", "Figure", "Value", "Unit", "Limit", "Verdict")
		for _, row := range r.Figures {
			limit := ""
			if row.Limit != nil {
				limit = fmt.Sprint(*row.Limit)
			}
			t.add(heading(row.Name, row.Title), humanize.Commaf(math.Round(row.Value*10)/10), row.Unit, limit, verdict(checkFigure(row)))
		}
		tables = append(tables, t)
	}
	return tables
}

func (d Distribution) cells(heading, with string) []string {
	micros := func(d time.Duration) string { return number(float64(d) / float64(time.Microsecond)) }
	return []string{heading, with, micros(d.P50), micros(d.P99), micros(d.P999), micros(d.Max), humanize.Comma(d.Samples)}
}

func (s Slowdown) cells(heading, with string) []string {
	return []string{heading, with, number(s.SmallNanos), number(s.LargeNanos), ratio(s.Factor)}
}

func limitIfAny(limit float64) string {
	if limit == 0 {
		return ""
	}
	return fmt.Sprint(limit)
}

func verdict(checks []check) string {
	var missed []string
	for _, c := range checks {
		if !c.met {
			missed = append(missed, c.what)
		}
	}
	switch {
	case len(missed) > 0:
		return "MISSED: " + strings.Join(missed, ", ")
	case len(checks) > 0:
		return "ok"
	}
	return ""
}

// number formats v to about three digits.
func number(v float64) string {
	switch {
	case v < 10:
		return fmt.Sprintf("%.2f", v)
	case v < 100:
		return fmt.Sprintf("%.1f", v)
	}
	return humanize.Comma(int64(v + 0.5))
}

func ratio(v float64) string {
	if v < 0.1 {
		return fmt.Sprintf("%.3f", v)
	}
	return number(v)
}
