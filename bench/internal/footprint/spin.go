package footprint

import (
	"runtime"
	"time"

	"github.com/jthreads/jthreads/bench/internal/report"
	"github.com/jthreads/jthreads/jthread"
)

// spinPrice measures the worst case of WithSpin: waits that outlast the spin.
func spinPrice(waits int) []report.Figure {
	price := func(name, title string, spin time.Duration) report.Figure {
		before := processorTime()
		<-jthread.Go(func() {
			for range waits {
				_ = jthread.Sleep(2 * time.Millisecond) // Nothing interrupts it.
			}
		}, jthread.WithSpin(spin)).Done()
		each := (processorTime() - before) / time.Duration(waits)
		return report.Figure{Name: name, Title: title, Value: each.Seconds() * 1e6, Unit: "µs"}
	}
	return []report.Figure{
		price("spin-price-off", "Processor time of a 2 ms wait", 0),
		price("spin-price-on", "The same under WithSpin(1 ms)", time.Millisecond),
	}
}

// processorTime returns how long Go's processors have been busy, other than with
// the collector.
func processorTime() time.Duration {
	runtime.GC() // The figure is brought up to date only then.
	return time.Duration(metric("/cpu/classes/user:cpu-seconds").Float64() * float64(time.Second))
}
