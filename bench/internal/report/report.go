// Package report holds the results of a benchmark run, judges them against
// their limits, and writes them as text, Markdown, JSON and SVG.
package report

import (
	"encoding/json"
	"io"
	"time"
)

// A Report is everything that one invocation measured.
type Report struct {
	Setting   Setting   `json:"setting"`
	Ratios    []Ratio   `json:"ratios,omitempty"`
	Growths   []Growth  `json:"growths,omitempty"`
	HotSpot   []HotSpot `json:"hotspot,omitempty"`
	Figures   []Figure  `json:"figures,omitempty"`
	Latencies []Latency `json:"latencies,omitempty"`
}

// A Setting says where and how a report was measured.
type Setting struct {
	Go       string        `json:"go"`
	Platform string        `json:"platform"`
	CPUs     int           `json:"cpus"`
	Procs    int           `json:"gomaxprocs"`
	Runs     int           `json:"runs"`
	Time     time.Duration `json:"run_ns"`
	JVM      string        `json:"jvm,omitempty"`
	NoJVM    string        `json:"jvm_skipped,omitempty"` // why HotSpot was not measured
}

// A Ratio compares one operation of ours with its baseline.
type Ratio struct {
	Name           string  `json:"name"`
	Title          string  `json:"title"`
	Group          string  `json:"group"`
	Baseline       string  `json:"baseline"`
	Nanos          float64 `json:"ns"`
	BaselineNanos  float64 `json:"baseline_ns"`
	Ratio          float64 `json:"ratio"`
	Low            float64 `json:"ratio_q1"`
	High           float64 `json:"ratio_q3"`
	Limit          float64 `json:"limit,omitempty"`
	Allocs         float64 `json:"allocs"`
	BaselineAllocs float64 `json:"baseline_allocs"`
	MaxAllocs      *int    `json:"max_allocs,omitempty"`
}

// A Growth compares how one operation of ours slows down in a larger job with how
// its baseline does.
type Growth struct {
	Name     string   `json:"name"`
	Title    string   `json:"title"`
	Baseline string   `json:"baseline"`
	Ours     Slowdown `json:"slowdown"`
	Theirs   Slowdown `json:"baseline_slowdown"`
	Limit    float64  `json:"limit"` // on our Factor over theirs

	Allocs    float64 `json:"allocs"`
	MaxAllocs *int    `json:"max_allocs,omitempty"`
}

// A Slowdown is the time of one operation at two sizes.
type Slowdown struct {
	SmallNanos float64 `json:"small_ns"`
	LargeNanos float64 `json:"large_ns"`
	Factor     float64 `json:"factor"`
}

// A HotSpot compares one operation of ours with both kinds of Java thread.
type HotSpot struct {
	Name     string  `json:"name"`
	Title    string  `json:"title"`
	Blocks   bool    `json:"blocks"`
	Nanos    float64 `json:"ns"`
	Platform Rival   `json:"platform"`
	Virtual  Rival   `json:"virtual"`
}

// A Rival is the time of one kind of Java thread, and ours over it.
type Rival struct {
	Nanos float64 `json:"ns"`
	Ratio float64 `json:"ratio"`
}

// A Figure is a measurement that stands alone, such as a size.
type Figure struct {
	Name  string   `json:"name"`
	Title string   `json:"title"`
	Value float64  `json:"value"`
	Unit  string   `json:"unit"`
	Limit *float64 `json:"limit,omitempty"`
}

// A Latency is the distribution of one kind of delay, ours and the baseline's.
type Latency struct {
	Name     string       `json:"name"`
	Title    string       `json:"title"`
	Baseline string       `json:"baseline"`
	Ours     Distribution `json:"distribution"`
	Theirs   Distribution `json:"baseline_distribution"`

	// Ratio is the median, over neighbouring runs, of our Statistic over theirs.
	Statistic string  `json:"statistic"` // "p50" or "max"
	Ratio     float64 `json:"ratio"`
	Limit     float64 `json:"limit,omitempty"`
}

// A Distribution summarises many delays.
type Distribution struct {
	Samples int64         `json:"samples"`
	P50     time.Duration `json:"p50_ns"`
	P99     time.Duration `json:"p99_ns"`
	P999    time.Duration `json:"p999_ns"`
	Max     time.Duration `json:"max_ns"`
}

// WriteJSON writes r, and the limits that it missed.
func (r *Report) WriteJSON(w io.Writer) error {
	enc := json.NewEncoder(w)
	enc.SetIndent("", "  ")
	return enc.Encode(struct {
		*Report
		Missed []string `json:"missed"`
	}{r, append([]string{}, r.Misses()...)})
}
