package goid

import (
	"bytes"
	"iter"
	"runtime"
	"sync/atomic"

	"github.com/jthreads/jthreads/internal/race"
)

// traceSize is the mean size of a trace in the last listing. A listing that
// overflows its buffer stops the world a second time, so the guess is generous.
var traceSize atomic.Int64

const minTraceSize = 2 << 10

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

func allStacks() []byte {
	race.Disable()
	defer race.Enable()
	goroutines := runtime.NumGoroutine()
	for size := (goroutines + 8) * max(minTraceSize, int(traceSize.Load())*3/2); ; size *= 4 {
		buf := make([]byte, size)
		if n := runtime.Stack(buf, true); n < size {
			traceSize.Store(int64(n / goroutines))
			return buf[:n]
		}
	}
}
