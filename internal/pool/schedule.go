package pool

import (
	"container/heap"
	"time"

	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/thread"
	"github.com/jthreads/jthreads/internal/waitq"
)

// A schedule holds the tasks that have a due time, and the one thread that waits for
// the first of them. The pool's mutex guards it.
type schedule struct {
	used    prim.Var[bool] // a task has been scheduled
	lastSeq prim.Var[uint64]
	tasks   taskHeap
	keeper  waitq.Queue[*worker]
	alarm   prim.Var[instant] // when the keeper wakes
}

// stamp fixes t's turn, after delay and after the tasks that are due at the same time.
func (s *schedule) stamp(t *Task, delay time.Duration) {
	if !s.used.Get() {
		t.due.Set(longAgo) // ahead of any that will be scheduled, without reading the clock
		return
	}
	add(&s.lastSeq, 1)
	t.seq.Set(s.lastSeq.Get())
	t.due.Set(now().add(delay))
}

func (s *schedule) len() int     { return s.tasks.Len() }
func (s *schedule) push(t *Task) { heap.Push(&s.tasks, t) }

// first returns the task that is due first, or nil.
func (s *schedule) first() *Task {
	if s.len() == 0 {
		return nil
	}
	return s.tasks.at(0)
}

// remove reports whether t was there.
func (s *schedule) remove(t *Task) bool {
	if t.position.Get() == 0 {
		return false
	}
	heap.Remove(&s.tasks, int(t.position.Get())-1)
	return true
}

// awaitFirst makes self, who is w or no worker, the keeper until it is woken or the
// first task is due. p is locked on entry, and unlocked on return.
func (s *schedule) awaitFirst(self *thread.Thread, p *Pool, w *worker) {
	first := s.first()
	s.alarm.Set(first.due.Get())
	s.keeper.Wait(self, &p.mu, p.reason(), thread.After(first.remaining()).Uninterruptible(), w)
}

// wakeKeeperIfEarlier wakes the keeper if its alarm is too late, or of no use.
func (s *schedule) wakeKeeperIfEarlier(p *Pool) {
	if first := s.first(); s.keeper.Len() > 0 && (first == nil || first.due.Get() < s.alarm.Get()) {
		s.keeper.Grant(&p.mu, nil)
	}
}

// A taskHeap is a [heap.Interface] whose memory follows its length. Every task knows
// its position, and so leaves without a search.
type taskHeap struct{ slots prim.Var[[]prim.Var[*Task]] }

const minTaskHeap = 16

func (h *taskHeap) at(i int) *Task { return h.slots.Get()[i].Get() }

func (h *taskHeap) put(i int, t *Task) {
	h.slots.Get()[i].Set(t)
	t.position.Set(int32(i + 1))
}

func (h *taskHeap) Len() int           { return len(h.slots.Get()) }
func (h *taskHeap) Less(i, j int) bool { return h.at(i).before(h.at(j)) }

func (h *taskHeap) Swap(i, j int) {
	t, u := h.at(i), h.at(j)
	h.put(i, u)
	h.put(j, t)
}

func (h *taskHeap) Push(t any) {
	h.setLen(h.Len() + 1)
	h.put(h.Len()-1, t.(*Task))
}

func (h *taskHeap) Pop() any {
	last := h.Len() - 1
	t := h.at(last)
	t.position.Set(0)
	h.slots.Get()[last].Set(nil)
	h.setLen(last)
	return t
}

func (h *taskHeap) setLen(n int) {
	slots := h.slots.Get()
	if room := cap(slots); n > room || room > minTaskHeap && n < room/4 {
		moved := make([]prim.Var[*Task], n, max(2*n, minTaskHeap))
		for i := range min(n, len(slots)) {
			moved[i].Set(slots[i].Get()) // The race detector would see a copy.
		}
		slots = moved
	}
	h.slots.Set(slots[:n])
}
