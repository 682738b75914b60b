package thread

import (
	"math/bits"
	"unsafe"
	"weak"

	"github.com/jthreads/jthreads/internal/goid"
	"github.com/jthreads/jthreads/internal/prim"
)

// A Local is a variable with a value in each thread. The zero value is ready.
type Local[T any] struct {
	id      prim.Uint64 // from its first Set; an address could be reused
	anchor  prim.Pointer[anchor[T]]
	Initial func() T  // makes a thread's first value; nil for the zero value
	Child   func(T) T // makes a new thread's value; nil if not inherited
}

// An anchor is a small object that lives exactly as long as its Local, and is what
// cells point to weakly. The runtime searches a list to make a weak pointer, and
// all the Locals in one slice or struct would share that list.
type anchor[T any] struct {
	local prim.Var[*Local[T]]
	self  prim.Var[weak.Pointer[anchor[T]]]
}

// register gives l its id and anchor, unless it has them.
func (l *Local[T]) register() {
	if l.anchor.Load() != nil {
		return
	}
	a := new(anchor[T])
	a.local.Set(l)
	a.self.Set(weak.Make(a))
	l.id.CompareAndSwap(0, newLocalID())
	l.anchor.CompareAndSwap(nil, a)
}

var lastLocal prim.Uint64

// newLocalID returns a number that is unique, not 0, and its own hash.
func newLocalID() uint64 {
	const golden = 0x9e3779b97f4a7c15
	return bits.RotateLeft64(lastLocal.Add(1)*golden, 32)
}

// Get returns the caller's value.
func (l *Local[T]) Get() T { return *(*T)(currentValue(&l.id, l)) }

// currentValue returns the address of the caller's value of a Local. It is not
// generic, and spells out Current, so that Get costs one call.
func currentValue(id *prim.Uint64, l interface{ load() unsafe.Pointer }) unsafe.Pointer {
	if g := prim.FastID(); goid.FastWorks {
		if t := probe(goroutines.shard(g).head(g), g); t != nil {
			if value := t.locals.Get().find(id.Load()); value != nil {
				return value
			}
		}
	}
	return l.load()
}

// load is the slow path of currentValue, which makes a value if there is none.
func (l *Local[T]) load() unsafe.Pointer {
	if value := Current().locals.Get().find(l.id.Load()); value != nil {
		return value
	}
	var v T
	if l.Initial != nil {
		v = l.Initial()
	}
	return unsafe.Pointer(l.store(v))
}

// Set replaces the caller's value.
func (l *Local[T]) Set(v T) { l.store(v) }

func (l *Local[T]) store(v T) *T {
	t := Current()
	if value := (*T)(t.locals.Get().find(l.id.Load())); value != nil {
		*value = v
		return value
	}
	l.register()
	c := &cell[T]{value: v, anchor: l.anchor.Load().self.Get()}
	t.locals.Set(t.locals.Get().with(l.id.Load(), c))
	return &c.value
}

// Remove forgets the caller's value.
func (l *Local[T]) Remove() {
	if t := Lookup(); t != nil {
		t.locals.Get().remove(l.id.Load())
	}
}

// A cell holds one thread's value of one Local.
type cell[T any] struct {
	value  T
	anchor weak.Pointer[anchor[T]]
}

// anyCell is a *cell of some type.
type anyCell interface {
	address() unsafe.Pointer // of its value
	orphaned() bool          // whether its Local has been collected
	heritable() bool         // whether a new thread gets a value from it
	inherit() anyCell        // a new thread's cell, or nil
}

func (c *cell[T]) address() unsafe.Pointer { return unsafe.Pointer(&c.value) }

func (c *cell[T]) orphaned() bool { return c.anchor.Value() == nil }

// child returns the Child function of c's Local, or nil.
func (c *cell[T]) child() func(T) T {
	if a := c.anchor.Value(); a != nil {
		return a.local.Get().Child
	}
	return nil
}

func (c *cell[T]) heritable() bool { return c.child() != nil }

func (c *cell[T]) inherit() anyCell {
	if child := c.child(); child != nil {
		return &cell[T]{value: child(c.value), anchor: c.anchor}
	}
	return nil
}
