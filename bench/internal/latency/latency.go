// Package latency measures delays one at a time, so that a mean cannot hide a
// thread that waited far longer than the rest.
package latency

import (
	"fmt"
	"time"

	"github.com/HdrHistogram/hdrhistogram-go"

	"github.com/jthreads/jthreads/bench/internal/measure"
	"github.com/jthreads/jthreads/bench/internal/report"
)

// A Probe is one kind of delay, as jthreads and plain Go have it.
type Probe struct {
	Name, Title  string
	baseline     string
	ours, theirs sampler
}

// A sampler records delays for about d, and at least one. It never calls
// record on two goroutines at once.
type sampler func(m *measure.Meter, d time.Duration, record func(time.Duration))

// All returns every probe, in the order of the table.
func All() []Probe {
	return []Probe{
		{"latency-unpark", "Unpark to running", "channel", wakeUps(onThread, unpark), wakeUps(onGoroutine, send)},
		{"latency-notify", "Notify to running", "sync.Cond", wakeUps(onThread, notify), wakeUps(onGoroutine, signal)},
		{"latency-interrupt", "Interrupt to running", "select, reused timer", wakeUps(onThread, interrupt), wakeUps(onGoroutine, sendToSelect)},
		{"latency-handover", "Unlock to the next owner running", "sync.Mutex", wakeUps(onThread, handOver(newMonitor)), wakeUps(onGoroutine, handOver(newMutex))},
		{"latency-contended-8", "Wait in Lock, 8 threads", "sync.Mutex", contend(onThread, newMonitor, 8), contend(onGoroutine, newMutex, 8)},
		{"latency-contended-64", "Wait in Lock, 64 threads", "sync.Mutex", contend(onThread, newMonitor, 64), contend(onGoroutine, newMutex, 64)},
	}
}

// Measure pools the delays of alternating runs.
func (p Probe) Measure(plan measure.Plan) (report.Latency, error) {
	samplers := [2]sampler{p.ours, p.theirs}
	histograms := [2]*hdrhistogram.Histogram{newHistogram(), newHistogram()}
	for i := range plan.Turns(2) {
		var m measure.Meter
		samplers[i](&m, plan.Time, func(d time.Duration) {
			if d < 0 {
				m.Check(fmt.Errorf("a waiter ran %v before it was woken", -d))
				return
			}
			m.Check(histograms[i].RecordValue(int64(d)))
		})
		if err := m.Err(); err != nil {
			return report.Latency{}, err
		}
	}
	return report.Latency{
		Name: p.Name, Title: p.Title, Baseline: p.baseline,
		Ours: summarise(histograms[0]), Theirs: summarise(histograms[1]),
	}, nil
}

func newHistogram() *hdrhistogram.Histogram { return hdrhistogram.New(1, int64(never), 3) }

func summarise(h *hdrhistogram.Histogram) report.Distribution {
	at := func(percentile float64) time.Duration { return time.Duration(h.ValueAtPercentile(percentile)) }
	return report.Distribution{Samples: h.TotalCount(), P50: at(50), P99: at(99), P999: at(99.9), Max: time.Duration(h.Max())}
}
