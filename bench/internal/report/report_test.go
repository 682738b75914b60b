package report

import (
	"encoding/json"
	"encoding/xml"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func sampleReport() *Report {
	return &Report{
		Setting: Setting{Go: "go1.26", Platform: "linux/amd64", CPUs: 4, Procs: 2, Runs: 11, Time: time.Second, JVM: "VM <25> & co"},
		Ratios: []Ratio{
			{Name: "lock", Title: "Lock", Group: "Threads", Baseline: "sync.Mutex", Nanos: 20, BaselineNanos: 10, Ratio: 2, Low: 1.9, High: 2.1, Limit: 1.5, MaxAllocs: new(0)},
			{Name: "start", Title: "Start", Group: "Threads", Baseline: "go", Nanos: 1234, BaselineNanos: 2468, Ratio: 0.5, Low: 0.5, High: 0.5, Limit: 2, Allocs: 2.001},
		},
		Growths:   []Growth{{"crowd", "Crowd", "go", Slowdown{100, 300, 3}, Slowdown{200, 500, 2.5}, 1.5, 0, nil}},
		HotSpot:   []HotSpot{{"start", "Start", true, 1234, Rival{123400, 0.01}, Rival{617, 2}}},
		Figures:   []Figure{{"size", "A Monitor", 48, "bytes", new(48.0)}},
		Latencies: []Latency{{"wake", "Wake", "channel", Distribution{1000, 200, 9000, 20000, 1500000}, Distribution{1, 100, 100, 100, 100}, "p50", 2, 2.5}},
	}
}

func written(t *testing.T, write func(io.Writer) error) string {
	var b strings.Builder
	require.NoError(t, write(&b))
	return b.String()
}

func TestMarkdownHasEveryTable(t *testing.T) {
	assert.Equal(t, `go1.26 linux/amd64, 4 CPUs, GOMAXPROCS 2, median of 11 alternating runs of 1s.

### Threads

| Workload | Baseline | Ours ns | Baseline ns | Ratio | Quartiles | Limit | Allocs | Verdict |
| --- | --- | ---: | ---: | ---: | ---: | ---: | ---: | --- |
| Lock | sync.Mutex | 20.0 | 10.0 | 2.00 | 1.90–2.10 | 1.5 | 0 | MISSED: time |
| Start | go | 1,234 | 2,468 | 0.50 | 0.50–0.50 | 2 | 2 | ok |

### Slowdown in a job ten times as large

| Workload | With | Small ns | Large ns | Slowdown | Ratio | Limit | Verdict |
| --- | --- | ---: | ---: | ---: | ---: | ---: | --- |
| Crowd | jthreads | 100 | 300 | 3.00 | 1.20 | 1.5 | ok |
|  | go | 200 | 500 | 2.50 |  |  |  |

### Beside VM <25> & co

| Workload | Ours ns | Platform ns | Virtual ns | Ours/platform | Ours/virtual | Limit | Verdict |
| --- | ---: | ---: | ---: | ---: | ---: | ---: | --- |
| Start | 1,234 | 123,400 | 617 | 0.010 | 2.00 | 1 | MISSED: virtual |

### Latency, in microseconds

| Delay | With | p50 | p99 | p99.9 | Max | Samples | Ratio | Limit | Verdict |
| --- | --- | ---: | ---: | ---: | ---: | ---: | ---: | ---: | --- |
| Wake | jthreads | 0.20 | 9.00 | 20.0 | 1,500 | 1,000 | p50 2.00 | 2.5 | ok |
|  | channel | 0.10 | 0.10 | 0.10 | 0.10 | 1 |  |  |  |

### Memory and processor time

| Figure | Value | Unit | Limit | Verdict |
| --- | ---: | --- | ---: | --- |
| A Monitor | 48 | bytes | 48 | ok |
`, written(t, sampleReport().WriteMarkdown))
}

func TestTextAlignsItsColumnsAndNamesRowsAsTheFilterDoes(t *testing.T) {
	assert.Contains(t, written(t, sampleReport().WriteText), `
Threads
  Workload  Baseline    Ours ns  Baseline ns  Ratio  Quartiles  Limit  Allocs  Verdict
  lock      sync.Mutex     20.0         10.0   2.00  1.90–2.10    1.5       0  MISSED: time
  start     go            1,234        2,468   0.50  0.50–0.50      2       2  ok
`)
}

func TestJSONKeepsEverythingAndListsTheMisses(t *testing.T) {
	r := sampleReport()
	var got struct {
		Report
		Missed []string
	}
	require.NoError(t, json.Unmarshal([]byte(written(t, r.WriteJSON)), &got))
	assert.Equal(t, *r, got.Report)
	assert.Len(t, got.Missed, 2)
	assert.Contains(t, written(t, new(Report).WriteJSON), `"missed": []`)
}

func TestChartDrawsEachRatioFromOneAndMarksTheMisses(t *testing.T) {
	type path struct {
		D      string `xml:"d,attr"`
		Stroke string `xml:"stroke,attr"`
	}
	var svg struct {
		Captions []string `xml:"text"`
		Paths    []path   `xml:"g>g>path"`
	}
	require.NoError(t, xml.Unmarshal([]byte(written(t, sampleReport().WriteSVG)), &svg))
	assert.Contains(t, svg.Captions[1], "VM <25> & co")
	const within, missed, limit = "#3b78b5", "#d9631e", "#1f2328"
	assert.Subset(t, svg.Paths, []path{
		{"M670 9H850", missed}, {"M775 2v14", limit}, {"M670 9H490", within}, // on an axis from 1/2 to 2
		{"M805 9H506", within}, {"M805 9H850", missed}, // on one from 1/128 to 2
	})
}

func TestChartOfNoRatiosIsStillAnImage(t *testing.T) {
	assert.NoError(t, xml.Unmarshal([]byte(written(t, new(Report).WriteSVG)), new(struct{})))
}
