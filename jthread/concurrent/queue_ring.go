package concurrent

import (
	"unsafe"

	"github.com/jthreads/jthreads/internal/prim"
)

// An itemRing is a circular buffer that doubles when it is full and halves when
// it is a quarter full.
type itemRing[T any] struct {
	slots       prim.Var[[]prim.Var[T]] // none, or a power of two of them
	head, count prim.Var[int]
}

// keptRingBytes is the size at which a ring stops shrinking, so that a queue
// that fills and empties all day allocates nothing.
const keptRingBytes = 64 << 10

func (r *itemRing[T]) len() int { return r.count.Get() }

func (r *itemRing[T]) front() T { return r.slot(0).Get() }

// slot returns the place of the item that has i others ahead of it.
func (r *itemRing[T]) slot(i int) *prim.Var[T] {
	slots := r.slots.Get()
	return &slots[(r.head.Get()+i)&(len(slots)-1)]
}

func (r *itemRing[T]) push(v T) {
	n := r.len()
	// Items of no size share one slot. Only they could be so many that 2*n overflows.
	if n == len(r.slots.Get()) && (unsafe.Sizeof(v) > 0 || n == 0) {
		r.resize(max(1, 2*n))
	}
	r.slot(n).Set(v)
	r.count.Set(n + 1)
}

func (r *itemRing[T]) pop() T {
	var zero T
	slot := r.slot(0)
	v := slot.Get()
	slot.Set(zero)
	size, n := len(r.slots.Get()), r.len()-1
	r.head.Set((r.head.Get() + 1) & (size - 1))
	r.count.Set(n)
	if n < size/4 && uintptr(size)*unsafe.Sizeof(zero) > keptRingBytes {
		r.resize(size / 2)
	}
	return v
}

func (r *itemRing[T]) resize(size int) {
	slots := make([]prim.Var[T], size)
	for i := range r.len() {
		slots[i].Set(r.slot(i).Get())
	}
	r.slots.Set(slots)
	r.head.Set(0)
}
