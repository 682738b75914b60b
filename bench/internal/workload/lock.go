package workload

import (
	"sync"

	"github.com/jthreads/jthreads/bench/internal/measure"
	"github.com/jthreads/jthreads/monitor"
)

// A guarded is a lock beside its data, with no stranger on their cache lines.
type guarded[L any] struct {
	lock  L
	count int
	state uint64
	_     [128]byte
}

//go:noinline
func monitorCounter(c crew, n int) run {
	return func(m *measure.Meter, rounds int) {
		g := new(guarded[monitor.Monitor])
		c.time(m, n, func(int) {
			for range rounds {
				g.lock.Lock()
				g.count++
				g.lock.Unlock()
			}
		})
		m.Expect("count", g.count, n*rounds)
	}
}

//go:noinline
func mutexCounter(n int) run {
	return func(m *measure.Meter, rounds int) {
		g := new(guarded[sync.Mutex])
		goroutines.time(m, n, func(int) {
			for range rounds {
				g.lock.Lock()
				g.count++
				g.lock.Unlock()
			}
		})
		m.Expect("count", g.count, n*rounds)
	}
}

//go:noinline
func reenter(c crew) run {
	return func(m *measure.Meter, rounds int) {
		g := new(guarded[monitor.Monitor])
		c.time(m, 1, func(int) {
			g.lock.Lock()
			defer g.lock.Unlock()
			for range rounds {
				g.lock.Lock()
				g.count++
				g.lock.Unlock()
			}
		})
		m.Expect("count", g.count, rounds)
	}
}

// Steps of churn with the lock held and with it free.
const inside, outside = 50, 200

// churn is work that no compiler can shorten: steps of a xorshift generator.
func churn(x uint64, steps int) uint64 {
	x |= 1
	for range steps {
		x ^= x << 13
		x ^= x >> 7
		x ^= x << 17
	}
	return x
}

//go:noinline
func monitorWork(c crew, n int) run {
	return func(m *measure.Meter, rounds int) {
		g := new(guarded[monitor.Monitor])
		c.time(m, n, func(i int) {
			x := uint64(i)
			for range rounds {
				x = churn(x, outside)
				g.lock.Lock()
				g.state = churn(g.state^x, inside)
				g.count++
				g.lock.Unlock()
			}
		})
		m.Expect("count", g.count, n*rounds)
	}
}

//go:noinline
func mutexWork(n int) run {
	return func(m *measure.Meter, rounds int) {
		g := new(guarded[sync.Mutex])
		goroutines.time(m, n, func(i int) {
			x := uint64(i)
			for range rounds {
				x = churn(x, outside)
				g.lock.Lock()
				g.state = churn(g.state^x, inside)
				g.count++
				g.lock.Unlock()
			}
		})
		m.Expect("count", g.count, n*rounds)
	}
}
