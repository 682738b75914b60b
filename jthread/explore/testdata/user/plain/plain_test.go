// Package plain knows nothing of jthreads.
package plain

import (
	"sync/atomic"
	"testing"
	"testing/synctest"
)

func TestUnedited(t *testing.T) {
	setUp := false
	synctest.Test(t, func(*testing.T) { setUp = true })
	synctest.Test(t, func(t *testing.T) {
		var n int32
		for range 2 {
			go func() { atomic.StoreInt32(&n, atomic.LoadInt32(&n)+1) }()
		}
		if synctest.Wait(); setUp && n != 2 {
			t.Error("an update was lost")
		}
	})
}

func TestCorrect(t *testing.T) {
	synctest.Test(t, func(*testing.T) {
		done := make(chan struct{})
		go close(done)
		<-done
	})
}
