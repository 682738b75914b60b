package store

import (
	"cmp"
	"math/bits"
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
	pushes  prim.Var[uint64]

	// One of these is the order.
	byKey  prim.Var[func(a, b K) int]
	byItem prim.Var[func(a, b T) int]
}

type entry[K, T any] struct {
	key    K
	item   T
	number uint64 // in order of arrival
}

// NewHeap returns an empty heap that compares the items themselves.
func NewHeap[T any](compare func(a, b T) int) *Heap[struct{}, T] {
	h := new(Heap[struct{}, T])
	h.byItem.Set(compare)
	return h
}

// NewTimeline returns an empty heap whose keys are times, the earliest first.
func NewTimeline[T any]() *Heap[time.Time, T] {
	h := new(Heap[time.Time, T])
	h.byKey.Set(time.Time.Compare)
	return h
}

func (h *Heap[K, T]) at(i int) entry[K, T] { return h.entries.slots.Get()[i].Get() }

// compare is negative if a leaves before b, and otherwise positive.
func (h *Heap[K, T]) compare(a, b *prim.Var[entry[K, T]]) (c int) {
	if byItem := h.byItem.Get(); byItem != nil {
		c = byItem(a.Get().item, b.Get().item)
	} else {
		c = h.byKey.Get()(a.Get().key, b.Get().key)
	}
	if c == 0 {
		return cmp.Compare(a.Get().number, b.Get().number)
	}
	return c
}

func parent(i int) int { return (i - 1) >> 1 }
func depth(i int) int  { return bits.Len(uint(i + 1)) }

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
	var held prim.Var[entry[K, T]]
	held.Set(e)
	end := h.Len()
	index = h.rise(&held, end)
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
		last := &h.entries.slots.Get()[end]
		if moved = h.rise(last, i); moved == i {
			moved = h.sink(last, i, end)
		}
		h.fill(i, moved, last.Get())
	}
	h.entries.PopBack()
	return moved
}

// rise returns where e belongs, of the index hole and its ancestors.
func (h *Heap[K, T]) rise(e *prim.Var[entry[K, T]], hole int) int {
	for slots := h.entries.slots.Get(); hole > 0 && h.compare(e, &slots[parent(hole)]) < 0; {
		hole = parent(hole)
	}
	return hole
}

// sink returns where e belongs, of the index hole and its descendants before end.
// That is usually near a leaf, so looking from there halves the comparisons.
func (h *Heap[K, T]) sink(e *prim.Var[entry[K, T]], hole, end int) int {
	slots, byItem, byKey, i := h.entries.slots.Get(), h.byItem.Get(), h.byKey.Get(), hole
	for child := 2*i + 1; child < end; child = 2*i + 1 {
		if i = child; child+1 == end {
			break
		}
		// This is compare, without the call, and without branches that would be
		// mispredicted half the time.
		left, right, c := &slots[child], &slots[child+1], 0
		if byItem != nil {
			c = byItem(right.Get().item, left.Get().item)
		} else {
			c = byKey(right.Get().key, left.Get().key)
		}
		order, arrival := int64(c), int64(right.Get().number-left.Get().number)
		if order == 0 {
			order = arrival
		}
		i += int(uint64(order) >> 63)
	}
	for i > hole && h.compare(e, &slots[i]) < 0 {
		i = parent(i)
	}
	return i
}

// fill puts e at index to, and moves each entry on the path from there one step
// towards hole.
func (h *Heap[K, T]) fill(hole, to int, e entry[K, T]) {
	slots := h.entries.slots.Get()
	for ; hole > to; hole = parent(hole) {
		slots[hole].SetFrom(&slots[parent(hole)])
	}
	for levels := depth(to) - depth(hole); levels > 0; levels-- {
		next := (to+1)>>(levels-1) - 1 // the child of hole that is to, or above it
		slots[hole].SetFrom(&slots[next])
		hole = next
	}
	slots[hole].Set(e)
}

// Items implements [Store].
func (h *Heap[K, T]) Items() []T {
	slots, order := h.entries.slots.Get(), make([]int, h.Len())
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int { return h.compare(&slots[i], &slots[j]) })
	items := make([]T, len(order))
	for n, i := range order {
		items[n] = h.at(i).item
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
	rest.byKey.Set(h.byKey.Get())
	rest.byItem.Set(h.byItem.Get())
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
	switch slots := h.entries.slots.Get(); {
	case i >= h.Len() || best >= 0 && h.compare(&slots[best], &slots[i]) < 0:
		return best
	case match(h.at(i).item):
		return i
	}
	return h.firstMatch(match, 2*i+2, h.firstMatch(match, 2*i+1, best))
}
