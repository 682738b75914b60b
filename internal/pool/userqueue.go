package pool

import (
	"slices"
	"time"

	"github.com/jthreads/jthreads/internal/list"
	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/waitq"
)

// A Queue is the user's own place for waiting tasks.
type Queue interface {
	Offer(Runnable) bool
	Poll() (Runnable, bool)
	PollTimeout(time.Duration) (Runnable, bool, error)
	Take() (Runnable, error)
	Len() int
}

// A userQueue is the source of a pool that was given a [Queue]. That is the user's
// code, so it is never called under the mutex, and what it says can be stale. Nor can
// a task be taken back out of it. So the last worker leaves, and the pool terminates,
// only if the queue was empty during a time without an Offer.
type userQueue struct {
	pool  *Pool
	queue Queue

	due       list.List[Task]       // periodic tasks that have been admitted, and have yet to begin
	timing    prim.Var[bool]        // the timekeeper is running
	empty     prim.Var[bool]        // it was found to be so after the shutdown, and after any Offer
	overtaken prim.Var[bool]        // by ShutdownNow: an Offer may have left a task behind its drain
	lingering prim.Var[bool]        // a worker wants to leave, and could not
	recheck   prim.Var[bool]        // that may have changed
	gateOpen  prim.Var[bool]        // as in offers
	woken     waitq.Queue[struct{}] // workers that wait for their interrupt to land

	_      [64]byte    // Every task changes offers, and reads the first fields.
	offers prim.Uint64 // an offerWord
}

// An offerWord counts the calls of Offer that have begun, and those still under way.
// While its gate is open, a task needs nothing but an Offer.
type offerWord uint64

const (
	gate         offerWord = 1
	oneUnderWay  offerWord = 2
	oneBegun     offerWord = 1 << 32
	underWayBits           = oneBegun - oneUnderWay
)

func (w offerWord) open() bool     { return w&gate != 0 }
func (w offerWord) underWay() bool { return w&underWayBits != 0 }

func (q *userQueue) addOffers(delta offerWord) offerWord {
	return offerWord(q.offers.Add(uint64(delta)))
}

func (q *userQueue) loadOffers() offerWord { return offerWord(q.offers.Load()) }

func (q *userQueue) offerQuickly(t *Task) (tried, ok bool) {
	if q.pool.phase() != accepting { // so that refused tasks cannot hold off termination
		return false, false
	}
	defer func() {
		if !q.addOffers(^oneUnderWay + 1).open() {
			q.pool.mu.Lock()
			q.recheck.Set(true)
			q.pool.unlock()
		}
	}()
	tried = q.addOffers(oneBegun + oneUnderWay).open()
	return tried, tried && q.queue.Offer(t.runnable())
}

// offering calls f, which may call Offer, without the mutex. Locked.
func (q *userQueue) offering(f func()) {
	q.empty.Set(false)
	q.addOffers(oneBegun + oneUnderWay)
	defer func() {
		q.addOffers(^oneUnderWay + 1)
		q.recheck.Set(true)
	}()
	q.pool.unlocked(f)
}

func (q *userQueue) offer(t *Task) (ok bool) {
	q.offering(func() { ok = q.queue.Offer(t.runnable()) })
	return ok
}

func (q *userQueue) replaceOldest(t *Task, oldest *Runnable) (ok bool) {
	q.offering(func() {
		if r, polled := q.queue.Poll(); polled {
			*oldest = r
			ok = q.queue.Offer(t.runnable())
		}
	})
	return ok
}

func (q *userQueue) full() bool                   { return false }
func (q *userQueue) bypassed(belowCore bool) bool { return belowCore }
func (q *userQueue) assign(w *worker, t *Task)    { w.give(t) }
func (q *userQueue) finish(*worker)               { q.recheck.Set(true) }
func (q *userQueue) periodic() []*Task            { return slices.Collect(q.due.All()) }

func (q *userQueue) remove(t *Task) bool {
	q.due.Remove(&t.node)
	return false // It keeps its place.
}

func (q *userQueue) len() (n int) {
	q.pool.unlocked(func() { n = q.queue.Len() })
	return n
}

func (q *userQueue) drain(to *[]Runnable) {
	if q.setGate(false); q.loadOffers().underWay() {
		q.overtaken.Set(true)
	}
	var scheduled []Runnable
	for s := &q.pool.schedule; s.len() > 0; {
		t := s.first()
		s.remove(t)
		scheduled = append(scheduled, t.runnable())
	}
	defer func() { *to = append(*to, scheduled...) }()
	q.pool.unlocked(func() {
		for r, ok := q.queue.Poll(); ok; r, ok = q.queue.Poll() {
			if r != nil { // A worker skips that too.
				*to = append(*to, r)
			}
		}
	})
}

func (q *userQueue) setGate(open bool) {
	if q.gateOpen.Get() == open {
		return
	}
	if q.gateOpen.Set(open); open {
		q.offers.Or(uint64(gate))
	} else {
		q.offers.And(^uint64(gate))
	}
}

func (q *userQueue) closing() bool { return !q.timing.Get() || q.pool.phase() == stopping }
func (q *userQueue) drained() bool { return q.empty.Get() && !q.timing.Get() }

// abandoned reports whether what is in the queue is no longer the pool's concern.
func (q *userQueue) abandoned() bool { return q.pool.phase() == stopping && !q.overtaken.Get() }

// needsWorker closes the gate if it reports false, so the answer holds until the mutex
// is unlocked.
func (q *userQueue) needsWorker() bool {
	for !q.abandoned() {
		before, phase := q.loadOffers(), q.pool.phase()
		if before.underWay() || q.len() > 0 {
			q.empty.Set(false)
			return true
		}
		// The user may have added a task since that answer, and then shut the pool down.
		if q.pool.phase() == phase && q.offers.CompareAndSwap(uint64(before), uint64(before&^gate)) {
			q.gateOpen.Set(false)
			break
		}
	}
	q.empty.Set(q.pool.phase() != accepting)
	return false
}
