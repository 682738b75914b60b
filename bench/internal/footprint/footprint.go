// Package footprint measures the memory that jthreads takes, and the pause in
// which it reclaims that of adopted goroutines.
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
		{"reclaim", "Pauses among 10,000 goroutines, with adoption and with Attach", func() ([]report.Figure, error) { return reclaim(10_000) }},
	}
}
