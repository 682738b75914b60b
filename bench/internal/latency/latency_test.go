package latency

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/bench/internal/measure"
	"github.com/jthreads/jthreads/bench/internal/report"
)

func TestEveryProbeSamplesBothSidesInEveryRun(t *testing.T) {
	for _, p := range All() {
		l, err := p.Measure(measure.Plan{Runs: 2, Time: time.Millisecond})
		require.NoError(t, err, p.Name)
		assert.GreaterOrEqual(t, l.Ours.Samples, int64(2), p.Name)
		assert.GreaterOrEqual(t, l.Theirs.Samples, int64(2), p.Name)
	}
}

func fixed(delays ...time.Duration) sampler {
	return func(_ *measure.Meter, _ time.Duration, record func(time.Duration)) {
		for _, d := range delays {
			record(d)
		}
	}
}

func TestPercentilesPoolEveryRunOfOneSide(t *testing.T) {
	var ramp []time.Duration
	for d := range time.Duration(1000) {
		ramp = append(ramp, d+1)
	}
	l, err := Probe{ours: fixed(ramp...), theirs: fixed(7)}.Measure(measure.Plan{Runs: 3})
	require.NoError(t, err)
	assert.Equal(t, report.Distribution{Samples: 3000, P50: 500, P99: 990, P999: 999, Max: 1000}, l.Ours)
	assert.Equal(t, report.Distribution{Samples: 3, P50: 7, P99: 7, P999: 7, Max: 7}, l.Theirs)
}

func TestWaiterThatRunsBeforeItIsWokenFailsTheProbe(t *testing.T) {
	_, err := Probe{ours: fixed(-5), theirs: fixed(1)}.Measure(measure.Plan{Runs: 1})
	assert.EqualError(t, err, "a waiter ran 5ns before it was woken")
}

func TestRatioIsOfTheStatisticAndOutlastsOneStall(t *testing.T) {
	stalls := []time.Duration{100, 1000, 100}
	ours := func(_ *measure.Meter, _ time.Duration, record func(time.Duration)) {
		fixed(10, 10, stalls[0])(nil, 0, record)
		stalls = append(stalls[1:], stalls[0])
	}
	for s, want := range map[statistic]float64{median: 0.5, longest: 2} {
		l, err := Probe{statistic: s, ours: ours, theirs: fixed(20, 20, 50)}.Measure(measure.Plan{Runs: 3})
		require.NoError(t, err)
		assert.InDelta(t, want, l.Ratio, 0, s.name)
	}
}

func TestLimitsAreTheStatedOnes(t *testing.T) {
	got := map[string]float64{}
	for _, p := range All() {
		if p.limit != 0 {
			got[p.Name+" "+p.statistic.name] = p.limit
		}
	}
	assert.Equal(t, map[string]float64{"latency-spin p50": 0.05, "latency-contended-64 max": 1.25}, got)
}
