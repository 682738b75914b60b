package promise

import (
	"context"
	"time"

	"github.com/jthreads/jthreads/internal/prim"
)

// A trigger is a timer or a context that can end a promise, on a goroutine of its own.
// It is stopped at the outcome, ahead of any stage.
type trigger struct {
	link link
	act  prim.Var[func() Ready]
	stop func() bool
}

// CompleteAfter is Complete after d, or at once if that is zero or less.
func (p *Promise[T]) CompleteAfter(d time.Duration, v T, err error) {
	act := func() Ready {
		ready, _ := p.Complete(v, err)
		return ready
	}
	if d <= 0 {
		act().Run()
		return
	}
	p.core.arm(act, func(f func()) func() bool { return time.AfterFunc(d, f).Stop })
}

// CancelIfWaitingAfter is CancelIfWaiting once ctx is done.
func (p *Promise[T]) CancelIfWaitingAfter(ctx context.Context) {
	if ctx.Done() != nil {
		p.core.arm(p.CancelIfWaiting, func(f func()) func() bool { return context.AfterFunc(ctx, f) })
	}
}

func (c *Core) arm(act func() Ready, afterFunc func(func()) (stop func() bool)) {
	if c.isDone.Load() != 0 {
		return
	}
	t := new(trigger)
	t.act.Set(act)
	t.stop = afterFunc(func() { t.act.Get()().Run() })
	if !t.link.attach(c, t, true) {
		t.fire()
	}
}

func (t *trigger) fire() Ready {
	if t.stop() {
		t.act.Set(nil) // The runtime keeps a stopped timer for a while.
	}
	return Ready{}
}
