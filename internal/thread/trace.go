package thread

import (
	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/status"
)

// An Event is a step in a thread's life or in one of its waits.
type Event uint8

// The steps of a wait, in order. Each happens before the next, and all but the first
// come just after the thread's status has changed.
const (
	// MayWait is reported by a thread that is about to wait on a lock: the last moment
	// at which the owner cannot have seen it wait, and let go.
	MayWait Event = iota
	// WaitBegan is reported by the thread, which may hold a synchroniser's mutex.
	WaitBegan
	// WaitRelocks is the end of a stay in a wait set: the thread now wants its lock
	// back. It is reported by the notifier, or by a thread that gave up and finds its
	// monitor held.
	WaitRelocks
	// WaitEnded is reported by the thread once it runs again.
	WaitEnded
)

// The steps in the life of a thread that All lists. But for Running, they are
// reported under the lock that changes the list, so a count of them is exact.
const (
	Found   Event = iota + WaitEnded + 1 // it is alive as the tracer is set
	Started                              // it has become alive
	Running                              // it is about to work on a goroutine of its own, the caller
	Ending                               // it is about to be TERMINATED
)

// A Tracer is told of each Event and, for a step of a wait, of what an observer would
// have seen as that stretch began. It must be quick, and must not wait.
type Tracer func(*Thread, Event, Observation)

var (
	tracing prim.Switch
	tracer  prim.Pointer[prim.Var[Tracer]]
)

// SetTracer sets the one Tracer, or with nil removes it. A wait that is under way
// reports only its later steps, and a step that is under way may reach the old Tracer.
func SetTracer(f Tracer) {
	live.frozen(everyThread, func(threads []*Thread) {
		if f != nil {
			v := new(prim.Var[Tracer])
			v.Set(f)
			tracer.Store(v)
			for _, t := range threads {
				f(t, Found, Observation{})
			}
		}
		tracing.Set(f != nil)
	})
}

// Notes returns what the Tracer keeps with t, which is always a T, zero at first.
func Notes[T any](t *Thread) *T {
	if t.notes.Load() == nil {
		v := new(prim.Var[any])
		v.Set(new(T))
		t.notes.CompareAndSwap(nil, v)
	}
	return t.notes.Load().Get().(*T)
}

// Relabel lets the Tracer give t, the caller, the profiler labels that it starts with.
func (t *Thread) Relabel() { t.trace(Running, 0) }

// trace reports an event; for WaitBegan, wait is the word that it began with.
func (t *Thread) trace(event Event, wait word) {
	if tracing.On() {
		t.callTracer(event, wait)
	}
}

func (t *Thread) callTracer(event Event, wait word) {
	var o Observation
	if event <= WaitEnded {
		o = Observation{wait.status(), t.waits().episode.Get(), t.reason()}
	}
	if event == WaitRelocks {
		if o.Reason, o.Status = o.relocking(), status.WordParked; o.Kind == Reentering {
			o.Status = status.WordBlockedOnMonitorEnter
		}
	}
	tracer.Load().Get()(t, event, o)
}
