package waitqtest

import (
	"testing"

	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/status"
)

// Unordered checks that the race detector sees no edge from first to second, which
// runs on another thread once first has returned. write is called on each side,
// and is the test's own code because a race in any other file is a fault.
func Unordered(t *testing.T, write func(*int), first, second func()) {
	t.Helper()
	testkit.RaceReported(t, func() {
		shared := new(int)
		testkit.AwaitStatus(t, jthread.Go(func() { write(shared); first() }), status.WordTerminated)
		second()
		write(shared)
	})
}
