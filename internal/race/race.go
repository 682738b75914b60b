//go:build race && !jthreads_unmasked

package race

import (
	"runtime"
	"unsafe"
)

// Enabled reports whether edges are being concealed and declared.
const Enabled = true

// An Edge orders every Release before each later Acquire.
type Edge struct{ _ byte }

// Release publishes what the caller has done so far.
func (e *Edge) Release() { runtime.RaceReleaseMerge(unsafe.Pointer(e)) }

// Acquire orders the caller after every earlier Release.
func (e *Edge) Acquire() { runtime.RaceAcquire(unsafe.Pointer(e)) }

// Disable hides the caller's synchronisation until Enable. Its plain reads and
// writes are still checked.
func Disable() { runtime.RaceDisable() }

// Enable undoes one Disable.
func Enable() { runtime.RaceEnable() }

// Untracked returns a copy of s that any goroutine may read without an edge.
// The runtime makes the copy, so the detector records no write to it.
func Untracked(s string) string { return (s + ".")[:len(s)] }

// Aside calls f(arg) between an Acquire and a Release of e, and otherwise
// ordered neither after nor before the caller. f must capture no variable.
//
//go:norace
func Aside[T any](e *Edge, arg T, f func(T)) {
	Disable()
	done := make(chan struct{})
	go aside(e, arg, f, done)
	<-done
	Enable()
}

func aside[T any](e *Edge, arg T, f func(T), done chan<- struct{}) {
	e.Acquire()
	f(arg)
	e.Release()
	Disable()
	done <- struct{}{}
	Enable()
}
