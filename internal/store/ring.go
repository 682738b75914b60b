package store

import (
	"unsafe"

	"github.com/jthreads/jthreads/internal/prim"
)

// A Ring is a double-ended queue in a circular buffer, which doubles when it is
// full and halves when it is a quarter full. The zero value is empty.
type Ring[T any] struct {
	slots       prim.Var[[]prim.Var[T]] // none, or a power of two of them
	head, count prim.Var[int]
}

// keptBytes is the size at which a ring stops shrinking, so that one that fills and
// empties all day allocates nothing.
const keptBytes = 64 << 10

// Len implements [Store].
func (r *Ring[T]) Len() int { return r.count.Get() }

// Front implements [Store].
func (r *Ring[T]) Front() T { return r.slot(0).Get() }

// Back returns the last item. There must be one.
func (r *Ring[T]) Back() T { return r.slot(r.Len() - 1).Get() }

// slot returns the place of the item that has i others ahead of it.
func (r *Ring[T]) slot(i int) *prim.Var[T] {
	slots := r.slots.Get()
	return &slots[(r.head.Get()+i)&(len(slots)-1)]
}

// PushBack adds v as the last item.
func (r *Ring[T]) PushBack(v T) {
	n := r.Len()
	if n == len(r.slots.Get()) {
		r.grow()
	}
	r.slot(n).Set(v)
	r.count.Set(n + 1)
}

// PushFront adds v as the first item.
func (r *Ring[T]) PushFront(v T) {
	n := r.Len()
	if n == len(r.slots.Get()) {
		r.grow()
	}
	r.head.Set(r.head.Get() - 1) // It may wrap, since slot uses only its low bits.
	r.slot(0).Set(v)
	r.count.Set(n + 1)
}

// PopFront removes the first item. There must be one.
func (r *Ring[T]) PopFront() T {
	slot := r.slot(0)
	r.head.Set(r.head.Get() + 1)
	return r.vacate(slot)
}

// PopBack removes the last item. There must be one.
func (r *Ring[T]) PopBack() T { return r.vacate(r.slot(r.Len() - 1)) }

// vacate empties a slot at either end, and returns its item.
func (r *Ring[T]) vacate(slot *prim.Var[T]) T {
	var zero T
	v := slot.Get()
	slot.Set(zero)
	size, n := len(r.slots.Get()), r.Len()-1
	r.count.Set(n)
	if n < size/4 && r.large() {
		r.resize(size / 2)
	}
	return v
}

func (r *Ring[T]) large() bool {
	var item T
	return uintptr(len(r.slots.Get()))*unsafe.Sizeof(item) > keptBytes
}

func (r *Ring[T]) grow() {
	// Items of no size share one slot. Only they could be so many that 2*n overflows.
	var item T
	if n := r.Len(); unsafe.Sizeof(item) > 0 || n == 0 {
		r.resize(max(1, 2*n))
	}
}

func (r *Ring[T]) resize(size int) {
	slots := make([]prim.Var[T], size)
	for i := range r.Len() {
		slots[i].Set(r.slot(i).Get()) // The race detector would see a copy.
	}
	r.slots.Set(slots)
	r.head.Set(0)
}

// Items implements [Store].
func (r *Ring[T]) Items() []T {
	items := make([]T, r.Len())
	for i := range items {
		items[i] = r.slot(i).Get()
	}
	return items
}

// Clear implements [Store].
func (r *Ring[T]) Clear() {
	if r.large() {
		r.count.Set(0)
		r.resize(0)
	}
	for r.Len() > 0 {
		r.PopBack()
	}
}

// RemoveFunc implements [Store].
func (r *Ring[T]) RemoveFunc(match func(T) bool) int {
	kept, seen := 0, 0
	defer func() { r.cut(kept, seen) }()
	for ; seen < r.Len(); seen++ {
		if v := r.slot(seen).Get(); !match(v) {
			r.slot(kept).Set(v)
			kept++
		}
	}
	return seen - kept
}

// RemoveFirstFunc implements [Store].
func (r *Ring[T]) RemoveFirstFunc(match func(T) bool) bool {
	for i := range r.Len() {
		if match(r.slot(i).Get()) {
			r.cut(i, i+1)
			return true
		}
	}
	return false
}

// cut removes the items from index i to just before j, in time linear in j.
func (r *Ring[T]) cut(i, j int) {
	gap := j - i
	for k := i - 1; k >= 0; k-- {
		r.slot(k + gap).Set(r.slot(k).Get())
	}
	for range gap {
		r.PopFront()
	}
}
