package footprint

import (
	"runtime/metrics"
	"sync"

	"github.com/jthreads/jthreads/bench/internal/report"
	"github.com/jthreads/jthreads/jthread"
)

// reclaim plays a server with idle connections, whose requests each run on a new
// goroutine. All of them need a thread.
func reclaim(requests, idle int) []report.Figure {
	var connections sync.WaitGroup
	done, hangUp := make(chan struct{}), make(chan struct{})
	defer connections.Wait()
	defer close(hangUp)
	request := func() {
		jthread.Current()
		done <- struct{}{}
	}
	for range idle {
		connections.Go(func() { request(); <-hangUp })
		<-done
	}

	const samples = 10
	var paused uint64
	before, most := inUse(), 0.0
	for range samples {
		earlier := pauses()
		for range requests / samples {
			go request()
			<-done
		}
		paused += pauses() - earlier
		most = max(most, inUse()-before)
	}
	return []report.Figure{
		{Name: "reclaim-pauses", Title: "A million adoptions beside 10,000 adopted goroutines", Value: float64(paused), Unit: "pauses", Limit: new(0.0)},
		{Name: "reclaim-memory", Title: "The most memory that they hold", Value: most / 1024, Unit: "KiB", Limit: new(4096.0)},
	}
}

// pauses returns how often the world has been stopped, other than to collect.
func pauses() (n uint64) {
	for _, count := range metric("/sched/pauses/total/other:seconds").Float64Histogram().Counts {
		n += count
	}
	return n
}

func metric(name string) metrics.Value {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return sample[0].Value
}
