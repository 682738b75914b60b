package thread

import "github.com/jthreads/jthreads/internal/prim"

// A WaitEvent is a step in a wait.
type WaitEvent uint8

// The steps, in order. Each comes just after the thread's status has changed, and
// happens before the next.
const (
	// WaitBegan is reported by the thread, which may hold a synchroniser's mutex.
	WaitBegan WaitEvent = iota
	// WaitRelocks is the end of a stay in a wait set: the thread now wants its lock
	// back. It is reported by the notifier, or by the thread if it gave up.
	WaitRelocks
	// WaitEnded is reported by the thread once it runs again.
	WaitEnded
)

// A Tracer is told of each step of every wait, with the reason that the wait was
// begun with, or at WaitRelocks the new one. It must be quick, and must not wait.
type Tracer func(*Thread, WaitEvent, Reason)

var (
	tracing prim.Switch
	tracer  prim.Pointer[prim.Var[Tracer]]
)

// SetTracer sets the one Tracer, or with nil removes it. A wait that is under way
// reports only its later steps.
func SetTracer(f Tracer) {
	if f != nil {
		v := new(prim.Var[Tracer])
		v.Set(f)
		tracer.Store(v)
	}
	tracing.Set(f != nil)
}

func (t *Thread) trace(event WaitEvent) {
	if tracing.On() {
		t.callTracer(event)
	}
}

func (t *Thread) callTracer(event WaitEvent) {
	why := t.reason()
	if event == WaitRelocks {
		why = why.relocking()
	}
	tracer.Load().Get()(t, event, why)
}
