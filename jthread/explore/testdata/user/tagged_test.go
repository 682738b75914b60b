//go:build tagged

package user

import (
	"sync"
	"testing"

	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/explore"
)

func TestTagged(t *testing.T) {
	explore.Test(t, func(*testing.T) {
		var mu sync.Mutex
		ann := jthread.Go(func() {
			mu.Lock()
			defer mu.Unlock()
		}, jthread.WithName("ann"))
		mu.Lock()
		defer mu.Unlock()
		_ = ann.Join()
	})
}
