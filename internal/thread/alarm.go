package thread

import (
	"time"

	"github.com/jthreads/jthreads/internal/park"
	"github.com/jthreads/jthreads/internal/prim"
)

// An alarm ends a thread's timed wait, as any other waker would. So the thread
// sleeps as in an untimed wait, and needs no select.
//
// It is stopped after every wait. Left running it would be cheaper, but would keep
// Go from seeing that all goroutines are asleep.
type alarm struct {
	timer  prim.Timer
	thread prim.Var[*Thread] // nil between waits: the runtime keeps a stopped timer for a while
	late   park.Parker       // woken by a Run that came too late to end the wait
}

func (a *alarm) set(t *Thread, d time.Duration) {
	a.thread.Set(t)
	a.timer.Start(d, a)
}

// Run implements prim.Runner.
func (a *alarm) Run() {
	if t := a.thread.Get(); t.state.settle(timedOut) {
		t.Wake()
	} else {
		a.late.Wake()
	}
}

// cancel makes sure that a will not end the wait of t that follows this one.
func (a *alarm) cancel(t *Thread) {
	if !a.timer.Stop() && !t.state.load().has(timedOut) {
		a.late.Wait()
	}
	a.thread.Set(nil)
}
