package workload

import (
	"bytes"
	"runtime"

	"github.com/jthreads/jthreads/bench/internal/measure"
	"github.com/jthreads/jthreads/jthread/dump"
	"github.com/jthreads/jthreads/locksupport"
)

// besideParked times rounds of list, which returns how many threads it found,
// while n threads are parked.
func besideParked(m *measure.Meter, n, rounds int, list func() int) {
	all := startWaiting(n, park)
	goroutines.time(m, 1, func(int) {
		for range rounds {
			m.Expect("parked threads listed", min(list(), n), n)
		}
	})
	dismiss(m, all, locksupport.Unpark)
}

//go:noinline
func takeDump(n int) run {
	return func(m *measure.Meter, rounds int) {
		besideParked(m, n, rounds, func() int { return len(dump.Take().Threads) })
	}
}

// allStacks is given its buffer, and never has to guess its size twice.
//
//go:noinline
func allStacks(n int) run {
	return func(m *measure.Meter, rounds int) {
		buf := bytes.Repeat([]byte{' '}, (n+100)*2048)
		besideParked(m, n, rounds, func() int {
			return 1 + bytes.Count(buf[:runtime.Stack(buf, true)], []byte("\n\n"))
		})
	}
}
