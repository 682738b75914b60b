package jthreadtest

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jthreads/jthreads/internal/goid"
	"github.com/jthreads/jthreads/internal/thread"
)

// VerifyNone fails the test if a goroutine other than the caller and the test
// runner's is still there after a short wait. It is goleak.VerifyNone for stacks of
// any depth, and also says which of them are threads, by name and state.
//
// Like goleak's, it takes a parallel test's goroutines for leaks.
//
// Java: none.
func VerifyNone(tb testing.TB) {
	tb.Helper()
	leaked := leaks()
	for pause := time.Microsecond; len(leaked) > 0 && pause < longestLeakPause; pause *= 2 {
		time.Sleep(pause)
		leaked = leaks()
	}
	if len(leaked) > 0 {
		tb.Errorf("VerifyNone:\n%s", describeLeaks(leaked))
	}
}

// longestLeakPause makes the pauses add up to about half a second.
const longestLeakPause = 300 * time.Millisecond

// leaks returns the traces of the goroutines that a test should not leave behind.
func leaks() map[goid.ID][]byte {
	traces, self := maps.Collect(goid.Stacks()), goid.Slow()
	maps.DeleteFunc(traces, func(g goid.ID, trace []byte) bool { return g == self || inBackground(trace) })
	return traces
}

// background has the functions in which Go's own goroutines wait.
var background = []string{
	"testing.(*T).Run", "testing.(*T).Parallel", "testing.runFuzzing", "testing.runFuzzTests",
	"internal/synctest.Run", "testing/synctest.testingSynctestTest",
	"os/signal.signal_recv", "os/signal.loop", "runtime.ReadTrace",
	"runtime.goexit", // a C thread between its calls of Go
}

func inBackground(trace []byte) bool {
	_, frames, _ := bytes.Cut(trace, []byte("\n"))
	return slices.ContainsFunc(background, func(f string) bool { return bytes.HasPrefix(frames, []byte(f+"(")) })
}

// describeLeaks returns a line for each of leaked that is a thread, and every trace.
func describeLeaks(leaked map[goid.ID][]byte) string {
	var text strings.Builder
	for _, t := range append(thread.All(), thread.Adopted()...) {
		if g := t.Goroutine(); leaked[g] != nil {
			fmt.Fprintf(&text, "leaked thread %q #%d is %v, on goroutine %d\n", t.Name(), t.ID(), t.Status().State(), g)
		}
	}
	text.WriteString("found unexpected goroutines:\n")
	for _, g := range slices.Sorted(maps.Keys(leaked)) {
		fmt.Fprintf(&text, "\n%s\n", bytes.TrimSpace(leaked[g]))
	}
	return text.String()
}
