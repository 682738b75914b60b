package footprint

import (
	"runtime"
	"sync"
	"unsafe"

	"github.com/jthreads/jthreads/bench/internal/measure"
	"github.com/jthreads/jthreads/bench/internal/report"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/locksupport"
	"github.com/jthreads/jthreads/monitor"
	"github.com/jthreads/jthreads/status"
)

func monitorSize() ([]report.Figure, error) {
	return []report.Figure{{
		Name: "size-monitor", Title: "A Monitor",
		Value: float64(unsafe.Sizeof(monitor.Monitor{})), Unit: "bytes", Limit: new(48.0),
	}}, nil
}

// parkedSize weighs n parked threads against n goroutines at their lightest,
// all waiting on one channel.
//
// The runtime never frees a goroutine's descriptor, so only the first crowd
// pays for those, and the median leaves it out.
func parkedSize(n int) []report.Figure {
	var goroutines, threads []float64
	for range 5 {
		goroutines = append(goroutines, weigh(n, parkGoroutines))
		threads = append(threads, weigh(n, parkThreads))
	}
	return []report.Figure{{
		Name: "size-thread", Title: "A parked thread, over a parked goroutine",
		Value: measure.Median(threads) - measure.Median(goroutines), Unit: "bytes", Limit: new(512.0),
	}}
}

// weigh returns the heap and stack that each of a crowd of n holds.
func weigh(n int, park func(n int) (dismiss func())) float64 {
	before := inUse()
	defer park(n)()
	return (inUse() - before) / float64(n)
}

func inUse() float64 {
	runtime.GC()
	runtime.GC() // The first only begins to free the stacks of ended goroutines.
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc + stats.StackInuse)
}

func parkGoroutines(n int) (dismiss func()) {
	var started, ended sync.WaitGroup
	release := make(chan struct{})
	body := func() {
		started.Done()
		<-release
		ended.Done()
	}
	started.Add(n)
	ended.Add(n)
	for range n {
		go body()
	}
	started.Wait()
	return func() {
		close(release)
		ended.Wait()
	}
}

// parkThreads keeps no list of its threads, which would be weighed with them.
// No other thread may be alive.
func parkThreads(n int) (dismiss func()) {
	for range n {
		jthread.Go(func() { locksupport.Park(nil) })
	}
	for _, t := range jthread.All() {
		for t.GetState() == status.Runnable {
			runtime.Gosched()
		}
	}
	return func() {
		for _, t := range jthread.All() {
			locksupport.Unpark(t)
			<-t.Done()
		}
	}
}
