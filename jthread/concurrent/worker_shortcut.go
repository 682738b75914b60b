package concurrent

import (
	"math"

	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/thread"
)

// A shortcut hands a task straight to the worker that took its submitter's last
// one. Neither of them writes to the pool, which never learns of the task: the
// worker guards it, and stays among the sleepers while it runs. So submitters on
// different cores share no cache line, and each keeps a worker on its own core.
type shortcut struct {
	open    prim.Uint32
	regular [32]prim.Pointer[worker] // by goroutine id; only a hint
}

func (s *shortcut) callersRegular() *prim.Pointer[worker] {
	return &s.regular[thread.FastKey()%thread.Key(len(s.regular))]
}

// reviewShortcut opens the shortcut while e would accept any immediate task, need
// not count it, and has no worker to start and no task that could come before it.
func (e *Executor) reviewShortcut() {
	var open uint32
	if e.phase.Get() == accepting && e.capacity == math.MaxInt &&
		e.queue.empty() && e.scheduled.Get() == 0 && e.vacancies.Load() == 0 {
		open = 1
	}
	if e.shortcut.open.Load() != open {
		e.shortcut.open.Store(open)
	}
}

// take reports whether it has handed t to a worker. t counts as accepted from
// when s was last seen open: a pool that has been shut down since cannot terminate
// until that worker has ended.
func (s *shortcut) take(t *task) bool {
	if t.scheduled() || s.open.Load() == 0 {
		return false
	}
	w := s.callersRegular().Load()
	if w == nil {
		return false
	}
	w.mu.Lock()
	// Look again: since then, w's last task may have used up ShutdownNow's interrupt.
	if s.open.Load() == 0 || w.duty.Get() != asleep {
		w.mu.Unlock()
		return false
	}
	t.edge.Release()
	t.guard.Set(&w.guard)
	w.assign(t)
	w.duty.Set(lent)
	w.mu.Unlock()
	w.thread.Get().Signal()
	return true
}

// finishDirect finishes w's task if it came by the shortcut. It reports whether w
// has then lain down again, which it does unless the pool has wanted it meanwhile.
func (w *worker) finishDirect() (lying bool) {
	if t := w.task.Get(); t == nil || t.guard.Get() != &w.guard {
		return false
	}
	w.mu.Lock()
	w.finish(&w.guard)
	if lying = w.duty.Get() == lent; lying {
		w.lieDown()
	}
	w.mu.Unlock()
	return lying
}
