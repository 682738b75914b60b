// Package plain knows nothing of jthreads.
package plain

import (
	"os"
	"runtime"
	"sync/atomic"
	"testing"
	"testing/synctest"
)

// TestLeftInWait must not disturb the next test.
func TestLeftInWait(t *testing.T) {
	if os.Getenv("JTHREADS_JEXPLORE") == "" {
		t.Skip("would hang")
	}
	synctest.Test(t, func(t *testing.T) {
		t.Error("failed")
		go func() {
			for {
				runtime.Gosched()
			}
		}()
		synctest.Wait()
	})
}

func TestUnedited(t *testing.T) {
	setUp := false
	synctest.Test(t, func(*testing.T) { setUp = true; synctest.Wait() })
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
