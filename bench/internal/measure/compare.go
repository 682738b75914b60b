package measure

import (
	"fmt"
	"iter"
	"runtime"
	"slices"
	"time"
)

// A Side is one implementation of a job.
type Side struct {
	Label     string
	Batch     int           // operations in one round
	MinRounds int           // in a run, however short its time
	WarmUp    time.Duration // to run for before anything counts, for a JIT compiler's sake
	Run       func(m *Meter, rounds int)
}

// A Sample is the cost of one operation, averaged over a run.
type Sample struct{ Nanos, Allocs, Bytes float64 }

// Sample runs s once.
func (s Side) Sample(rounds int) (Sample, error) { return s.SampleWith(nil, rounds) }

// SampleWith is like Sample, and keeps setup and teardown off watch too.
func (s Side) SampleWith(watch Stopwatch, rounds int) (Sample, error) {
	runtime.GC() // No run pays for the garbage of the one before.
	m := Meter{watch: watch}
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

// calibrate warms s up, and returns how many rounds take about d. Two runs
// in a row must agree, since a stall makes even one round look long enough.
func (s Side) calibrate(d time.Duration) (int, error) {
	limit := float64(maxRounds / s.Batch)
	cold := float64(s.WarmUp)
	for rounds, agreed := 1, false; ; {
		sample, err := s.Sample(rounds)
		if err != nil {
			return 0, err
		}
		round := sample.Nanos * float64(s.Batch)
		cold -= round * float64(rounds)
		fit := int(min(max(float64(d)/round, float64(s.MinRounds), 1), 100*float64(rounds), limit))
		enough := fit/2 <= rounds
		if cold <= 0 && enough && agreed {
			return max(fit, rounds), nil
		}
		rounds, agreed = fit, enough
	}
}

// A Plan says how long to measure.
type Plan struct {
	Runs int           // of each side
	Time time.Duration // of each run
}

// Turns yields the index of each of n sides, Runs times over. Sides run in
// turn, so that a change in the machine's speed reaches them all, and take
// turns to go first.
func (p Plan) Turns(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for run := range p.Runs {
			for i := range n {
				if !yield((run + i) % n) {
					return
				}
			}
		}
	}
}

// A Result holds the medians of one side's runs.
type Result struct {
	Sample
	// Ratio is the median, over neighbouring runs, of the first side's time
	// over this one's. Low and High are the quartiles.
	Ratio, Low, High float64
}

// Compare measures the sides against the first, and returns a result for each.
func (p Plan) Compare(sides ...Side) ([]Result, error) {
	rounds := make([]int, len(sides))
	for i, s := range sides {
		var err error
		if rounds[i], err = s.calibrate(p.Time); err != nil {
			return nil, err
		}
	}
	samples := make([][]Sample, len(sides))
	for i := range p.Turns(len(sides)) {
		sample, err := sides[i].Sample(rounds[i])
		if err != nil {
			return nil, err
		}
		samples[i] = append(samples[i], sample)
	}
	results := make([]Result, len(sides))
	for i, runs := range samples {
		ratios := make([]float64, len(runs))
		for run, sample := range runs {
			ratios[run] = samples[0][run].Nanos / sample.Nanos
		}
		results[i] = Result{medians(runs), Median(ratios), quantile(ratios, 0.25), quantile(ratios, 0.75)}
	}
	return results, nil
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
