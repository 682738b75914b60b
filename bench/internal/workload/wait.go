package workload

import (
	"sync"

	"github.com/jthreads/jthreads/bench/internal/measure"
	"github.com/jthreads/jthreads/monitor"
)

//go:noinline
func monitorTurns(c crew) run {
	return func(m *measure.Meter, rounds int) {
		g := new(guarded[monitor.Monitor])
		c.time(m, 2, func(me int) {
			for range rounds {
				g.lock.Lock()
				for g.count&1 != me {
					m.Check(g.lock.Wait())
				}
				g.count++
				g.lock.Notify()
				g.lock.Unlock()
			}
		})
		m.Expect("turns", g.count, 2*rounds)
	}
}

func condTurns(m *measure.Meter, rounds int) {
	g := new(guarded[sync.Mutex])
	cond := sync.NewCond(&g.lock)
	goroutines.time(m, 2, func(me int) {
		for range rounds {
			g.lock.Lock()
			for g.count&1 != me {
				cond.Wait()
			}
			g.count++
			cond.Signal()
			g.lock.Unlock()
		}
	})
	m.Expect("turns", g.count, 2*rounds)
}

// A buffer has as many consumers as producers.
const producers, capacity = 4, 16

type ring struct {
	items         [capacity]int
	puts, takes   int
	sumIn, sumOut int
}

func (r *ring) full() bool  { return r.puts-r.takes == capacity }
func (r *ring) empty() bool { return r.puts == r.takes }

func (r *ring) put(item int) {
	r.items[r.puts%capacity] = item
	r.sumIn += item
	r.puts++
}

func (r *ring) take() {
	r.sumOut += r.items[r.takes%capacity]
	r.takes++
}

func (r *ring) verify(m *measure.Meter, rounds int) {
	m.Expect("items taken", r.takes, producers*rounds)
	m.Expect("sum of items", r.sumOut, r.sumIn)
}

//go:noinline
func monitorBuffer(c crew) run {
	return func(m *measure.Meter, rounds int) {
		var mon monitor.Monitor
		var r ring
		c.time(m, 2*producers, func(i int) {
			for item := range rounds {
				mon.Lock()
				if i%2 == 0 {
					for r.full() {
						m.Check(mon.Wait())
					}
					r.put(item)
				} else {
					for r.empty() {
						m.Check(mon.Wait())
					}
					r.take()
				}
				mon.NotifyAll()
				mon.Unlock()
			}
		})
		r.verify(m, rounds)
	}
}

func condBuffer(m *measure.Meter, rounds int) {
	var mu sync.Mutex
	var r ring
	cond := sync.NewCond(&mu)
	goroutines.time(m, 2*producers, func(i int) {
		for item := range rounds {
			mu.Lock()
			if i%2 == 0 {
				for r.full() {
					cond.Wait()
				}
				r.put(item)
			} else {
				for r.empty() {
					cond.Wait()
				}
				r.take()
			}
			cond.Broadcast()
			mu.Unlock()
		}
	})
	r.verify(m, rounds)
}

const parties = 1000

type barrier struct{ arrived, generation int }

// arrive reports whether the caller is the last of its generation.
func (b *barrier) arrive() bool {
	if b.arrived++; b.arrived < parties {
		return false
	}
	b.arrived = 0
	b.generation++
	return true
}

// time runs await on every party for the given rounds, after two untimed ones
// in which each makes whatever it waits with.
func (b *barrier) time(m *measure.Meter, c crew, rounds int, await func()) {
	const warmUp = 2
	repeat := func(n int) func(int) {
		return func(int) {
			for range n {
				await()
			}
		}
	}
	c.timeAfter(m, parties, repeat(warmUp), repeat(rounds))
	m.Expect("generations", b.generation, warmUp+rounds)
}

//go:noinline
func monitorBarrier(c crew) run {
	return func(m *measure.Meter, rounds int) {
		var mon monitor.Monitor
		var b barrier
		b.time(m, c, rounds, func() {
			mon.Lock()
			mine := b.generation
			if b.arrive() {
				mon.NotifyAll()
			}
			for b.generation == mine {
				m.Check(mon.Wait())
			}
			mon.Unlock()
		})
	}
}

func condBarrier(m *measure.Meter, rounds int) {
	var mu sync.Mutex
	var b barrier
	cond := sync.NewCond(&mu)
	b.time(m, goroutines, rounds, func() {
		mu.Lock()
		mine := b.generation
		if b.arrive() {
			cond.Broadcast()
		}
		for b.generation == mine {
			cond.Wait()
		}
		mu.Unlock()
	})
}
