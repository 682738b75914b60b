package thread

import (
	"context"

	"github.com/jthreads/jthreads/internal/list"
	"github.com/jthreads/jthreads/internal/park"
	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/race"
)

// A hook is a function that the next interrupt of a thread runs, once, on the
// interrupter's goroutine.
//
// While a thread has hooks, its flag is set under its mutex, in the step that
// takes them. So an interrupt runs exactly the hooks that were there when it
// set the flag.
type hook struct {
	added race.Edge // the function may use whatever its maker wrote
	node  list.Node[hook]
	taken prim.Var[bool]
	run   func()
}

// addHook arranges for an interrupt to call run. If the flag is set already it
// returns nil instead. t must be the caller.
func (t *Thread) addHook(run func()) *hook {
	h := &hook{run: run}
	h.node.Init(h)
	h.added.Release()

	t.mu.Lock()
	defer t.mu.Unlock()
	if t.state.set(hooked).has(interrupted) {
		t.edges.interrupt.Acquire()
		t.unhookIfEmpty()
		return nil
	}
	t.needLate().hooks.Push(&h.node)
	return h
}

// removeHook reports whether it removed h before an interrupt took it.
func (t *Thread) removeHook(h *hook) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if h.taken.Get() {
		return false
	}
	t.needLate().hooks.Remove(&h.node)
	t.unhookIfEmpty()
	return true
}

func (t *Thread) unhookIfEmpty() {
	if t.needLate().hooks.Empty() {
		t.state.clear(hooked)
	}
}

// interruptHooked is Interrupt for a thread that has hooks.
func (t *Thread) interruptHooked() {
	t.mu.Lock()
	settled, _ := t.state.interrupt(true)
	hooks := &t.needLate().hooks
	for h := hooks.Pop(); h != nil; h = hooks.Pop() {
		h.taken.Set(true)
		// Deferred, it runs outside the mutex, and even if another panics.
		defer h.call()
	}
	t.mu.Unlock()
	if settled {
		t.Wake()
	}
}

func (h *hook) call() {
	h.added.Acquire()
	h.run()
}

// InterruptContext returns a context that the caller's interrupt cancels.
func InterruptContext(parent context.Context) (context.Context, context.CancelFunc) {
	t := Current()
	ctx, cancel := context.WithCancelCause(parent)
	interrupt := func() { cancel(ErrInterrupted) }
	h := t.addHook(interrupt)
	if h == nil {
		interrupt()
		return ctx, func() {}
	}
	return ctx, func() {
		// If an interrupt has taken the hook, it came first and is the cause.
		if t.removeHook(h) {
			cancel(nil)
		} else {
			interrupt()
		}
	}
}

// Interruptible runs op, and has an interrupt call unblock to end it.
func Interruptible(op, unblock func()) (err error) {
	t := Current()
	var unblocked struct {
		race.Edge
		park.Parker
	}
	unblocked.Init()
	h := t.addHook(func() {
		defer unblocked.Wake()
		defer unblocked.Release()
		unblock()
	})
	if h == nil {
		unblock()
		return ErrClosedByInterrupt
	}
	nested := t.state.set(inNative).has(inNative)
	defer func() {
		if !nested {
			t.state.clear(inNative)
		}
		if !t.removeHook(h) {
			unblocked.Wait()
			unblocked.Acquire()
			if !t.IsInterrupted() {
				t.Interrupt() // again, since op has cleared the flag
			}
			err = ErrClosedByInterrupt
		}
	}()
	op()
	return nil
}
