//go:build (!race || jthreads_unmasked) && !jthreads_explore

package prim

import (
	"sync"
	"sync/atomic"
)

type (
	// Uint32 is an atomic uint32.
	Uint32 = atomic.Uint32
	// Uint64 is an atomic uint64.
	Uint64 = atomic.Uint64
	// Pointer is an atomic *T.
	Pointer[T any] = atomic.Pointer[T]
	// Mutex guards a few instructions. Its holder never waits for user code.
	Mutex = sync.Mutex
)

// A Var is a plain variable that goroutines share, in an order that the
// atomics and locks of this package give them.
type Var[T any] struct{ v T }

// Get returns the value.
func (x *Var[T]) Get() T { return x.v }

// Set replaces the value.
func (x *Var[T]) Set(v T) { x.v = v }
