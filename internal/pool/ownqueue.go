package pool

import (
	"math"

	"github.com/jthreads/jthreads/internal/list"
	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/thread"
)

// An ownQueue is the source of a pool that was given no queue. Tasks leave it by due
// time and then by submission, straight into the hands of an idle worker if there is
// one. While tasks are scheduled, one idle worker keeps the time.
type ownQueue struct {
	tasks   list.List[Task] // the immediate ones, which arrive in order
	queued  prim.Var[int]   // their number
	busy    prim.Var[int]   // workers that have a task
	idleLen prim.Var[int]
	idle    list.List[worker] // the latest first, since its caches are warm

	// unfinished counts the immediate tasks, waiting or running, if there is a bound.
	// It rises under the mutex, but a worker lowers it without.
	unfinished prim.Uint64

	pool    *Pool
	backlog int // math.MaxInt for no bound
}

func (q *ownQueue) bounded() bool { return q.backlog != math.MaxInt }

// spare returns the number of workers that are idle, or on their way to the queue.
func (q *ownQueue) spare() int { return q.pool.size.Get() - q.busy.Get() }

// offerQuickly hands t to an idle worker. There is one only if no task is queued, and
// with nothing scheduled either, nothing else can follow from that.
func (q *ownQueue) offerQuickly(t *Task) (tried, ok bool) {
	p := q.pool
	p.mu.Lock()
	var w *worker
	if p.schedule.len() == 0 && p.phase() == accepting && !p.below(p.core.Get()) && !p.surplus() && !q.full() {
		w = q.claimIdle()
	}
	if w == nil {
		p.mu.Unlock()
		return false, false
	}
	q.assign(w, t)
	p.mu.Unlock()
	w.self.Get().Wake()
	return true, true
}

// claimIdle returns the latest idle worker, which is then owed a Wake, or nil. Those that
// have just timed out will look at the queue themselves.
func (q *ownQueue) claimIdle() *worker {
	for w := q.idle.Pop(); w != nil; w = q.idle.Pop() {
		if add(&q.idleLen, -1); w.self.Get().Claim() {
			return w
		}
	}
	return nil
}

// wakeOne gives t to an idle worker, or has one look at the pool if t is nil. It reports
// whether there was one.
func (q *ownQueue) wakeOne(t *Task) bool {
	w := q.claimIdle()
	if w == nil {
		return false
	}
	if t != nil {
		q.pop(t)
		q.give(w, t)
	}
	w.self.Get().Wake()
	return true
}

func (q *ownQueue) full() bool {
	return q.bounded() && q.unfinished.Load() >= uint64(q.pool.max.Get())+uint64(q.backlog)
}

func (q *ownQueue) offer(t *Task) bool {
	if q.queued.Get()-q.spare() >= q.backlog && q.pool.below(q.pool.max.Get()) {
		return false
	}
	q.push(t)
	return true
}

func (q *ownQueue) push(t *Task) {
	if t.withdrawn.Get() {
		return
	}
	q.count(1)
	q.pool.schedule.stamp(t, 0)
	q.tasks.Push(&t.node)
	add(&q.queued, 1)
}

func (q *ownQueue) count(delta int64) {
	if q.bounded() {
		q.unfinished.Add(uint64(delta))
	}
}

func (q *ownQueue) bypassed(bool) bool { return q.tasks.Empty() }

func (q *ownQueue) assign(w *worker, t *Task) {
	q.count(1)
	q.give(w, t)
}

func (q *ownQueue) give(w *worker, t *Task) {
	if q.bounded() && t.timing.Get() == immediate {
		w.slot.Set(&q.unfinished)
	}
	w.give(t)
	w.busy.Set(true)
	add(&q.busy, 1)
}

func (q *ownQueue) finish(w *worker) {
	if w.busy.Get() {
		w.busy.Set(false)
		add(&q.busy, -1)
	}
}

func (q *ownQueue) replaceOldest(t *Task, oldest *Runnable) bool {
	if q.tasks.Empty() {
		return false
	}
	front := q.tasks.Front().Owner()
	q.remove(front)
	*oldest = front.runnable()
	q.push(t)
	return true
}

func (q *ownQueue) remove(t *Task) bool {
	if !t.node.Listed() {
		return false
	}
	q.pop(t)
	q.count(-1)
	return true
}

// pop takes t, which is waiting, from the list or the schedule.
func (q *ownQueue) pop(t *Task) {
	if !q.pool.schedule.remove(t) {
		q.tasks.Remove(&t.node)
		add(&q.queued, -1)
	}
}

func (q *ownQueue) periodic() []*Task { return nil } // They stay in the schedule until they run.

func (q *ownQueue) drain(to *[]Runnable) {
	for t := q.first(); t != nil; t = q.first() {
		q.pool.remove(t)
		*to = append(*to, t.runnable())
	}
}

func (q *ownQueue) len() int          { return q.queued.Get() }
func (q *ownQueue) drained() bool     { return q.tasks.Empty() && q.pool.schedule.len() == 0 }
func (q *ownQueue) needsWorker() bool { return !q.drained() }
func (q *ownQueue) closing() bool     { return q.drained() && q.pool.holds.Get() == 0 }

// first returns the task that is to run next, due or not, or nil.
func (q *ownQueue) first() *Task {
	scheduled := q.pool.schedule.first()
	if front := q.tasks.Front(); front != nil && (scheduled == nil || front.Owner().before(scheduled)) {
		return front.Owner()
	}
	return scheduled
}

// firstDue returns the task that is to run now, or nil.
func (q *ownQueue) firstDue() *Task {
	if t := q.first(); t != nil && (t.timing.Get() == immediate || t.remaining() == 0) {
		return t
	}
	return nil
}

func (q *ownQueue) take(w *worker) Runnable {
	p, s := q.pool, &q.pool.schedule
	for timedOut := false; ; {
		p.mu.Lock()
		if q.finish(w); w.idleNode.Listed() {
			q.idle.Remove(&w.idleNode)
			add(&q.idleLen, -1)
		}
		if !q.drained() && !p.surplus() {
			if t := q.firstDue(); t != nil {
				q.pop(t)
				q.give(w, t)
				p.unlock()
				return w.given()
			}
		}
		limit := p.currentIdleLimit()
		keepsTime := s.len() > 0 && s.keeper.Len() == 0
		if limit == noWait || timedOut && limit != forever && !keepsTime {
			w.leave()
			p.unlock()
			return nil
		}

		// An interrupt is for a task, and there is none.
		terms := thread.Terms{}.Uninterruptible()
		if timedOut = false; keepsTime {
			s.awaitFirst(w.self.Get(), p, w)
		} else {
			if limit != forever {
				terms = terms.OrAfter(limit)
			}
			q.idle.PushFront(&w.idleNode)
			add(&q.idleLen, 1)
			if timedOut = !w.self.Get().Block(p.reason(), terms, &p.mu); timedOut {
				continue
			}
		}
		if r := w.given(); r != nil {
			return r
		}
	}
}

func (q *ownQueue) wakeIdle(all bool) (later func()) {
	p, s := q.pool, &q.pool.schedule
	for !p.surplus() && q.idleLen.Get()+s.keeper.Len() > 0 {
		t := q.firstDue()
		if t == nil {
			break
		}
		if q.wakeOne(t) {
			continue
		}
		if w, ok := s.keeper.Grant(&p.mu, nil); ok {
			q.pop(t)
			q.give(w, t)
		}
	}
	if all {
		for q.wakeOne(nil) {
		}
		s.keeper.GrantAll(&p.mu, nil)
	}
	if s.used.Get() {
		return q.findKeeper()
	}
	return nil
}

// findKeeper sees to it that a worker keeps the time, if one is free or the pool grows
// rather than let a task wait.
func (q *ownQueue) findKeeper() (later func()) {
	p, s := q.pool, &q.pool.schedule
	s.wakeKeeperIfEarlier(p)
	if s.len() > 0 && s.keeper.Len() == 0 && q.idleLen.Get() == q.spare() {
		q.wakeOne(nil) // No other is on its way.
	}
	wanted := q.queued.Get() + min(s.len(), 1)
	if q.backlog > 0 || wanted <= q.spare()+p.reserved.Get() || p.below(p.core.Get()) || !p.below(p.max.Get()) {
		return nil
	}
	w := p.reserve()
	return func() { aside(func() { p.startWorker(func() *worker { return p.fill(w) }) }) }
}
