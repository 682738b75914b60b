//go:build jthreads_explore

package explore

import (
	"iter"
	"runtime"

	"github.com/jthreads/jthreads/internal/goid"
)

// A coroutine runs one body after another, so that its stack grows only once.
type coroutine struct {
	body   func() // nil between bodies
	id     goid.ID
	resume func() (struct{}, bool)
	yield  func(struct{}) bool
	stop   func()
}

func newCoroutine() *coroutine {
	c := new(coroutine)
	c.resume, c.stop = iter.Pull(func(yield func(struct{}) bool) {
		c.id, c.yield = goid.Fast(), yield
		for more := true; more; more = yield(struct{}{}) {
			c.body()
			c.body = nil
		}
	})
	return c
}

// suspend returns at the next resume. If c is closed instead, it unwinds with
// Goexit, which the library cannot recover from as it would from a panic.
func (c *coroutine) suspend() {
	if !c.yield(struct{}{}) {
		runtime.Goexit()
	}
}

// close ends c. A Goexit spreads to the caller of stop, so that is not us.
func (c *coroutine) close() {
	done := make(chan struct{})
	go func() {
		defer close(done)
		c.stop()
	}()
	<-done
}
