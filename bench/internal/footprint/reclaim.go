package footprint

import (
	"fmt"
	"runtime/metrics"
	"slices"
	"time"

	"github.com/jthreads/jthreads/bench/internal/measure"
	"github.com/jthreads/jthreads/bench/internal/report"
	"github.com/jthreads/jthreads/jthread"
)

const (
	sweeps       = 3
	maxAdoptions = 2_000_000 // to wait for one sweep
)

// reclaim plays a server with idle goroutines, whose requests each run on a
// new goroutine and need a thread.
func reclaim(idle int) ([]report.Figure, error) {
	defer parkGoroutines(idle)()
	adopt := func() { jthread.Current() }
	var pauses, calls, gaps []float64
	for len(gaps) <= sweeps {
		s, ok := serveUntilPause(maxAdoptions, adopt)
		if !ok {
			return nil, fmt.Errorf("saw no pause in %d adoptions", maxAdoptions)
		}
		pauses, calls, gaps = append(pauses, s.pause.Seconds()*1e3), append(calls, s.call.Seconds()*1e3), append(gaps, float64(s.requests))
	}
	// The first sweep is left out: earlier work may have brought it forward.
	gap := measure.Median(gaps[1:])

	attachPauses := 0
	for left := 2 * int(gap); left > 0; {
		s, paused := serveUntilPause(left, func() { jthread.Attach(adopt) })
		left -= s.requests
		if paused {
			attachPauses++
		}
	}
	return []report.Figure{
		{Name: "reclaim-pause", Title: "World stopped by one sweep, among 10,000 goroutines", Value: measure.Median(pauses[1:]), Unit: "ms"},
		{Name: "reclaim-call", Title: "The call that sweeps, pause included", Value: measure.Median(calls[1:]), Unit: "ms"},
		{Name: "reclaim-gap", Title: "From one sweep to the next", Value: gap, Unit: "adoptions"},
		{Name: "reclaim-attach", Title: "Twice as many requests under Attach", Value: float64(attachPauses), Unit: "pauses", Limit: new(0.0)},
	}, nil
}

// A stretch is a series of requests, and what the last one cost.
type stretch struct {
	requests    int
	pause, call time.Duration
}

// serveUntilPause runs request on one new goroutine after another, up to limit
// times, and reports whether the last stopped the world.
func serveUntilPause(limit int, request func()) (s stretch, paused bool) {
	sample := []metrics.Sample{{Name: "/sched/pauses/total/other:seconds"}} // all but the collector's
	metrics.Read(sample)
	before := slices.Clone(sample[0].Value.Float64Histogram().Counts)
	took := make(chan time.Duration)
	for s.requests < limit {
		go func() {
			began := time.Now()
			request()
			took <- time.Since(began)
		}()
		s.call = <-took
		s.requests++
		metrics.Read(sample)
		if h := sample[0].Value.Float64Histogram(); !slices.Equal(h.Counts, before) {
			s.pause = min(added(h, before), s.call)
			return s, true
		}
	}
	return s, false
}

// added sums the durations that h has gained, each as the top of its bucket,
// which is at most a quarter too high.
func added(h *metrics.Float64Histogram, before []uint64) time.Duration {
	seconds := 0.0
	for i, count := range h.Counts {
		if count > before[i] {
			seconds += float64(count-before[i]) * h.Buckets[i+1]
		}
	}
	return time.Duration(seconds * float64(time.Second))
}
