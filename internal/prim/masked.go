//go:build race && !jthreads_unmasked && !jthreads_explore

package prim

import (
	"sync"
	"sync/atomic"

	"github.com/jthreads/jthreads/internal/race"
)

// hide conceals the caller's synchronisation until it runs the result.
func hide() func() {
	race.Disable()
	return race.Enable
}

type (
	// Uint32 is an atomic uint32.
	Uint32 struct{ v atomic.Uint32 }
	// Uint64 is an atomic uint64.
	Uint64 struct{ v atomic.Uint64 }
	// Pointer is an atomic *T.
	Pointer[T any] struct{ v atomic.Pointer[T] }
	// Mutex guards a few instructions. Its holder never waits for user code.
	Mutex struct{ mu sync.Mutex }
)

func (x *Uint32) Load() uint32         { defer hide()(); return x.v.Load() }
func (x *Uint32) Store(v uint32)       { defer hide()(); x.v.Store(v) }
func (x *Uint32) Swap(v uint32) uint32 { defer hide()(); return x.v.Swap(v) }
func (x *Uint32) CompareAndSwap(old, v uint32) bool {
	defer hide()()
	return x.v.CompareAndSwap(old, v)
}
func (x *Uint32) Add(v uint32) uint32 { defer hide()(); return x.v.Add(v) }
func (x *Uint32) And(v uint32) uint32 { defer hide()(); return x.v.And(v) }
func (x *Uint32) Or(v uint32) uint32  { defer hide()(); return x.v.Or(v) }

func (x *Uint64) Load() uint64         { defer hide()(); return x.v.Load() }
func (x *Uint64) Store(v uint64)       { defer hide()(); x.v.Store(v) }
func (x *Uint64) Swap(v uint64) uint64 { defer hide()(); return x.v.Swap(v) }
func (x *Uint64) CompareAndSwap(old, v uint64) bool {
	defer hide()()
	return x.v.CompareAndSwap(old, v)
}
func (x *Uint64) Add(v uint64) uint64 { defer hide()(); return x.v.Add(v) }
func (x *Uint64) And(v uint64) uint64 { defer hide()(); return x.v.And(v) }
func (x *Uint64) Or(v uint64) uint64  { defer hide()(); return x.v.Or(v) }

func (x *Pointer[T]) Load() *T     { defer hide()(); return x.v.Load() }
func (x *Pointer[T]) Store(v *T)   { defer hide()(); x.v.Store(v) }
func (x *Pointer[T]) Swap(v *T) *T { defer hide()(); return x.v.Swap(v) }
func (x *Pointer[T]) CompareAndSwap(old, v *T) bool {
	defer hide()()
	return x.v.CompareAndSwap(old, v)
}

func (x *Uint32) Peek() uint32  { return x.Load() }
func (x *Uint32) Poke(v uint32) { x.Store(v) }
func (x *Pointer[T]) Poke(v *T) { x.Store(v) }

func (m *Mutex) Lock()     { defer hide()(); m.mu.Lock() }
func (m *Mutex) Unlock()   { defer hide()(); m.mu.Unlock() }
func (m *Mutex) LockBusy() { m.Lock() }

// A Var is a plain variable that goroutines share, in an order that the
// atomics and locks of this package give them. The detector cannot see that
// order, so it must not see the accesses either.
type Var[T any] struct{ v T }

//go:norace
func (x *Var[T]) Get() T { return x.v }

//go:norace
func (x *Var[T]) Set(v T) { x.v = v }

func (x *Var[T]) SetFrom(from *Var[T]) { x.Set(from.Get()) }
