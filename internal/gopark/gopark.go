//go:build gc && !go1.28

package gopark

import "unsafe"

// A G is the runtime's record of a goroutine, which it never frees or moves.
type G uintptr

// The reasons that sync.Cond gives. The first is what stack traces print, and
// makes the wait durable in a synctest bubble; the second is for go tool trace.
const (
	waitReasonSyncCondWait = 21
	traceBlockCondWait     = 4
)

// Park blocks the caller until [Ready], unless commit reports false. commit runs
// on the system stack, where it must not block, allocate, panic, or be
// instrumented for a sanitiser. From its start another goroutine may call Ready.
func Park(commit func(G, unsafe.Pointer) bool, arg unsafe.Pointer) {
	gopark(commit, arg, waitReasonSyncCondWait, traceBlockCondWait, 1)
}

// Ready ends the Park of g, which runs next on the caller's processor.
func Ready(g G) { goready(g, 1) }

//go:linkname gopark runtime.gopark
func gopark(commit func(G, unsafe.Pointer) bool, arg unsafe.Pointer, reason, traceReason uint8, traceSkip int)

//go:linkname goready runtime.goready
func goready(g G, traceSkip int)
