package goid

import (
	"bytes"
	"iter"
	"math"
	"runtime"

	"github.com/jthreads/jthreads/internal/native"
	"github.com/jthreads/jthreads/internal/race"
)

// Stacks stops the world to list every goroutine, and returns each one's ID
// with its trace, header included, as [runtime.Stack] prints it.
func Stacks() iter.Seq2[ID, []byte] {
	text := allStacks()
	return func(yield func(ID, []byte) bool) {
		for trace := range bytes.SplitSeq(text, []byte("\n\n")) {
			if id, ok := parseHeader(trace); ok && !yield(id, trace) {
				return
			}
		}
	}
}

// Nothing tells the size of a listing in advance, and one that overflows its
// buffer has stopped the world in vain. So the buffer has room for the worst, where
// the system charges only for what is used.
const (
	longTrace  = 64 << 10 // Go prints at most 100 frames
	usualTrace = 2 << 10
	newcomers  = 1024 // goroutines that may start before the world has stopped
)

func allStacks() (text []byte) {
	race.Disable()
	defer race.Enable()
	goroutines := runtime.NumGoroutine()
	native.Reserve(min(goroutines+newcomers, math.MaxInt/4/longTrace)*longTrace, func(buf []byte) {
		text = bytes.Clone(listInto(buf))
	})
	if text == nil {
		return listGrowing((goroutines + 8) * usualTrace)
	}
	return text
}

// listGrowing lists into ever larger buffers, beginning with the given size.
func listGrowing(size int) (text []byte) {
	for ; text == nil; size *= 4 {
		text = listInto(make([]byte, size))
	}
	return text
}

// listInto returns the listing, or nil if it does not fit in buf.
func listInto(buf []byte) []byte {
	if n := runtime.Stack(buf, true); n < len(buf) {
		return buf[:n]
	}
	return nil
}
