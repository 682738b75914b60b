package main

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/bench/internal/measure"
	"github.com/jthreads/jthreads/bench/internal/workload"
)

// BenchmarkWorkload names its results so that `benchstat -col /impl` sets ours
// beside the baseline's.
func BenchmarkWorkload(b *testing.B) {
	for _, w := range workload.All() {
		b.Run(w.Name, func(b *testing.B) {
			b.Run("impl=baseline", benchmark(w.Baseline))
			b.Run("impl=jthreads", benchmark(w.Ours))
		})
	}
}

// benchmark reports the side's own figures, which allow for b.N not being a
// whole number of rounds.
func benchmark(s measure.Side) func(*testing.B) {
	return func(b *testing.B) {
		sample, err := s.SampleWith(b, (b.N+s.Batch-1)/s.Batch)
		require.NoError(b, err)
		b.ReportAllocs()
		b.ReportMetric(sample.Nanos, "ns/op")
		b.ReportMetric(sample.Bytes, "B/op")
		b.ReportMetric(sample.Allocs, "allocs/op")
	}
}
