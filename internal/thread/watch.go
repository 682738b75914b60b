package thread

import (
	"context"

	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/race"
)

// A watch is the contexts that interrupt a thread.
//
// Adding to and leaving a context take its mutex, which would order the threads
// of a pool that share it and hide their races. So both are done aside.
type watch struct {
	edge     race.Edge
	contexts prim.Var[[]context.Context]
	stops    prim.Var[[]func() bool]
}

// start has each context interrupt t, at once if it is done.
func (w *watch) start(t *Thread) {
	if w.contexts.Get() == nil {
		return
	}
	w.edge.Release()
	race.Aside(&w.edge, t, func(t *Thread) {
		w, interrupt := &t.rare.Get().watch, t.Interrupt
		if t.rare.Get().afterEnd.Get() != nil { // It is a worker.
			interrupt = t.InterruptTask
		}
		for _, ctx := range w.contexts.Get() {
			if ctx.Err() != nil {
				t.Interrupt()
			} else {
				w.stops.Set(append(w.stops.Get(), context.AfterFunc(ctx, interrupt)))
			}
		}
	})
}

// stop lets go of the contexts, which may long outlive the thread.
func (w *watch) stop() {
	w.contexts.Set(nil)
	if w.stops.Get() == nil {
		return
	}
	race.Aside(&w.edge, w, func(w *watch) {
		for _, stop := range w.stops.Get() {
			stop()
		}
	})
	w.stops.Set(nil)
}
