package thread

import (
	"context"
	"slices"

	"github.com/jthreads/jthreads/status"
)

// InterruptTask interrupts whatever t is running: t itself, and the threads that
// are attached inside it, or that get attached while its flag is still set.
func (t *Thread) InterruptTask() {
	t.state.set(passesOn)
	defer func() { // even if a hook panics
		if inner := t.inner(); inner != nil {
			inner.InterruptTask()
		}
	}()
	t.Interrupt()
}

// inner returns the attached thread that has set t aside, or nil.
func (t *Thread) inner() *Thread {
	var last *Thread
	for {
		// The way out from a thread breaks if that one ends meanwhile.
		innermost := goroutines.find(t.Goroutine())
		if innermost == t || innermost == last {
			return nil
		}
		for inner := innermost; inner != nil; inner = inner.Outer() {
			if inner.Outer() == t {
				return inner
			}
		}
		last = innermost
	}
}

// inheritInterrupt is the other half of InterruptTask, for a thread that has just
// been attached inside outer. That may be nil.
func (t *Thread) inheritInterrupt(outer *Thread) {
	if outer != nil && outer.state.load().has(passesOn) && outer.IsInterrupted() {
		t.InterruptTask()
	}
}

// EndTask keeps the flag from InterruptTask, but as that of a plain interrupt. t must
// be the caller.
func (t *Thread) EndTask() { t.state.take(passesOn) }

// ClearSignals drops the interrupt flag and the permit. t must be the caller.
func (t *Thread) ClearSignals() {
	const signals = interrupted | permit | passesOn
	if t.state.load()&signals != 0 {
		t.state.clear(signals)
	}
}

// ContextEnded reports whether a context that interrupts t is done. t must be the
// caller, or be set aside by it.
func (t *Thread) ContextEnded() bool {
	r := t.rare.Get()
	return r != nil && slices.ContainsFunc(r.watch.contexts.Get(), func(ctx context.Context) bool { return ctx.Err() != nil })
}

// MakeWorker makes t a thread that runs tasks, so its contexts use InterruptTask. afterEnd
// runs on t's goroutine once t is TERMINATED; that is no thread any more, so it must not
// call Current. MakeWorker reports false unless t is NEW, and no worker yet.
func (t *Thread) MakeWorker(afterEnd func()) bool {
	if t.ID() == 0 || t.Status() != status.WordNew || t.needRare().afterEnd.Get() != nil {
		return false
	}
	t.rare.Get().afterEnd.Set(afterEnd)
	return true
}
