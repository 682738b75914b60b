package concurrent

import (
	"container/heap"

	"github.com/jthreads/jthreads/internal/list"
	"github.com/jthreads/jthreads/internal/prim"
)

// A taskQueue holds the tasks that wait for a worker, by due time and then by
// submission. Immediate tasks arrive in that order, so they need only a list.
// Every task knows its place, and so leaves without a search.
type taskQueue struct {
	immediate list.List[task]
	scheduled taskHeap
}

func (q *taskQueue) empty() bool { return q.immediate.Empty() && q.scheduled.Len() == 0 }

func (q *taskQueue) push(t *task) {
	if t.scheduled() {
		heap.Push(&q.scheduled, t)
	} else {
		t.node.Init(t)
		q.immediate.Push(&t.node)
	}
}

func (q *taskQueue) remove(t *task) {
	if t.scheduled() {
		heap.Remove(&q.scheduled, t.index.Get())
	} else {
		q.immediate.Remove(&t.node)
	}
}

// first returns the task that is to run next, due or not, or nil.
func (q *taskQueue) first() *task {
	var first *task
	if n := q.immediate.Front(); n != nil {
		first = n.Owner()
	}
	if h := &q.scheduled; h.Len() > 0 && (first == nil || h.at(0).before(first)) {
		return h.at(0)
	}
	return first
}

// periodic returns the periodic tasks, in no order.
func (q *taskQueue) periodic() []*task {
	var tasks []*task
	for i := range q.scheduled.Len() {
		if t := q.scheduled.at(i); t.periodic() {
			tasks = append(tasks, t)
		}
	}
	return tasks
}

// A taskHeap is a [heap.Interface] whose memory follows its length.
type taskHeap struct{ slots prim.Var[[]prim.Var[*task]] }

const minTaskHeap = 16

func (h *taskHeap) at(i int) *task { return h.slots.Get()[i].Get() }

func (h *taskHeap) put(i int, t *task) {
	h.slots.Get()[i].Set(t)
	t.index.Set(i)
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
	h.put(h.Len()-1, t.(*task))
}

func (h *taskHeap) Pop() any {
	last := h.Len() - 1
	t := h.at(last)
	h.slots.Get()[last].Set(nil)
	h.setLen(last)
	return t
}

func (h *taskHeap) setLen(n int) {
	slots := h.slots.Get()
	if room := cap(slots); n > room || room > minTaskHeap && n < room/4 {
		moved := make([]prim.Var[*task], n, max(2*n, minTaskHeap))
		for i := range min(n, len(slots)) {
			moved[i].Set(slots[i].Get()) // The race detector would see a copy.
		}
		slots = moved
	}
	h.slots.Set(slots[:n])
}
