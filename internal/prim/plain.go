//go:build (!race || jthreads_unmasked) && !jthreads_explore

package prim

import (
	"sync"
	"sync/atomic"
	"unsafe"
)

// These are not aliases, because the compiler inlines a method only for callers
// that import its package.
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

func (x *Uint32) Load() uint32                      { return x.v.Load() }
func (x *Uint32) Store(v uint32)                    { x.v.Store(v) }
func (x *Uint32) Swap(v uint32) uint32              { return x.v.Swap(v) }
func (x *Uint32) CompareAndSwap(old, v uint32) bool { return x.v.CompareAndSwap(old, v) }
func (x *Uint32) Add(v uint32) uint32               { return x.v.Add(v) }
func (x *Uint32) And(v uint32) uint32               { return x.v.And(v) }
func (x *Uint32) Or(v uint32) uint32                { return x.v.Or(v) }

func (x *Uint64) Load() uint64                      { return x.v.Load() }
func (x *Uint64) Store(v uint64)                    { x.v.Store(v) }
func (x *Uint64) Swap(v uint64) uint64              { return x.v.Swap(v) }
func (x *Uint64) CompareAndSwap(old, v uint64) bool { return x.v.CompareAndSwap(old, v) }
func (x *Uint64) Add(v uint64) uint64               { return x.v.Add(v) }
func (x *Uint64) And(v uint64) uint64               { return x.v.And(v) }
func (x *Uint64) Or(v uint64) uint64                { return x.v.Or(v) }

func (x *Pointer[T]) Load() *T                      { return x.v.Load() }
func (x *Pointer[T]) Store(v *T)                    { x.v.Store(v) }
func (x *Pointer[T]) Swap(v *T) *T                  { return x.v.Swap(v) }
func (x *Pointer[T]) CompareAndSwap(old, v *T) bool { return x.v.CompareAndSwap(old, v) }

func (m *Mutex) Lock()   { m.mu.Lock() }
func (m *Mutex) Unlock() { m.mu.Unlock() }

// Peek is a Load that orders nothing, and so can be folded into a comparison. It
// sees the caller's own writes, and may miss those of others.
//
//go:norace
func (x *Uint32) Peek() uint32 { return *(*uint32)(unsafe.Pointer(&x.v)) }

// Poke is a Store that orders nothing, and costs no more than an assignment. What v points
// to must have been written before the caller's last atomic step.
//
//go:norace
func (x *Pointer[T]) Poke(v *T) { *(**T)(unsafe.Pointer(&x.v)) = v }

// Poke is a Store that orders nothing.
//
//go:norace
func (x *Uint32) Poke(v uint32) { *(*uint32)(unsafe.Pointer(&x.v)) = v }

// LockBusy is Lock for a mutex that is often contended. It spins even when other
// goroutines are runnable, which sync.Mutex does not.
func (m *Mutex) LockBusy() {
	for round := 1; !m.mu.TryLock(); round++ { // from 1, as in BackOff
		if !Spin(round) {
			m.mu.Lock()
			return
		}
	}
}

// A Var is a plain variable that goroutines share, in an order that the
// atomics and locks of this package give them.
type Var[T any] struct{ v T }

// Get returns the value.
func (x *Var[T]) Get() T { return x.v }

// Set replaces the value.
func (x *Var[T]) Set(v T) { x.v = v }

// SetFrom is Set(from.Get()), which would copy a large value twice more.
func (x *Var[T]) SetFrom(from *Var[T]) { x.v = from.v }
