package workload

import (
	"sync"

	"github.com/jthreads/jthreads/bench/internal/measure"
	"github.com/jthreads/jthreads/jthread"
)

// A crew is a way to run a workload's concurrent parts.
type crew func(body func())

var (
	threads    crew = func(body func()) { jthread.Go(body) }
	goroutines crew = func(body func()) { go body() }
	attached   crew = func(body func()) { go jthread.Attach(body) }
	adopted    crew = func(body func()) {
		go func() {
			jthread.Current()
			body()
		}()
	}
)

// time runs body on n members at once, and times it from when all are ready
// until all are done.
func (c crew) time(m *measure.Meter, n int, body func(member int)) {
	c.timeAfter(m, n, func(int) {}, body)
}

// timeAfter is like time, but first has every member run setup.
func (c crew) timeAfter(m *measure.Meter, n int, setup, body func(member int)) {
	var ready, gate, done sync.WaitGroup
	ready.Add(n)
	gate.Add(1)
	done.Add(n)
	for i := range n {
		c(func() {
			defer done.Done()
			setup(i)
			ready.Done()
			gate.Wait()
			body(i)
		})
	}
	ready.Wait()
	m.Start()
	gate.Done()
	done.Wait()
	m.Stop()
}
