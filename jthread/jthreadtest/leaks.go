package jthreadtest

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/jthreads/jthreads/internal/thread"
)

// VerifyNone fails the test if a goroutine other than the caller and the test
// runner's is still there after a short wait. It is goleak.VerifyNone, and also
// says which of them are threads, by name and state.
//
// Like goleak's, it takes a parallel test's goroutines for leaks.
//
// Java: none.
func VerifyNone(tb testing.TB) {
	tb.Helper()
	// These two are the test runner too, waiting for a bubble.
	err := goleak.Find(
		goleak.IgnoreTopFunction("internal/synctest.Run"),
		goleak.IgnoreTopFunction("testing/synctest.testingSynctestTest"),
	)
	if err != nil {
		tb.Errorf("VerifyNone:\n%s%v", leakedThreads(err.Error()), err)
	}
}

// leak finds a goroutine in goleak's report, which is all that it exports.
var leak = regexp.MustCompile(`Goroutine (\d+) in state`)

// leakedThreads returns a line for each thread whose goroutine is in report.
func leakedThreads(report string) string {
	leaked := map[string]bool{}
	for _, match := range leak.FindAllStringSubmatch(report, -1) {
		leaked[match[1]] = true
	}
	var lines strings.Builder
	for _, t := range append(thread.All(), thread.Adopted()...) {
		if g := strconv.FormatUint(uint64(t.Goroutine()), 10); leaked[g] {
			fmt.Fprintf(&lines, "leaked thread %q #%d is %v, on goroutine %s\n", t.Name(), t.ID(), t.Status().State(), g)
		}
	}
	return lines.String()
}
