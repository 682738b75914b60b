package concurrent

import (
	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/waitq"
)

// A queueSlot holds a future's queue of waiters, while it has any.
type queueSlot = prim.Var[*waitq.Queue[struct{}]]

// spareQueues are the empty queues that a guard lends to its futures, so that a
// future is small and waiting for one allocates nothing.
type spareQueues struct {
	stack [32]queueSlot
	len   prim.Var[int]
}

// lend returns the queue in slot, putting one there if need be.
func (s *spareQueues) lend(slot *queueSlot) *waitq.Queue[struct{}] {
	if slot.Get() != nil {
		return slot.Get()
	}
	if top := s.len.Get() - 1; top >= 0 {
		slot.Set(s.stack[top].Get())
		s.len.Set(top)
	} else {
		slot.Set(new(waitq.Queue[struct{}]))
	}
	return slot.Get()
}

// reclaim takes back the queue in slot if it is empty.
func (s *spareQueues) reclaim(slot *queueSlot) {
	q := slot.Get()
	if q == nil || q.Len() > 0 {
		return
	}
	slot.Set(nil)
	if n := s.len.Get(); n < len(s.stack) {
		s.stack[n].Set(q)
		s.len.Set(n + 1)
	}
}
