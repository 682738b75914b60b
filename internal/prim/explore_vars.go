//go:build jthreads_explore

package prim

type (
	// Uint32 is an atomic uint32.
	Uint32 = integer[uint32]
	// Uint64 is an atomic uint64.
	Uint64 = integer[uint64]
	// Pointer is an atomic *T.
	Pointer[T any] struct{ stepped[*T] }
)

type stepped[T comparable] struct{ c cell[T] }

func (x *stepped[T]) Load() T {
	scheduler.Step("Load", nil)
	x.did(Read)
	return x.c.v
}

func (x *stepped[T]) Store(v T) {
	scheduler.Step("Store", nil)
	x.c.set(v)
	x.did(Write)
}

func (x *stepped[T]) Poke(v T)   { x.Store(v) }
func (x *stepped[T]) Swap(v T) T { return x.update("Swap", func(T) T { return v }) }

func (x *stepped[T]) CompareAndSwap(old, v T) bool {
	scheduler.Step("CompareAndSwap", nil)
	if x.c.v != old {
		x.did(Read)
		return false
	}
	x.c.set(v)
	x.did(Update)
	return true
}

// update applies f in one step, and returns the old value.
func (x *stepped[T]) update(op string, f func(T) T) T {
	scheduler.Step(op, nil)
	old := x.c.v
	x.c.set(f(old))
	x.did(Update)
	return old
}

// did records a step with the value it left. A pointer shows as 0 or 1, because
// addresses differ between schedules.
func (x *stepped[T]) did(effect Effect) {
	var result uint64
	var zero T
	switch v := any(&x.c.v).(type) {
	case *uint32:
		result = uint64(*v)
	case *uint64:
		result = *v
	default:
		if x.c.v != zero {
			result = 1
		}
	}
	scheduler.Sync(&x.c.mark, effect, result)
}

type integer[T uint32 | uint64] struct{ stepped[T] }

func (x *integer[T]) Peek() T   { return x.Load() }
func (x *integer[T]) Add(v T) T { return x.update("Add", func(old T) T { return old + v }) + v }
func (x *integer[T]) And(v T) T { return x.update("And", func(old T) T { return old & v }) }
func (x *integer[T]) Or(v T) T  { return x.update("Or", func(old T) T { return old | v }) }

// Mutex guards a few instructions. Its holder never waits for user code.
type Mutex struct{ held stepped[bool] }

func (m *Mutex) Lock() {
	scheduler.Step("Mutex.Lock", func() bool { return !m.held.c.v })
	m.held.c.set(true)
	m.held.did(Update)
}

func (m *Mutex) LockBusy() { m.Lock() }

func (m *Mutex) Unlock() {
	if !m.held.update("Mutex.Unlock", func(bool) bool { return false }) {
		panic("jthreads: Unlock of an unlocked Mutex")
	}
}

// A Var is a plain variable that goroutines share, in an order that the
// atomics and locks of this package give them. The scheduler checks that they do.
type Var[T any] struct{ c cell[T] }

// Get returns the value.
func (x *Var[T]) Get() T {
	scheduler.Access(&x.c.mark, Read)
	return x.c.v
}

// Set replaces the value.
func (x *Var[T]) Set(v T) {
	scheduler.Access(&x.c.mark, Write)
	x.c.set(v)
}

func (x *Var[T]) SetFrom(from *Var[T]) { x.Set(from.Get()) }
