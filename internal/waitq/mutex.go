package waitq

import (
	"github.com/jthreads/jthreads/internal/list"
	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/thread"
)

// A Mutex guards a synchroniser's state and queues. Its holder never runs user
// code. The zero value is unlocked.
//
// Waiters that are granted under it wake when it is unlocked, since waking one
// can take a system call, and the first thing it does is lock the mutex.
type Mutex struct {
	mu   prim.Mutex
	owed prim.Var[list.List[thread.Thread]]
}

// Lock locks m.
func (m *Mutex) Lock() { m.mu.LockBusy() }

// Unlock unlocks m, and wakes the waiters that were granted meanwhile.
func (m *Mutex) Unlock() {
	owed := m.owed.Get()
	if owed.Empty() {
		m.mu.Unlock()
		return
	}
	m.owed.Set(list.List[thread.Thread]{})
	m.mu.Unlock()
	for t := owed.Pop(); t != nil; t = owed.Pop() {
		t.Wake()
	}
}

func (m *Mutex) owe(t *thread.Thread) {
	owed := m.owed.Get()
	owed.Push(t.WaitNode())
	m.owed.Set(owed)
}
