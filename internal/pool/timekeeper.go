package pool

import (
	"context"
	"runtime/pprof"

	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/promise"
	"github.com/jthreads/jthreads/internal/thread"
)

// A timekeeper admits scheduled tasks to the user's queue as they fall due. No worker
// could: all may be busy, and the idle ones are inside that queue. It is a plain
// goroutine, which runs while anything is scheduled, and which Main does not wait for.
type timekeeper userQueue

// Run implements prim.Runner.
func (k *timekeeper) Run() {
	pprof.SetGoroutineLabels(context.Background())
	returned := false
	defer func() {
		if !returned { // The queue or the factory has called Goexit.
			prim.Go(k)
		}
	}()
	for t := k.awaitDue(); t != nil; t = k.awaitDue() {
		k.admit(t)
	}
	returned = true
}

// awaitDue returns the next task once it is due, or nil once the timekeeper has stopped.
func (k *timekeeper) awaitDue() *Task {
	p, s, self := k.pool, &k.pool.schedule, thread.Current()
	for p.mu.Lock(); s.len() > 0; p.mu.Lock() {
		t := s.first()
		if t.remaining() == 0 {
			if s.remove(t); t.timing.Get() == periodic {
				k.due.Push(&t.node)
			}
			p.mu.Unlock()
			return t
		}
		s.awaitFirst(self, p, nil)
	}
	k.timing.Set(false)
	if p.config.Terminated != nil && p.phase() != accepting && p.working.Get() == 0 { // The last hook needs a thread.
		add(&p.holds, 1)
		defer aside(p.release)
	}
	p.unlock()
	return nil
}

// admit admits t, or ends its job with the reason why not.
func (k *timekeeper) admit(t *Task) {
	err := thread.ErrGoexit
	defer func() {
		var ready promise.Ready
		if t.edge.Acquire(); err == ErrRejected { //nolint:errorlint // Only ShutdownNow gives the bare one.
			ready, _ = t.job().Cancel(false)
		} else if err != nil {
			ready, _ = t.job().Fail(err)
		}
		if !ready.Empty() {
			aside(ready.Run) // Stages must not delay the other tasks.
		}
	}()
	defer promise.Recover(&err)
	err = k.pool.admit(t, draining, false)
}
