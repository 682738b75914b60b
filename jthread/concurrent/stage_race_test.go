package concurrent_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/concurrent"
	"github.com/jthreads/jthreads/status"
)

// unordered runs f to its end on another thread, which orders nothing after it.
func unordered(t *testing.T, f func()) {
	testkit.AwaitStatus(t, jthread.Go(f), status.WordTerminated)
}

// Each call of the second thread is the only thing that orders the first one's write.
func TestFutureOrdersCompletionStagesAndGet(t *testing.T) {
	for name, see := range map[string]func(f *intFuture, use func() (int, error)){
		"IsDone": func(f *intFuture, use func() (int, error)) { f.IsDone(); _, _ = use() },
		"GetNow": func(f *intFuture, use func() (int, error)) { _, _ = f.GetNow(0); _, _ = use() },
		"Join":   func(f *intFuture, use func() (int, error)) { _, _ = f.Join(); _, _ = use() },
		"stage":  func(f *intFuture, use func() (int, error)) { stageKinds["ThenApply"](f, use) },
	} {
		t.Run("completion to "+name, func(t *testing.T) {
			f, shared := concurrent.NewFuture[int](), 0
			unordered(t, func() { shared++; f.Complete(1) })
			see(f, func() (int, error) { shared++; return 0, nil })
			require.Equal(t, 2, shared)
		})
	}
	for name, then := range stageKinds {
		t.Run("adding to "+name, func(t *testing.T) {
			f, shared := concurrent.NewFuture[int](), 0
			unordered(t, func() { shared++; then(f, func() (int, error) { shared++; return 0, nil }) })
			f.Complete(1)
			require.Equal(t, 2, shared)
		})
	}
	t.Run("every completion to AllOf", func(t *testing.T) {
		f, g, a, b := concurrent.NewFuture[int](), concurrent.NewFuture[int](), 0, 0
		all := concurrent.AllOf(f, g)
		unordered(t, func() { a++; f.Complete(1) })
		unordered(t, func() { b++; g.Complete(1) })
		require.True(t, all.IsDone())
		require.Equal(t, 2, a+b)
	})
}

func TestFutureHidesNoRace(t *testing.T) {
	var shared int
	for name, first := range map[string]func(*intFuture){
		"a write after Complete": func(f *intFuture) { f.Complete(1); shared++ },
		"a Complete that lost":   func(f *intFuture) { f.Complete(1); shared++; f.Complete(2) },
	} {
		t.Run(name, func(t *testing.T) {
			if testing.Short() {
				t.Skip("runs a child process")
			}
			testkit.RaceReported(t, func() {
				f := concurrent.NewFuture[int]()
				unordered(t, func() { first(f) })
				_, _ = f.Get()
				shared++
			})
		})
	}
}
