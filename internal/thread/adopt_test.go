package thread_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/jthreads/jthreads/internal/goid"
	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/internal/thread"
	"github.com/jthreads/jthreads/jthread"
)

// If the waiter held a mutex of the synchroniser, its release would never return.
func TestAdoptionHoldsUpNoSynchroniser(t *testing.T) {
	eachWait(t, func(t *testing.T, name string, w wait) {
		if strings.HasPrefix(name, "Monitor.Wait") || name == "Condition.Await" {
			return // The caller's own lock holds up the release.
		}
		resume := thread.StallAdoptions()
		id, result := make(chan goid.ID), make(chan error)
		go func() {
			id <- goid.Slow()
			result <- w.call()
		}()
		g := <-id
		var waiter *thread.Thread
		testkit.Eventually(t, "its adoption has begun", func() bool {
			adopted := thread.Adopted()
			if i := slices.IndexFunc(adopted, func(a *thread.Thread) bool { return a.Goroutine() == g }); i >= 0 {
				waiter = adopted[i]
			}
			return waiter != nil
		})
		w.release((*jthread.Thread)(waiter))
		resume()
		assert.NoError(t, <-result)
	})
}
