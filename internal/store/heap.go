package store

import (
	"cmp"
	"slices"
	"time"

	"github.com/jthreads/jthreads/internal/prim"
)

// A Heap is a store whose least item leaves first, and equal ones in the order in
// which they came. Each item has a key, which the order may depend on. Push and Pop
// take logarithmic time.
//
// A call whose comparison panics has changed nothing: it finds where everything
// belongs before it moves anything.
type Heap[K, T any] struct {
	entries Ring[entry[K, T]] // a binary heap, from the first slot
	compare prim.Var[func(a, b entry[K, T]) int]
	pushes  prim.Var[uint64]
}

type entry[K, T any] struct {
	key    K
	item   T
	number uint64 // in order of arrival
}

// NewHeap returns an empty heap that compares the items themselves.
func NewHeap[T any](compare func(a, b T) int) *Heap[struct{}, T] {
	h := new(Heap[struct{}, T])
	h.compare.Set(func(a, b entry[struct{}, T]) int { return compare(a.item, b.item) })
	return h
}

// NewTimeline returns an empty heap whose keys are times, the earliest first.
func NewTimeline[T any]() *Heap[time.Time, T] {
	h := new(Heap[time.Time, T])
	h.compare.Set(func(a, b entry[time.Time, T]) int { return a.key.Compare(b.key) })
	return h
}

func (h *Heap[K, T]) at(i int) entry[K, T] { return h.entries.slots.Get()[i].Get() }

func (h *Heap[K, T]) before(a, b entry[K, T]) bool {
	c := h.compare.Get()(a, b)
	return c < 0 || c == 0 && a.number < b.number
}

func parent(i int) int { return (i - 1) >> 1 }

// Len implements [Store].
func (h *Heap[K, T]) Len() int { return h.entries.Len() }

// Front implements [Store].
func (h *Heap[K, T]) Front() T { return h.at(0).item }

// FrontKey returns the key of [Heap.Front].
func (h *Heap[K, T]) FrontKey() K { return h.at(0).key }

// Push adds item, and reports whether it is now at the front.
func (h *Heap[K, T]) Push(key K, item T) (front bool) {
	h.pushes.Set(h.pushes.Get() + 1)
	return h.push(entry[K, T]{key, item, h.pushes.Get()}) == 0
}

func (h *Heap[K, T]) push(e entry[K, T]) (index int) {
	end := h.Len()
	index = h.rise(e, end)
	h.entries.PushBack(e)
	h.fill(end, index, e)
	return index
}

// Pop removes the front item. There must be one.
func (h *Heap[K, T]) Pop() T {
	front := h.Front()
	h.remove(0)
	return front
}

// PopN is n calls of Pop, all of which are undone if a comparison panics.
func (h *Heap[K, T]) PopN(n int) []T {
	type pop struct {
		front entry[K, T]
		moved int
	}
	items, pops := make([]T, n), make([]pop, 0, n)
	defer func() {
		if len(pops) == n {
			return
		}
		for _, p := range slices.Backward(pops) {
			h.entries.PushBack(h.at(p.moved))
			h.fill(p.moved, 0, p.front)
		}
	}()
	for i := range items {
		front := h.at(0)
		items[i], pops = front.item, append(pops, pop{front, h.remove(0)})
	}
	return items
}

// remove takes out the entry at i. The last one makes up for it, and moves to the
// index that is returned.
func (h *Heap[K, T]) remove(i int) (moved int) {
	end := h.Len() - 1
	if moved = i; i < end {
		last := h.at(end)
		if moved = h.rise(last, i); moved == i {
			moved = h.sink(last, i, end)
		}
		h.fill(i, moved, last)
	}
	h.entries.PopBack()
	return moved
}

// rise returns where e belongs, of the index hole and its ancestors.
func (h *Heap[K, T]) rise(e entry[K, T], hole int) int {
	for hole > 0 && h.before(e, h.at(parent(hole))) {
		hole = parent(hole)
	}
	return hole
}

// sink returns where e belongs, of the index hole and its descendants before end.
// That is usually near a leaf, so looking from there halves the comparisons.
func (h *Heap[K, T]) sink(e entry[K, T], hole, end int) int {
	i := hole
	for child := 2*i + 1; child < end; child = 2*i + 1 {
		if i = child; child+1 < end && h.before(h.at(child+1), h.at(child)) {
			i++
		}
	}
	for i > hole && h.before(e, h.at(i)) {
		i = parent(i)
	}
	return i
}

// fill puts e at index to, and moves each entry on the path from there one step
// towards hole.
func (h *Heap[K, T]) fill(hole, to int, e entry[K, T]) {
	slots := h.entries.slots.Get()
	for ; hole > to; hole = parent(hole) {
		slots[hole].Set(slots[parent(hole)].Get())
	}
	for ; to > hole; to = parent(to) {
		displaced := slots[to].Get()
		slots[to].Set(e)
		e = displaced
	}
	slots[hole].Set(e)
}

// Items implements [Store].
func (h *Heap[K, T]) Items() []T {
	entries, compare := h.entries.Items(), h.compare.Get()
	slices.SortFunc(entries, func(a, b entry[K, T]) int {
		return cmp.Or(compare(a, b), cmp.Compare(a.number, b.number))
	})
	items := make([]T, len(entries))
	for i, e := range entries {
		items[i] = e.item
	}
	return items
}

// Clear implements [Store].
func (h *Heap[K, T]) Clear() { h.entries.Clear() }

// RemoveFunc implements [Store]. If it panics, it has removed nothing.
func (h *Heap[K, T]) RemoveFunc(match func(T) bool) int {
	n, first := h.Len(), 0
	for first < n && !match(h.at(first).item) {
		first++
	}
	if first == n {
		return 0
	}
	var rest Heap[K, T]
	rest.compare.Set(h.compare.Get())
	for i := range n {
		if e := h.at(i); i < first || i > first && !match(e.item) {
			rest.push(e)
		}
	}
	h.entries.slots.Set(rest.entries.slots.Get())
	h.entries.count.Set(rest.Len())
	return n - h.Len()
}

// RemoveFirstFunc implements [Store].
func (h *Heap[K, T]) RemoveFirstFunc(match func(T) bool) bool {
	first := h.firstMatch(match, 0, -1)
	if first >= 0 {
		h.remove(first)
	}
	return first >= 0
}

// firstMatch returns the index of the least match, of best and the subtree at i. It
// is -1 for none.
func (h *Heap[K, T]) firstMatch(match func(T) bool, i, best int) int {
	switch {
	case i >= h.Len() || best >= 0 && h.before(h.at(best), h.at(i)):
		return best
	case match(h.at(i).item):
		return i
	}
	return h.firstMatch(match, 2*i+2, h.firstMatch(match, 2*i+1, best))
}
