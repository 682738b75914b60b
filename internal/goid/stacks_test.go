package goid

import (
	"context"
	"fmt"
	"iter"
	"maps"
	"runtime"
	"runtime/pprof"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/testkit"
)

// hold reports the caller's ID from depth frames down, and stays until t ends.
func hold(t *testing.T, ids chan<- ID, depth int) {
	if depth > 0 {
		hold(t, ids, depth-1)
		return
	}
	ids <- Slow()
	<-t.Context().Done()
}

func TestStacksListsEveryGoroutineWithItsOwnTrace(t *testing.T) {
	var held sync.WaitGroup
	t.Cleanup(held.Wait)
	ids := make(chan ID)
	var want []ID
	for range 100 {
		held.Go(func() { hold(t, ids, 90) })
		want = append(want, <-ids)
	}
	traces := maps.Collect(Stacks())
	for _, id := range want {
		trace := string(traces[id])
		require.Greater(t, len(trace), 2*usualTrace)
		require.True(t, strings.HasPrefix(trace, fmt.Sprintf("goroutine %d ", id)), trace)
		require.Equal(t, 1, strings.Count(trace, "\ncreated by "), trace)
	}
	assert.Contains(t, string(traces[Slow()]), t.Name())
	assert.Equal(t, len(want), strings.Count(string(listGrowing(1000)), ".TestStacksListsEveryGoroutineWithItsOwnTrace.func1("))
}

func TestListingCostsItsOwnSizeAndOnePauseWhateverCameBefore(t *testing.T) {
	if runtime.GOOS != "linux" && runtime.GOOS != "darwin" {
		t.Skip("this system reserves no memory")
	}
	for _, depth := range []int{0, 200, 0} {
		t.Run(fmt.Sprint("depth ", depth), func(t *testing.T) {
			var held sync.WaitGroup
			t.Cleanup(held.Wait)
			ids := make(chan ID)
			for range 300 {
				held.Go(func() { hold(t, ids, depth) })
				<-ids
			}
			var text []byte
			var pauses uint64
			allocated := testkit.Allocated(func() { pauses = testkit.Pauses(func() { text = allStacks() }) })
			assert.EqualValues(t, 1, pauses)
			assert.InEpsilon(t, len(text), allocated, 0.5)
		})
	}
}

func TestStacksOmitsAGoroutineThatHasExited(t *testing.T) {
	ids := make(chan ID)
	go func() { ids <- Slow() }()
	exited := <-ids
	testkit.Eventually(t, "it is not listed", func() bool { return maps.Collect(Stacks())[exited] == nil })
}

func TestLabelsCannotForgeAGoroutine(t *testing.T) {
	t.Setenv("GODEBUG", "tracebacklabels=1")
	pprof.Do(t.Context(), pprof.Labels("job", "forged\n\ngoroutine 999999999 [running]:"), func(context.Context) {
		traces := maps.Collect(Stacks())
		assert.Contains(t, string(traces[Slow()]), "999999999")
		assert.NotContains(t, traces, ID(999999999))
	})
}

func TestStacksStopsWhenItsCallerDoes(t *testing.T) {
	calls := 0
	Stacks()(func(ID, []byte) bool { calls++; return false })
	assert.Equal(t, 1, calls)
}

func TestOnlyTheRuntimesCallbackGoroutinesAreRuntimeOwned(t *testing.T) {
	var below func(depth int) bool
	below = func(depth int) bool {
		if depth == 0 {
			return RuntimeOwned()
		}
		return below(depth - 1)
	}
	for name, c := range map[string]struct {
		host func(func())
		want bool
	}{
		"finalizer": {func(f func()) { runtime.SetFinalizer(new([64]byte), func(*[64]byte) { f() }) }, true},
		"cleanup":   {func(f func()) { runtime.AddCleanup(new([64]byte), func(int) { f() }, 0) }, true},
		"go":        {func(f func()) { go f() }, false},
		"timer":     {func(f func()) { time.AfterFunc(0, f) }, false},
		"coroutine": {func(f func()) {
			next, _ := iter.Pull(func(func(int) bool) { f() })
			next()
		}, false},
	} {
		owned := make(chan [2]bool, 1)
		c.host(func() { owned <- [...]bool{below(0), below(1000)} })
		testkit.Collected(t, name, func() bool { return len(owned) == 1 })
		assert.Equal(t, [...]bool{c.want, c.want}, <-owned, name)
	}
}
