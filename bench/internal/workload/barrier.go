package workload

import (
	"github.com/jthreads/jthreads/bench/internal/measure"
	"github.com/jthreads/jthreads/jthread/concurrent"
)

func cyclicBarriers() []Workload {
	return []Workload{{
		Name: "cyclic-barrier", Title: "CyclicBarrier of 1,000, per party",
		Ours: long(ours(parties, cyclicBarrier)), Baseline: long(side("sync.Cond", parties, condBarrier)),
	}}
}

func cyclicBarrier(m *measure.Meter, rounds int) {
	trips := 0
	b := concurrent.NewCyclicBarrier(parties, func() error { trips++; return nil })
	await := func(int) {
		_, err := b.Await()
		m.Check(err)
	}
	threads.timeAfter(m, parties, await, func(i int) { // A thread's first wait allocates.
		for range rounds {
			await(i)
		}
	})
	m.Expect("trips", trips, 1+rounds)
}
