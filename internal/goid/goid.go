// Package goid identifies and lists goroutines, and sees when they have exited.
package goid

import (
	"bytes"
	"runtime"
	"strconv"
)

// An ID is the runtime's number for a goroutine. It is positive and never
// reused, unlike the goroutine's g structure.
type ID uint64

// FastWorks reports whether [Fast] is right on this version of Go. It reads a
// runtime structure at a fixed offset, which a new release may move.
var FastWorks = agrees(Fast)

// agrees compares read with [Slow] on two goroutines: the first is usually
// number 1, which many a wrong field would match.
func agrees(read func() ID) bool {
	other := make(chan bool, 1)
	go func() { other <- read() == Slow() }()
	return <-other && read() == Slow()
}

// Slow returns the caller's ID from the header of its stack trace.
func Slow() ID {
	var buf [64]byte
	id, ok := parseHeader(buf[:runtime.Stack(buf[:], false)])
	if !ok {
		panic("jthreads: no goroutine id in the stack header " + strconv.Quote(string(buf[:])))
	}
	return id
}

// parseHeader reads the ID from a trace that begins "goroutine 7 ".
func parseHeader(trace []byte) (ID, bool) {
	rest, ok := bytes.CutPrefix(trace, []byte("goroutine "))
	digits, _, _ := bytes.Cut(rest, []byte(" "))
	id, err := strconv.ParseUint(string(digits), 10, 64)
	return ID(id), ok && err == nil
}
