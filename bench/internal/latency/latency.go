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
	statistic    statistic
	limit        float64 // on our statistic over the baseline's; 0 for none
	ours, theirs sampler
}

// A sampler records delays for about d, and at least one. It never calls
// record on two goroutines at once.
type sampler func(m *measure.Meter, d time.Duration, record func(time.Duration))

// A statistic is what two distributions are compared by.
type statistic struct {
	name       string
	percentile float64
}

var median, longest = statistic{"p50", 50}, statistic{"max", 100}

// All returns every probe, in the order of the table.
func All() []Probe {
	return []Probe{
		{"latency-unpark", "Unpark to running", "channel", median, 0,
			wakeUps(onThread, unpark), wakeUps(onGoroutine, send)},
		{"latency-notify", "Notify to running", "sync.Cond", median, 0,
			wakeUps(onThread, notify), wakeUps(onGoroutine, signal)},
		{"latency-interrupt", "Interrupt to running", "select, reused timer", median, 0,
			wakeUps(onThread, interrupt), wakeUps(onGoroutine, sendToSelect)},
		{"latency-handover", "Unlock to the next owner running", "sync.Mutex", median, 0,
			wakeUps(onThread, handOver(newMonitor)), wakeUps(onGoroutine, handOver(newMutex))},
		{"latency-busy-waker", "Unpark to running, the waker going on running", "channel", median, 0,
			wakeUps(onThread, runningOn(unpark)), wakeUps(onGoroutine, runningOn(send))},
		{"latency-spin", "The same under WithSpin(1 ms)", "channel", median, 0.05,
			wakeUps(onSpinningThread, runningOn(unpark)), wakeUps(onGoroutine, runningOn(send))},
		{"latency-contended-8", "Wait in Lock, 8 threads", "sync.Mutex", longest, 0,
			contend(onThread, newMonitor, 8), contend(onGoroutine, newMutex, 8)},
		{"latency-contended-64", "Wait in Lock, 64 threads", "sync.Mutex", longest, 1.25,
			contend(onThread, newMonitor, 64), contend(onGoroutine, newMutex, 64)},
	}
}

// Measure pools the delays of alternating runs. It compares the runs pair by pair,
// or one stall of the machine would decide which side has the longest wait.
func (p Probe) Measure(plan measure.Plan) (report.Latency, error) {
	samplers := [2]sampler{p.ours, p.theirs}
	pooled, run := [2]*hdrhistogram.Histogram{newHistogram(), newHistogram()}, newHistogram()
	var values [2][]float64
	for i := range plan.Turns(2) {
		var m measure.Meter
		run.Reset()
		samplers[i](&m, plan.Time, func(d time.Duration) {
			if d < 0 {
				m.Check(fmt.Errorf("a waiter ran %v before it was woken", -d))
				return
			}
			m.Check(run.RecordValue(int64(d)))
		})
		if err := m.Err(); err != nil {
			return report.Latency{}, err
		}
		pooled[i].Merge(run)
		values[i] = append(values[i], float64(max(run.ValueAtPercentile(p.statistic.percentile), 1)))
	}
	ratios := make([]float64, plan.Runs)
	for i := range ratios {
		ratios[i] = values[0][i] / values[1][i]
	}
	return report.Latency{
		Name: p.Name, Title: p.Title, Baseline: p.baseline,
		Ours: summarise(pooled[0]), Theirs: summarise(pooled[1]),
		Statistic: p.statistic.name, Ratio: measure.Median(ratios), Limit: p.limit,
	}, nil
}

func newHistogram() *hdrhistogram.Histogram { return hdrhistogram.New(1, int64(never), 3) }

func summarise(h *hdrhistogram.Histogram) report.Distribution {
	at := func(percentile float64) time.Duration { return time.Duration(h.ValueAtPercentile(percentile)) }
	return report.Distribution{Samples: h.TotalCount(), P50: at(50), P99: at(99), P999: at(99.9), Max: time.Duration(h.Max())}
}
