package pool

import (
	"time"

	"github.com/jthreads/jthreads/internal/prim"
)

// The states of a worker at a userQueue. Only an interrupt can get it out of there, and
// that must reach no task. So one that has been chosen to be woken waits until it is.
const (
	notWaiting uint32 = iota
	waiting
	beingWoken
)

// linger is how long a worker that wants to leave waits for a task that the queue has
// but does not yield, as a delay queue may. The user can take that away unseen.
const linger = time.Second

func (q *userQueue) take(w *worker) (r Runnable) {
	defer q.stopWaiting(w)
	for timedOut := false; ; q.stopWaiting(w) {
		w.self.Get().ClearSignals()
		w.state.Store(waiting) // Whoever shortens the limit from now on wakes w.
		limit := q.pool.idleLimit()
		if limit == noWait || timedOut {
			if r, limit = q.review(w, timedOut); w.left.Get() {
				return nil
			}
		}
		var err error
		ok := true
		switch {
		case r != nil:
		case limit == forever:
			r, err = q.queue.Take()
		default:
			r, ok, err = q.queue.PollTimeout(limit)
		}
		if r != nil && ok && err == nil {
			w.steps.Add(1)
			return r
		}
		r, timedOut = nil, !ok && err == nil
	}
}

// review lets w leave if it can. Otherwise it returns a task, or how long to wait.
func (q *userQueue) review(w *worker, expired bool) (r Runnable, limit time.Duration) {
	p := q.pool
	p.mu.Lock()
	defer p.unlock()
	for p.phase() != accepting && p.holds.Get() > 0 {
		p.waitIn(&p.released) // The queued tasks are for ShutdownNow to return.
	}
	switch limit = p.currentIdleLimit(); {
	case p.surplus():
	case limit == noWait:
		if r = q.pollLast(); r != nil {
			return r, 0
		}
		if q.needsWorker() {
			q.lingering.Set(true)
			return nil, linger
		}
	case !expired || limit == forever:
		return nil, limit
	case p.size.Get() == 1:
		if q.needsWorker() {
			q.lingering.Set(true)
			return nil, linger
		}
		if !p.expires() { // The core has been raised meanwhile.
			return nil, 0
		}
	}
	w.leave()
	return nil, 0
}

// pollLast returns a task that is left after a shutdown, or nil. Locked; may unlock.
func (q *userQueue) pollLast() Runnable {
	if q.abandoned() {
		return nil
	}
	var r Runnable
	before, stopped, ok := q.loadOffers(), q.pool.phase() == stopping, false
	if q.pool.unlocked(func() { r, ok = q.queue.Poll() }); ok {
		return r
	}
	if stopped && !before.underWay() {
		q.overtaken.Set(false)
	}
	return nil
}

func (q *userQueue) stopWaiting(w *worker) {
	if w.state.CompareAndSwap(waiting, notWaiting) {
		return
	}
	p := q.pool
	p.mu.Lock()
	for w.state.Load() == beingWoken {
		p.waitIn(&q.woken)
	}
	p.mu.Unlock()
}

func (q *userQueue) wakeIdle(all bool) (later func()) {
	p := q.pool
	q.setGate(p.phase() == accepting && p.size.Get() >= max(p.core.Get(), 1) && p.founder.Get() == 0)
	if p.schedule.wakeKeeperIfEarlier(p); p.schedule.len() > 0 && !q.timing.Get() {
		q.timing.Set(true)
		prim.Go((*timekeeper)(q))
	}
	all = all || q.lingering.Get() && q.recheck.Get()
	if q.recheck.Set(false); !all {
		return nil
	}
	q.lingering.Set(false)
	var chosen []*worker
	for w := range p.workers.All() {
		if w.state.CompareAndSwap(waiting, beingWoken) {
			chosen = append(chosen, w)
		}
	}
	return func() { each(chosen, q.wake) }
}

func (q *userQueue) wake(w *worker) {
	p := q.pool
	defer func() {
		p.mu.Lock()
		w.state.Store(notWaiting)
		q.woken.GrantAll(&p.mu, struct{}{})
		p.mu.Unlock()
	}()
	w.thread.Get().InterruptTask()
}
