package concurrent

import (
	"time"

	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/thread"
	"github.com/jthreads/jthreads/internal/waitq"
)

// idleWorkers are the workers that wait for a task. No goroutine of the
// library's keeps time: while tasks are scheduled one idle worker does, and the
// others sleep until they are summoned.
//
// A summons hands nothing over. It makes a worker look at the queue, and one
// that is awake may get there first. Only one summons is out at a time: the
// worker that answers it summons the next if there is more to do. So a burst of
// short tasks wakes few workers, and a burst of long ones wakes them all.
type idleWorkers struct {
	sleepers waitq.Queue[struct{}]
	keeper   waitq.Queue[struct{}] // at most one
	alarm    prim.Var[instant]     // when the keeper wakes
	summoned prim.Var[bool]
}

// take waits until a task is due and removes it from the queue. It returns nil
// once e is drained.
func (e *Executor) take() *task {
	idle := &e.idle
	for !e.drained() {
		q, limit := &idle.sleepers, thread.Limit{}
		if t := e.queue.first(); t != nil {
			wait := t.remaining()
			if wait == 0 {
				e.queue.remove(t)
				return t
			}
			if idle.keeper.Len() == 0 {
				q, limit = &idle.keeper, thread.After(wait)
				idle.alarm.Set(t.due.Get())
			}
		}
		if q == &idle.sleepers {
			e.summon() // The caller's last task may be due again before the alarm.
		}
		if _, summoned := q.Wait(&e.mu, e.workerTerms(limit), struct{}{}); summoned {
			idle.summoned.Set(false)
		}
	}
	return nil
}

// remaining returns how long it is until t is due, or 0 if it is.
func (t *task) remaining() time.Duration {
	if !t.scheduled() {
		return 0
	}
	return time.Duration(max(t.due.Get()-now(), 0))
}

// workerTerms describes a worker's wait. An interrupt is for a task, and there
// is none. The latest sleeper wakes first, since its caches are warm.
func (e *Executor) workerTerms(limit thread.Limit) waitq.Terms {
	return waitq.Terms{Blocker: e, Limit: limit, Kind: thread.Queued.Uninterruptible(), Front: true}
}

// summon wakes an idle worker if one has something to do: to run a task, to end,
// or to set or change the alarm.
func (e *Executor) summon() {
	idle := &e.idle
	if idle.summoned.Get() || idle.sleepers.Len()+idle.keeper.Len() == 0 {
		return
	}
	var q *waitq.Queue[struct{}]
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
	_, summoned := q.Grant(&e.mu, struct{}{})
	idle.summoned.Set(summoned)
}
