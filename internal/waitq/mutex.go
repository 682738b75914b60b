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
	mu     prim.Mutex
	first  prim.Var[*thread.Thread] // to be woken, and usually the only one
	others prim.Var[list.List[thread.Thread]]
}

// Lock locks m.
func (m *Mutex) Lock() { m.mu.LockBusy() }

// Unlock unlocks m, and wakes the waiters that were granted meanwhile.
func (m *Mutex) Unlock() {
	first := m.first.Get()
	if first == nil {
		m.mu.Unlock()
		return
	}
	others := m.others.Get()
	m.first.Set(nil)
	m.others.Set(list.List[thread.Thread]{})
	m.mu.Unlock()
	for first.Wake(); !others.Empty(); {
		others.Pop().Wake()
	}
}

func (m *Mutex) owe(t *thread.Thread) {
	if m.first.Get() == nil {
		m.first.Set(t)
		return
	}
	others := m.others.Get()
	others.Push(t.WaitNode())
	m.others.Set(others)
}
