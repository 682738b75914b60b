package thread

import (
	"fmt"
	"os"
	"runtime/debug"

	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/race"
	"github.com/jthreads/jthreads/status"
)

// A Handler is told of the panic that is ending a thread.
type Handler interface{ Uncaught(*Thread, error) }

// A handlerSlot holds a Handler that can change, or nil.
type handlerSlot struct{ p prim.Pointer[setHandler] }

type setHandler struct {
	set     race.Edge // a handler may use whatever its setter wrote
	handler prim.Var[Handler]
}

func (s *handlerSlot) set(h Handler) {
	p := new(setHandler)
	p.handler.Set(h)
	p.set.Release()
	s.p.Store(p)
}

func (s *handlerSlot) get() Handler {
	p := s.p.Load()
	if p == nil || p.handler.Get() == nil {
		return nil
	}
	p.set.Acquire()
	return p.handler.Get()
}

var defaultHandler handlerSlot

// SetDefaultHandler sets the handler of last resort; nil restores printing.
func SetDefaultHandler(h Handler) { defaultHandler.set(h) }

// DefaultHandler returns the handler of last resort, or nil.
func DefaultHandler() Handler { return defaultHandler.get() }

// SetHandler sets t's own handler; nil removes it.
func (t *Thread) SetHandler(h Handler) { t.lockAndNeedLate().handler.set(h) }

// Handler returns t's own handler, or nil if it has none or has ended.
func (t *Thread) Handler() Handler {
	if t.Status() == status.WordTerminated {
		return nil
	}
	return t.lockAndNeedLate().handler.get()
}

// nearestHandler returns the first there is of t's own, its groups' and the default.
func (t *Thread) nearestHandler() Handler {
	if h := t.lockAndNeedLate().handler.get(); h != nil {
		return h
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
	h := t.nearestHandler()
	if h == nil {
		if !explorerTakes(err) {
			fmt.Fprintf(os.Stderr, "Exception in thread %q %v\n%s", t.Name(), err, err.Stack)
		}
		return
	}
	defer func() {
		if v := recover(); v != nil {
			fmt.Fprintf(os.Stderr, "Exception in thread %q %v\nIts uncaught handler also panicked: %v\n%s",
				t.Name(), err, v, debug.Stack())
		}
	}()
	h.Uncaught(t, err)
}
