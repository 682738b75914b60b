// Package callers captures the caller's stack, cheaply if it has been seen before.
//
// runtime.Callers costs ten times a hand-over between threads. Following the frame
// pointers costs almost nothing, but knows no inlined call or wrapper. So that only
// makes the key under which a result of runtime.Callers is cached.
package callers

import (
	"math/bits"
	"runtime"

	"github.com/jthreads/jthreads/internal/prim"
)

// maxDepth is how many of the innermost calls are kept.
const maxDepth = 64

// A Stack is a result of runtime.Callers. Any goroutine may use it without a race edge.
type Stack struct {
	key   prim.Var[uint64]
	depth prim.Var[int]
	pcs   prim.Var[[maxDepth]uintptr]
}

// cache has two slots for each key: a new stack moves the first to the second.
var cache [2048][2]prim.Pointer[Stack]

// Capture returns the stack above its caller, less skip more calls. Each place that
// calls it must always give the same skip.
func Capture(skip int) *Stack {
	key := fingerprint()
	if s := cached(key); s != nil {
		return s
	}
	return unwind(key, skip)
}

func slots(key uint64) *[2]prim.Pointer[Stack] { return &cache[key>>32%uint64(len(cache))] }

func cached(key uint64) *Stack {
	pair := slots(key)
	for i := range pair {
		if s := pair[i].Load(); s != nil && s.key.Get() == key {
			return s
		}
	}
	return nil
}

func unwind(key uint64, skip int) *Stack {
	const own = 4 // Callers, unwind, Capture and its caller
	var pcs [maxDepth]uintptr
	depth := runtime.Callers(own+skip, pcs[:])
	if key == 0 { // With no frame pointers to go by, the cache only saves memory.
		for _, pc := range pcs[:depth] {
			key = bits.RotateLeft64((key^uint64(pc))*0x9e3779b97f4a7c15, 29)
		}
		if s := cached(key); s != nil {
			return s
		}
	}
	s := new(Stack)
	s.key.Set(key)
	s.depth.Set(depth)
	s.pcs.Set(pcs)
	slots(key)[1].Store(slots(key)[0].Swap(s))
	return s
}

// PCs returns the program counters, innermost first.
func (s *Stack) PCs() []uintptr {
	pcs := s.pcs.Get()
	return pcs[:s.depth.Get()]
}
