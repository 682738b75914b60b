package workload

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/bench/internal/measure"
)

func TestEveryWorkloadGetsItsOwnResultRight(t *testing.T) {
	for _, w := range All() {
		if w.Group == "Scale" {
			continue // The next test runs these with fewer threads.
		}
		t.Run(w.Name, func(t *testing.T) {
			assert.Equal(t, w.Ours.Batch, w.Baseline.Batch)
			for _, s := range []measure.Side{w.Ours, w.Baseline} {
				_, err := s.Sample(1 + 500/s.Batch)
				require.NoError(t, err)
			}
		})
	}
}

func TestScaleWorkloadsGetTheirOwnResultsRight(t *testing.T) {
	for _, w := range scale(20) {
		for _, s := range append([]measure.Side{w.Ours, w.Baseline}, w.Smaller...) {
			_, err := s.Sample(3)
			require.NoError(t, err, w.Name)
		}
	}
}

func TestWrongResultsAreNoticed(t *testing.T) {
	idle := func(m *measure.Meter, rounds int) {
		goroutines.alone(m, rounds, func() int { return rounds - 1 })
	}
	lossy := func(m *measure.Meter, _ int) {
		goroutines.traffic(m, 2, func(sends, _ bool) int {
			if sends {
				return 7
			}
			return 0
		})
	}
	outOfTurn := func(m *measure.Meter, rounds int) {
		r := &rally{strokes: 1}
		s := new(signals)
		r.play(m, goroutines, rounds, s.open, s.receive, s.send)
	}
	for want, r := range map[string]run{"right results": idle, "sum sent": lossy, "stroke": outOfTurn} {
		_, err := ours(1, r).Sample(2)
		assert.ErrorContains(t, err, want)
	}
}

// The limits are the project's promises: one must not change by accident.
func TestLimitsAreTheStatedOnes(t *testing.T) {
	want := map[string]float64{
		"lock": 1.2, "counter-2": 1, "counter-8": 0.6, "counter-64": 0.6, "wait-notify": 1, "buffer": 1, "barrier": 1,
		"park": 1, "park-nanos": 0.8, "interrupt": 0.8, "self-unpark": 0.6, "start-join": 1.5, "local-get": 1.5,

		"dump": 3, "scale-timeout": 2, "scale-group": 2, "scale-locals": 2, "scale-notify": 1.5, "scale-threads": 1.5,

		"reentrant-lock-1": 1.25, "read-lock-1": 3, "semaphore-1": 1.25, "queue-1": 1.25,
		"reentrant-lock-8": 1.25, "read-lock-8": 3, "semaphore-8": 1.25, "queue-8": 1.25, "reentrant-lock-turns": 1.25,
		"fair-semaphore-1": 1.25, "synchronous-2": 1.25, "priority-1": 1.5, "delay-1": 1.5,
		"fair-semaphore-8": 1.25, "synchronous-8": 1.25, "priority-8": 1.5, "delay-8": 1.5,

		"submit-1": 1.25, "submit-8": 2, "submit-8-bounded": 2, "submit-batch": 1.5,
		"submit-8-cached": 2, "submit-8-queue": 2, "submit-8-handoff": 2, "then-apply": 0.5,
	}
	got := map[string]float64{}
	for _, w := range All() {
		if name, ok := strings.CutPrefix(w.Name, "adopted-"); ok {
			assert.InDelta(t, want[name], w.Limit, 0, w.Name)
		} else if w.Limit != 0 {
			got[name] = w.Limit
		}
	}
	assert.Equal(t, want, got)
}
