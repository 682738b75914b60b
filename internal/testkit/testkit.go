// Package testkit holds the assertions that this module's tests share.
package testkit

import (
	"runtime"
	"runtime/metrics"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/status"
)

// patience bounds every poll. It is long because only a failing test spends it.
const patience = 30 * time.Second

// Eventually polls cond on the calling goroutine until it holds, and fails the
// test with what if it never does. Inside a synctest bubble, use synctest.Wait.
func Eventually(tb testing.TB, what string, cond func() bool) {
	tb.Helper()
	deadline := time.Now().Add(patience)
	for polls := 0; !cond(); polls++ {
		if time.Now().After(deadline) {
			tb.Fatalf("gave up waiting until %s", what)
		}
		if polls < 100 {
			runtime.Gosched()
		} else {
			time.Sleep(200 * time.Microsecond)
		}
	}
}

// SpinUntil returns the moment that cond holds, to catch another thread within a short window.
func SpinUntil(cond func() bool) {
	for spins := 1; !cond(); spins++ {
		if spins%10_000 == 0 {
			runtime.Gosched()
		}
	}
}

// AwaitStatus waits until t shows the word want. It adds no race edge.
func AwaitStatus(tb testing.TB, t interface{ Status() status.Word }, want status.Word) {
	tb.Helper()
	Eventually(tb, "the thread is "+want.String(), func() bool { return t.Status() == want })
}

// Collected runs the collector until gone, typically a test of a weak pointer, holds.
func Collected(tb testing.TB, what string, gone func() bool) {
	tb.Helper()
	Eventually(tb, what+" is collected", func() bool {
		runtime.GC()
		return gone()
	})
}

// Pauses returns how often the world was stopped during f, other than to collect.
func Pauses(f func()) uint64 {
	count := func() (n uint64) {
		sample := []metrics.Sample{{Name: "/sched/pauses/total/other:seconds"}}
		metrics.Read(sample)
		for _, c := range sample[0].Value.Float64Histogram().Counts {
			n += c
		}
		return n
	}
	before := count()
	f()
	return count() - before
}

// Allocated returns the bytes that all goroutines allocate during f.
func Allocated(f func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

// Misuse checks that f panics with an error that matches kind and whose text
// contains each of words.
func Misuse(tb testing.TB, kind error, f func(), words ...string) {
	tb.Helper()
	var value any
	func() {
		defer func() { value = recover() }()
		f()
	}()
	err, ok := value.(error)
	require.True(tb, ok, "want a panic with an error, got %#v", value)
	require.ErrorIs(tb, err, kind)
	for _, word := range words {
		require.ErrorContains(tb, err, word)
	}
}
