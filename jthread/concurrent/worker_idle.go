package concurrent

import (
	"time"

	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/thread"
	"github.com/jthreads/jthreads/internal/waitq"
)

// idleWorkers are the workers that wait for a task. No goroutine of the
// library's keeps time: while tasks are scheduled one idle worker does, and the
// others sleep until they are needed.
//
// An immediate task whose turn it is goes straight to a sleeper. For anything
// else a worker is summoned to look at the queue, and one that is awake may get
// there first. Only one summons is out at a time: the worker that answers it
// summons the next if there is more to do.
type idleWorkers struct {
	sleepers waitq.Queue[*worker]
	keeper   waitq.Queue[*worker] // at most one
	alarm    prim.Var[instant]    // when the keeper wakes
	summoned prim.Var[bool]
}

// next finishes w's task, if it has one, and waits for another. It returns nil
// once the pool is drained.
func (w *worker) next() *task {
	e, idle := w.pool, &w.pool.idle
	e.mu.Lock()
	if w.task.Get() != nil {
		w.finish()
	}
	for !e.drained() {
		// An interrupt is for a task, and there is none. The latest sleeper wakes
		// first, since its caches are warm.
		terms := waitq.Terms{Blocker: e, Kind: thread.Queued.Uninterruptible(), Front: true, Leave: true}
		q := &idle.sleepers
		if t := e.queue.first(); t != nil {
			wait := t.remaining()
			if wait == 0 {
				e.queue.remove(t)
				w.assign(t)
				e.unlock()
				return t
			}
			if idle.keeper.Len() == 0 {
				q, terms.Limit = &idle.keeper, thread.After(wait)
				idle.alarm.Set(t.due.Get())
			}
		}
		if q == &idle.sleepers {
			e.summon() // w's last task may be due again before the alarm.
		}
		if _, granted := q.Wait(&e.mu, terms, w); granted {
			if t := w.task.Get(); t != nil {
				return t
			}
			e.mu.Lock()
			idle.summoned.Set(false)
		}
	}
	e.unlock()
	return nil
}

// dispatch hands t to a sleeper if it is t's turn, and otherwise queues it.
func (e *Executor) dispatch(t *task) {
	if first := e.queue.first(); !t.scheduled() && (first == nil || t.before(first)) {
		if w, ok := e.idle.sleepers.Grant(&e.mu, nil); ok {
			w.assign(t)
			return
		}
	}
	e.queue.push(t)
}

// remaining returns how long it is until t is due, or 0 if it is.
func (t *task) remaining() time.Duration {
	if !t.scheduled() {
		return 0
	}
	return time.Duration(max(min(t.due.Get(), endOfTime)-now(), 0))
}

// summon wakes an idle worker if one has something to do: to run a task, to end,
// or to set or change the alarm.
func (e *Executor) summon() {
	idle := &e.idle
	if idle.summoned.Get() || idle.sleepers.Len()+idle.keeper.Len() == 0 {
		return
	}
	var q *waitq.Queue[*worker]
	switch first := e.queue.first(); {
	case !e.queue.immediate.Empty() || e.drained():
		if q = &idle.sleepers; q.Len() == 0 {
			q = &idle.keeper
		}
	case idle.keeper.Len() == 0 && first != nil:
		q = &idle.sleepers
	case first == nil || first.due.Get() < idle.alarm.Get():
		q = &idle.keeper
	default:
		return
	}
	// A keeper whose alarm has just rung refuses, and looks anyway.
	_, summoned := q.Grant(&e.mu, nil)
	idle.summoned.Set(summoned)
}
