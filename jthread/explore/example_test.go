package explore_test

import (
	"sync"
	"sync/atomic"
	"testing"

	"github.com/jthreads/jthreads/jthread/explore"
)

// This test fails with the schedule in which both goroutines load before either stores.
func ExampleTest() {
	_ = func(t *testing.T) {
		explore.Test(t, func(t *testing.T) {
			var n atomic.Int32
			var wg sync.WaitGroup
			for range 2 {
				wg.Go(func() { n.Store(n.Load() + 1) })
			}
			wg.Wait()
			if n.Load() != 2 {
				t.Error("an update was lost")
			}
		})
	}
}
