// Package footprint measures the memory that jthreads takes, and the processor time
// that a waiting thread does.
package footprint

import "github.com/jthreads/jthreads/bench/internal/report"

// A Probe yields one or more figures.
type Probe struct {
	Name, Title string
	Measure     func() ([]report.Figure, error)
}

// All returns every probe, in the order of the table.
func All() []Probe {
	return []Probe{
		{"size-monitor", "Size of a Monitor", monitorSize},
		{"size-thread", "Size of a parked thread, stack included", func() ([]report.Figure, error) { return parkedSize(10_000), nil }},
		{"reclaim", "A million adoptions beside 10,000 adopted goroutines", func() ([]report.Figure, error) { return reclaim(1_000_000, 10_000), nil }},
		{"spin-price", "Processor time of a wait, with and without WithSpin", func() ([]report.Figure, error) { return spinPrice(300), nil }},
	}
}
