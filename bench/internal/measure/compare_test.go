package measure

import (
	"errors"
	"io"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// steady is a side that claims to take perOp, and takes no time.
func steady(batch int, perOp time.Duration) Side {
	return Side{Batch: batch, Run: func(m *Meter, rounds int) { m.Record(perOp * time.Duration(rounds*batch)) }}
}

func stalledOnce(s Side) Side {
	stall := time.Second
	return Side{Batch: s.Batch, Run: func(m *Meter, rounds int) {
		s.Run(m, rounds)
		m.Record(m.elapsed + stall)
		stall = 0
	}}
}

func TestSidesTakeTurnsToGoFirst(t *testing.T) {
	assert.Equal(t, []int{0, 1, 1, 0, 0, 1}, slices.Collect(Plan{Runs: 3}.Turns(2)))
	assert.Equal(t, []int{0, 1, 2, 1, 2, 0}, slices.Collect(Plan{Runs: 2}.Turns(3)))
}

func TestRatioIsPerOperationWhateverTheBatch(t *testing.T) {
	results, err := Plan{3, time.Millisecond}.Compare(steady(8, 30), steady(1, 20), steady(1000, 60))
	require.NoError(t, err)
	assert.Equal(t, []Result{{Sample{Nanos: 30}, 1, 1, 1}, {Sample{Nanos: 20}, 1.5, 1.5, 1.5}, {Sample{Nanos: 60}, 0.5, 0.5, 0.5}}, results)
}

func TestRatioIsTheMedianOfNeighbouringRuns(t *testing.T) {
	scripted := func(times ...time.Duration) Side {
		return Side{Batch: 1, Run: func(m *Meter, _ int) {
			m.Record(times[0])
			times = times[1:]
		}}
	}
	// The first two runs calibrate. The ratio of the medians would be 1.
	results, err := Plan{3, 1}.Compare(scripted(9, 9, 20, 40, 900), scripted(9, 9, 10, 40, 300))
	require.NoError(t, err)
	assert.Equal(t, Result{Sample{Nanos: 40}, 2, 1.5, 2.5}, results[1])
}

func TestCalibrationFillsTheRunTime(t *testing.T) {
	for name, tc := range map[string]struct {
		side Side
		time time.Duration
		want int
	}{
		"fast":            {steady(1, 10), time.Millisecond, 100_000},
		"batched":         {steady(100, 10), time.Millisecond, 1000},
		"slower than run": {steady(1, time.Second), time.Millisecond, 1},
		"with a floor":    {Side{Batch: 1, MinRounds: 200, Run: steady(1, time.Second).Run}, time.Millisecond, 200},
		"stalled once":    {stalledOnce(steady(1, 10)), time.Millisecond, 100_000},
		"too many to sum": {steady(4, 1), time.Hour, maxRounds / 4},
	} {
		rounds, err := tc.side.calibrate(tc.time)
		require.NoError(t, err)
		assert.Equal(t, tc.want, rounds, name)
	}
}

func TestWarmUpComesBeforeAnyRunCounts(t *testing.T) {
	var spent time.Duration
	jit := Side{Batch: 1, WarmUp: 20 * time.Millisecond, Run: func(m *Meter, rounds int) {
		d := time.Duration(rounds)
		if spent < 15*time.Millisecond {
			d *= 100
		}
		spent += d
		m.Record(d)
	}}
	results, err := Plan{1, time.Millisecond}.Compare(jit)
	require.NoError(t, err)
	assert.InDelta(t, 1, results[0].Nanos, 0)
}

func TestWrongResultFailsTheComparison(t *testing.T) {
	wrong := Side{Label: "peer", Batch: 1, Run: func(m *Meter, _ int) {
		m.Check(nil)
		m.Expect("sum", 1, 1)
		m.Expect("count", 1, 2)
		m.Check(errors.New("later"))
	}}
	_, err := Plan{1, 1}.Compare(steady(1, 1), wrong)
	require.EqualError(t, err, "peer: count: got 1, want 2")

	_, err = Side{Batch: 1, Run: func(m *Meter, _ int) { m.Check(io.EOF) }}.Sample(1)
	require.ErrorIs(t, err, io.EOF)
}

type callLog []string

func (l *callLog) ResetTimer() { *l = append(*l, "reset") }
func (l *callLog) StopTimer()  { *l = append(*l, "stop") }

func TestStopwatchSeesNeitherSetupNorTeardown(t *testing.T) {
	var log callLog
	_, err := Side{Batch: 1, Run: func(m *Meter, _ int) {
		log = append(log, "setup")
		m.Start()
		log = append(log, "work")
		m.Stop()
		log = append(log, "teardown")
	}}.SampleWith(&log, 1)
	require.NoError(t, err)
	assert.Equal(t, callLog{"setup", "reset", "work", "stop", "teardown"}, log)
}

var sink *[64]byte

func TestOnlyAllocationsBetweenStartAndStopCount(t *testing.T) {
	allocate := func(n int) {
		for range n {
			sink = new([64]byte)
		}
	}
	sample, err := Side{Batch: 2, Run: func(m *Meter, rounds int) {
		allocate(rounds)
		m.Start()
		allocate(6 * rounds)
		m.Stop()
		allocate(rounds)
	}}.Sample(5000)
	require.NoError(t, err)
	assert.InDelta(t, 3, sample.Allocs, 0.1)
	assert.InDelta(t, 3*64, sample.Bytes, 16)
}
