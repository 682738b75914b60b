package thread

import (
	"weak"

	"github.com/jthreads/jthreads/internal/goid"
	"github.com/jthreads/jthreads/internal/prim"
)

// A Local is a variable with a value in each thread. The zero value is ready.
type Local[T any] struct {
	id      prim.Uint64 // from its first Set; an address could be reused
	Initial func() T    // makes a thread's first value; nil for the zero value
	Child   func(T) T   // makes a new thread's value; nil if not inherited
}

var lastLocalID prim.Uint64

// Get returns the caller's value.
func (l *Local[T]) Get() T {
	if c, ok := currentCell(&l.id).(*cell[T]); ok {
		return c.value
	}
	return l.initialise()
}

func (l *Local[T]) initialise() (v T) {
	if l.Initial != nil {
		v = l.Initial()
		l.Set(v)
	}
	return v
}

// Set replaces the caller's value.
func (l *Local[T]) Set(v T) {
	if c, ok := currentCell(&l.id).(*cell[T]); ok {
		c.value = v
		return
	}
	t := Current()
	if l.id.Load() == 0 {
		l.id.CompareAndSwap(0, lastLocalID.Add(1))
	}
	if t.locals.Get() == nil {
		t.locals.Set(new(locals))
	}
	t.locals.Get().add(slot{id: l.id.Load(), cell: &cell[T]{value: v, local: weak.Make(l)}})
}

// Remove forgets the caller's value.
func (l *Local[T]) Remove() {
	if t := Lookup(); t != nil {
		t.locals.Get().remove(l.id.Load())
	}
}

// currentCell returns the caller's cell for a Local, or nil. It spells out
// Current, whose call would be a fifth of the cost of Get.
func currentCell(local *prim.Uint64) anyCell {
	var t *Thread
	if id := prim.FastID(); goid.FastWorks {
		t = probe(goroutines.shard(id).head(id), id)
	}
	if t == nil {
		if t = Lookup(); t == nil {
			return nil
		}
	}
	return t.locals.Get().find(local.Load())
}

// A cell holds one thread's value of one Local.
type cell[T any] struct {
	value T
	local weak.Pointer[Local[T]]
}

// anyCell is a *cell of some type.
type anyCell interface {
	orphaned() bool   // whether its Local has been collected
	inherit() anyCell // a new thread's cell, or nil
}

func (c *cell[T]) orphaned() bool { return c.local.Value() == nil }

func (c *cell[T]) inherit() anyCell {
	if l := c.local.Value(); l != nil && l.Child != nil {
		return &cell[T]{value: l.Child(c.value), local: c.local}
	}
	return nil
}
