package jthreadtest

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/status"
)

const (
	patience     = 5 * time.Second
	longestPause = time.Millisecond
)

// AwaitState returns once t is in the state want. After 5 seconds, or at once if
// t has ended in vain, it stops the test with t's state, blocker and stack, and
// those of the thread in its way. It polls, so t must stay in that state.
//
// In a synctest bubble it first calls synctest.Wait, and moves the fake clock
// only if that was not enough.
//
// Java: none; a loop around Thread.getState.
func AwaitState(tb testing.TB, t *jthread.Thread, want status.State) {
	tb.Helper()
	if t == nil || want > status.Terminated {
		tb.Fatalf("AwaitState: want a thread and one of the six states, got %v and %v", t, want)
		return
	}
	start := time.Now()
	for pause := time.Microsecond; t.GetState() != want; pause = min(2*pause, longestPause) {
		settleBubble()
		switch got := t.GetState(); {
		case got == want:
			return
		case got == status.Terminated:
			tb.Fatalf("AwaitState: thread %q is %v and will never be %v%s", t.Name(), got, want, ending(t))
			return
		case time.Since(start) >= patience:
			tb.Fatalf("AwaitState: thread %q is %v, not %v, after %v\n%s", t.Name(), got, want, patience, whereabouts(t))
			return
		}
		time.Sleep(pause)
	}
}

// settleBubble lets the caller's bubble, if it has one, do all it can without
// time passing.
func settleBubble() {
	// Wait panics outside a bubble, which is the only way to tell, and if
	// another goroutine is in it already.
	defer func() { _ = recover() }()
	synctest.Wait()
}
