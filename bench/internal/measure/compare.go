package measure

import (
	"fmt"
	"runtime"
	"slices"
	"time"
)

// A Side is one implementation of a job.
type Side struct {
	Label string
	Batch int // operations in one round
	Run   func(m *Meter, rounds int)
}

// A Sample is the cost of one operation, averaged over a run.
type Sample struct{ Nanos, Allocs, Bytes float64 }

// Sample runs s once.
func (s Side) Sample(rounds int) (Sample, error) {
	runtime.GC() // No run pays for the garbage of the one before.
	var m Meter
	s.Run(&m, rounds)
	if err := m.Err(); err != nil {
		return Sample{}, fmt.Errorf("%s: %w", s.Label, err)
	}
	ops := float64(rounds) * float64(s.Batch)
	return Sample{
		Nanos:  float64(max(m.elapsed, 1)) / ops,
		Allocs: float64(m.after.Mallocs-m.before.Mallocs) / ops,
		Bytes:  float64(m.after.TotalAlloc-m.before.TotalAlloc) / ops,
	}, nil
}

// maxRounds keeps a count of operations within a 32-bit int.
const maxRounds = 1 << 30

// calibrate warms s up, and returns how many rounds take about d.
func (s Side) calibrate(d time.Duration) (int, error) {
	limit := float64(maxRounds / s.Batch)
	for rounds := 1.0; ; {
		sample, err := s.Sample(int(rounds))
		if err != nil {
			return 0, err
		}
		fit := min(max(float64(d)/(sample.Nanos*float64(s.Batch)), 1), limit)
		if fit <= 2*rounds {
			return int(fit), nil
		}
		rounds = min(fit, 100*rounds)
	}
}

// A Plan says how long to measure.
type Plan struct {
	Runs int           // of each side
	Time time.Duration // of each run
}

// A Comparison holds the medians of alternating runs.
type Comparison struct {
	Ours, Baseline Sample
	// Ratio is the median, over pairs of neighbouring runs, of our time over
	// the baseline's. Low and High are the quartiles.
	Ratio, Low, High float64
}

// Compare runs the two sides in turn, so that a change in the machine's speed
// reaches both. They also take turns to go first.
func (p Plan) Compare(ours, baseline Side) (Comparison, error) {
	sides := [2]Side{ours, baseline}
	var rounds [2]int
	for i, s := range sides {
		var err error
		if rounds[i], err = s.calibrate(p.Time); err != nil {
			return Comparison{}, err
		}
	}
	var samples [2][]Sample
	var ratios []float64
	for run := range p.Runs {
		for _, i := range [2]int{run % 2, 1 - run%2} {
			sample, err := sides[i].Sample(rounds[i])
			if err != nil {
				return Comparison{}, err
			}
			samples[i] = append(samples[i], sample)
		}
		ratios = append(ratios, samples[0][run].Nanos/samples[1][run].Nanos)
	}
	return Comparison{
		Ours: medians(samples[0]), Baseline: medians(samples[1]),
		Ratio: Median(ratios), Low: quantile(ratios, 0.25), High: quantile(ratios, 0.75),
	}, nil
}

func medians(samples []Sample) Sample {
	var nanos, allocs, bytes []float64
	for _, s := range samples {
		nanos, allocs, bytes = append(nanos, s.Nanos), append(allocs, s.Allocs), append(bytes, s.Bytes)
	}
	return Sample{Median(nanos), Median(allocs), Median(bytes)}
}

// Median returns the median of values, which must not be empty.
func Median(values []float64) float64 { return quantile(values, 0.5) }

func quantile(values []float64, q float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	at := q * float64(len(sorted)-1)
	below := int(at)
	above := min(below+1, len(sorted)-1)
	return sorted[below] + (sorted[above]-sorted[below])*(at-float64(below))
}
