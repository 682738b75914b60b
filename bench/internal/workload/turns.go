package workload

import (
	"sync"

	"github.com/jthreads/jthreads/bench/internal/measure"
	"github.com/jthreads/jthreads/jthread/concurrent/locks"
)

// In a turn one of two threads passes through each of this many locks. So every
// acquisition is by a new owner, and the switch between threads counts for little.
const locksInATurn = 256

func alternatingOwners() []Workload {
	return []Workload{{
		Name: "reentrant-lock-turns", Title: "ReentrantLock, its owner alternating", Limit: 1.25,
		Ours: ours(2*locksInATurn, reentrantTurns), Baseline: side("sync.Mutex", 2*locksInATurn, mutexTurns),
	}}
}

// takeTurns has two members of c each call turn once in a round.
func takeTurns(m *measure.Meter, c crew, rounds int, turn func()) {
	s := new(signals)
	new(rally).play(m, c, rounds, s.open, s.receive, func(other int) {
		turn()
		s.send(other)
	})
}

func reentrantTurns(m *measure.Meter, rounds int) {
	all := new([locksInATurn]guarded[locks.ReentrantLock])
	takeTurns(m, threads, rounds, func() {
		for i := range all {
			g := &all[i]
			g.lock.Lock()
			g.count++
			g.lock.Unlock()
		}
	})
	m.Expect("count", all[locksInATurn-1].count, 2*rounds)
}

func mutexTurns(m *measure.Meter, rounds int) {
	all := new([locksInATurn]guarded[sync.Mutex])
	takeTurns(m, goroutines, rounds, func() {
		for i := range all {
			g := &all[i]
			g.lock.Lock()
			g.count++
			g.lock.Unlock()
		}
	})
	m.Expect("count", all[locksInATurn-1].count, 2*rounds)
}
