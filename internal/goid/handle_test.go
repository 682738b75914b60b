package goid

import (
	"runtime"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/testkit"
)

func needHandles(t *testing.T) {
	require.Equal(t, FastWorks, HandlesWork, "the runtime's g has changed, so adoption stops the world")
	if !HandlesWork {
		t.Skip("this build has no handles")
	}
}

func TestHandleSeesAnExitWhetherOrNotTheGIsReused(t *testing.T) {
	needHandles(t)
	handles, release := make(chan Handle), make(chan struct{})
	hold := func() { handles <- Self(); <-release }
	var earlier []Handle
	reused := map[*g]bool{}
	testkit.Eventually(t, "a g is reused", func() bool {
		go hold()
		h := <-handles
		assert.False(t, h.Exited())
		for _, e := range earlier {
			assert.True(t, e.g != h.g || e.Exited())
		}
		release <- struct{}{}
		testkit.Eventually(t, "it has exited", h.Exited)
		again := reused[h.g]
		earlier, reused[h.g] = append(earlier, h), true
		return again
	})
}

func TestHandleNeverTakesALiveGoroutineForExited(t *testing.T) {
	needHandles(t)
	var grow func(int) byte
	grow = func(depth int) byte {
		var frame [256]byte
		if depth > 0 {
			frame[depth%256] = grow(depth - 1)
		}
		return frame[0]
	}
	handles, worked, release := make(chan Handle), make(chan struct{}), make(chan struct{})
	var wg sync.WaitGroup
	defer wg.Wait()
	defer close(release)
	wg.Go(func() {
		handles <- Self()
		for range 5 {
			grow(1000)
			runtime.GC()
		}
		close(worked)
		<-release
	})
	for h := <-handles; ; runtime.Gosched() {
		require.False(t, h.Exited())
		select {
		case <-worked:
			return
		default:
		}
	}
}
