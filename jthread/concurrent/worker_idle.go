package concurrent

import (
	"time"

	"github.com/jthreads/jthreads/internal/list"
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
	sleepers list.List[worker]    // the latest first, since its caches are warm
	keeper   waitq.Queue[*worker] // at most one
	alarm    prim.Var[instant]    // when the keeper wakes
	summoned prim.Var[*worker]
}

// A duty is how a worker stands with the sleepers. Its own mutex guards that.
type duty uint8

const (
	awake  duty = iota // not among them, and so bound to consult the pool
	asleep             // among them
	lent               // among them, but running a task from the shortcut
)

// next finishes w's task, if it has one, and waits for another. It returns nil
// once the pool is drained.
func (w *worker) next() *task {
	for self := w.thread.Get(); w.finishDirect() || w.consult(); {
		self.Await(thread.Terms{})
		self.Resume()
		if w.task.Get() != nil {
			break
		}
	}
	return w.task.Get()
}

// lieDown prepares w to sleep. An interrupt is for a task, and there is none.
func (w *worker) lieDown() {
	w.thread.Get().Prepare(thread.Reason{Blocker: w.pool.Get()}, thread.Terms{}.Uninterruptible())
	w.duty.Set(asleep)
}

// consult finishes w's task, if it has one, and takes the next from the queue,
// keeping the time if need be. It reports whether w has lain down instead.
func (w *worker) consult() (lying bool) {
	e := w.pool.Get()
	idle := &e.idle
	e.mu.Lock()
	if w.task.Get() != nil {
		w.finish(&e.guard)
	}
	for {
		if idle.summoned.Get() == w {
			idle.summoned.Set(nil)
		}
		t := e.queue.first()
		if t == nil {
			break
		}
		wait := t.remaining()
		if wait == 0 {
			e.queue.remove(t)
			w.assign(t)
			e.unlock()
			return false
		}
		if idle.keeper.Len() > 0 {
			break
		}
		idle.alarm.Set(t.due.Get())
		idle.keeper.Wait(w.thread.Get(), &e.mu, thread.Reason{Blocker: e}, thread.After(wait).Uninterruptible(), w)
		e.mu.Lock()
	}
	if lying = !e.drained(); lying {
		idle.sleepers.PushFront(&w.sleepNode)
		w.mu.Lock()
		w.lieDown()
		w.mu.Unlock()
	}
	e.unlock()
	return lying
}

// rouse wakes the latest sleeper, once e.mu is unlocked, and returns it, or nil.
// The lent ones that it passes over will consult the pool when they are done.
func (e *Executor) rouse() *worker {
	for w := e.idle.sleepers.Pop(); w != nil; w = e.idle.sleepers.Pop() {
		w.mu.Lock()
		was := w.duty.Get()
		w.duty.Set(awake)
		w.mu.Unlock()
		if was == asleep {
			e.mu.Signal(w.thread.Get())
			return w
		}
	}
	return nil
}

// dispatch hands t to a sleeper if it is t's turn, and otherwise queues it.
func (e *Executor) dispatch(t *task) {
	if first := e.queue.first(); !t.scheduled() && (first == nil || t.before(first)) {
		if w := e.rouse(); w != nil {
			w.assign(t)
			e.shortcut.callersRegular().Store(w)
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
	if idle.summoned.Get() != nil || idle.sleepers.Empty() && idle.keeper.Len() == 0 {
		return
	}
	// A keeper whose alarm has just rung refuses, and looks anyway.
	var w *worker
	switch first := e.queue.first(); {
	case !e.queue.immediate.Empty() || e.drained():
		if w = e.rouse(); w == nil {
			w, _ = idle.keeper.Grant(&e.mu, nil)
		}
	case idle.keeper.Len() == 0 && first != nil:
		w = e.rouse()
	case first == nil || first.due.Get() < idle.alarm.Get():
		w, _ = idle.keeper.Grant(&e.mu, nil)
	}
	idle.summoned.Set(w)
}
