package thread

import (
	"fmt"
	"os"
	"runtime/debug"
	"sync/atomic"
)

// A Handler is told of the panic that is ending a thread.
type Handler func(*Thread, error)

// A handlerSlot holds a Handler that can change. The race detector sees this
// atomic, because a handler may use whatever its setter wrote.
type handlerSlot struct{ p atomic.Pointer[Handler] }

func (s *handlerSlot) set(h Handler) { s.p.Store(&h) }

func (s *handlerSlot) get() Handler {
	if p := s.p.Load(); p != nil {
		return *p
	}
	return nil
}

var defaultHandler handlerSlot

// SetDefaultHandler sets the handler of last resort; nil restores printing.
func SetDefaultHandler(h Handler) { defaultHandler.set(h) }

// handler returns the first there is of t's own, its groups' and the default.
func (t *Thread) handler() Handler {
	if r := t.rare.Get(); r != nil && r.handler.Get() != nil {
		return r.handler.Get()
	}
	for g := t.group.Get(); g != nil; g = g.Parent() {
		if h := g.handler.get(); h != nil {
			return h
		}
	}
	return defaultHandler.get()
}

// uncaught reports the panic that is ending t, which is the caller.
func (t *Thread) uncaught(err *PanicError) {
	h := t.handler()
	if h == nil {
		fmt.Fprintf(os.Stderr, "Exception in thread %q %v\n%s", t.Name(), err, err.Stack)
		return
	}
	defer func() {
		if v := recover(); v != nil {
			fmt.Fprintf(os.Stderr, "Exception in thread %q %v\nIts uncaught handler also panicked: %v\n%s",
				t.Name(), err, v, debug.Stack())
		}
	}()
	h(t, err)
}
