package thread

import (
	"github.com/jthreads/jthreads/internal/goid"
	"github.com/jthreads/jthreads/internal/prim"
)

// Interrupt sets t's flag, grants its permit, ends its wait if that is
// interruptible, and runs its hooks.
func (t *Thread) Interrupt() {
	t.edges.interrupt.Release()
	t.edges.permit.Release()
	settled, ok := t.state.interrupt(false)
	if !ok {
		t.interruptHooked()
	} else if settled {
		t.Wake()
	}
}

// IsInterrupted reports whether t's flag is set.
func (t *Thread) IsInterrupted() bool {
	if !t.state.load().has(interrupted) {
		return false
	}
	t.edges.interrupt.Acquire()
	return true
}

// TakeInterrupt clears the flag and reports whether it was set. t must be the
// caller.
func (t *Thread) TakeInterrupt() bool {
	if !t.state.take(interrupted) {
		return false
	}
	t.edges.interrupt.Acquire()
	return true
}

// Interrupted is TakeInterrupt for the caller. It adopts nobody: a goroutine
// without a record cannot have been interrupted.
func Interrupted() bool {
	var t *Thread
	if id := prim.FastID(); goid.FastWorks {
		t = probe(goroutines.shard(id).head(id), id) // as Current does, to save calls
	}
	if t == nil {
		t = Lookup()
	}
	return t != nil && t.TakeInterrupt()
}
