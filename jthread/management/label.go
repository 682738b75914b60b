package management

import (
	"context"
	"runtime/pprof"

	"github.com/jthreads/jthreads/internal/prim"
)

// A label is a thread's profiler label. It is kept because a pool's worker applies it
// again after every task.
type label struct {
	name prim.Var[string]
	ctx  prim.Var[context.Context]
}

// apply makes thread=name the caller's only label.
func (l *label) apply(name string) {
	if l.ctx.Get() == nil || l.name.Get() != name {
		l.name.Set(name)
		l.ctx.Set(pprof.WithLabels(context.Background(), pprof.Labels("thread", name)))
	}
	pprof.SetGoroutineLabels(l.ctx.Get())
}
