package report

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestVerdicts(t *testing.T) {
	ratio := func(r Ratio) Report {
		r.Name, r.Baseline = "row", "peer"
		return Report{Ratios: []Ratio{r}}
	}
	java := func(blocks bool, platform, virtual float64) Report {
		return Report{HotSpot: []HotSpot{{Name: "row", Blocks: blocks, Platform: Rival{Ratio: platform}, Virtual: Rival{Ratio: virtual}}}}
	}
	growth := func(ours, theirs float64) Report {
		return Report{Growths: []Growth{{Name: "row", Baseline: "peer", Ours: Slowdown{Factor: ours}, Theirs: Slowdown{Factor: theirs}, Limit: 1.5}}}
	}
	latency := func(ratio, limit float64) Report {
		return Report{Latencies: []Latency{{Name: "row", Baseline: "peer", Statistic: "max", Ratio: ratio, Limit: limit}}}
	}
	figure := func(value float64, limit *float64) Report {
		return Report{Figures: []Figure{{Name: "row", Value: value, Unit: "bytes", Limit: limit}}}
	}
	for name, tc := range map[string]struct {
		report Report
		procs  int
		judged int
		misses []string
	}{
		"at the limit":        {ratio(Ratio{Ratio: 1.5, Limit: 1.5}), 2, 1, nil},
		"just over":           {ratio(Ratio{Ratio: 1.501, Limit: 1.5}), 2, 1, []string{"row: 1.501 times its baseline (peer), limit 1.5"}},
		"no limit":            {ratio(Ratio{Ratio: 9, Allocs: 9}), 2, 0, nil},
		"other GOMAXPROCS":    {ratio(Ratio{Ratio: 9, Limit: 1.5}), 8, 0, nil},
		"allocates once":      {ratio(Ratio{Allocs: 0.001, MaxAllocs: new(0)}), 2, 1, nil},
		"allocates sometimes": {ratio(Ratio{Allocs: 0.05, MaxAllocs: new(0)}), 8, 1, []string{"row: 0.05 allocations, limit 0"}},
		"allocates too much":  {ratio(Ratio{Allocs: 4, MaxAllocs: new(3)}), 2, 1, []string{"row: 4.00 allocations, limit 3"}},
		"blocking, level":     {java(true, 0.99, 1), 2, 2, []string{"row: 1.000 times HotSpot's virtual threads, limit 1"}},
		"not blocking":        {java(false, 9, 9), 2, 0, nil},
		"slows as Go does":    {growth(3, 2), 2, 1, nil},
		"slows more":          {growth(2, 1), 2, 1, []string{"row: 2.000 times the slowdown of its baseline (peer), limit 1.5"}},
		"latency, no limit":   {latency(9, 0), 2, 0, nil},
		"latency over":        {latency(1.3, 1.25), 2, 1, []string{"row: 1.300 times the max of its baseline (peer), limit 1.25"}},
		"HotSpot, one core":   {java(true, 9, 9), 1, 0, nil},
		"figure at its limit": {figure(48, new(48.0)), 2, 1, nil},
		"figure over zero":    {figure(1, new(0.0)), 1, 1, []string{"row: 1.00 bytes, limit 0"}},
		"figure, no limit":    {figure(1, nil), 2, 0, nil},
	} {
		tc.report.Setting.Procs = tc.procs
		assert.Equal(t, tc.judged, tc.report.Judged(), name)
		assert.Equal(t, tc.misses, tc.report.Misses(), name)
	}
}
