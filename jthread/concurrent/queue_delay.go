package concurrent

import (
	"time"

	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/store"
	"github.com/jthreads/jthreads/internal/thread"
)

// delays is what a delay queue has that the others lack.
//
// The queue has no timer, which would tie it to one synctest bubble. Its first taker,
// the timekeeper, waits only until the earliest item is due. Whenever the first
// taker is not the timekeeper, because that has left or an earlier item has come, it
// is woken to look at the time, and goes back to the front.
type delays[T any] struct {
	due        prim.Var[func(T) time.Time]
	timeline   prim.Var[*store.Heap[time.Time, T]]
	timekeeper prim.Var[thread.Key] // 0 if nobody will wake for the earliest item
	looking    prim.Var[bool]       // a taker has been woken to look, and has yet to lock the queue
}

func newDelays[T any](due func(T) time.Time) *delays[T] {
	d := new(delays[T])
	d.due.Set(due)
	d.timeline.Set(store.NewTimeline[T]())
	return d
}

func (d *delays[T]) empty() bool         { return d.timeline.Get().Len() == 0 }
func (d *delays[T]) earliest() time.Time { return d.timeline.Get().FrontKey() }

func (d *delays[T]) push(due time.Time, v T) {
	if earliest := d.timeline.Get().Push(due, v); earliest {
		d.timekeeper.Set(0)
	}
}

func (d *delays[T]) pop() (v T, ok bool) {
	if d.empty() || time.Until(d.earliest()) > 0 {
		return v, false
	}
	return d.timeline.Get().Pop(), true
}

// wouldLeaveNow reports whether pop would return a new item with this due time.
func (d *delays[T]) wouldLeaveNow(due time.Time) bool {
	return (d.empty() || due.Before(d.earliest())) && time.Until(due) <= 0
}

// dueTime asks the user's code when v is due, if q is a delay queue. q is unlocked.
func (q *BlockingQueue[T]) dueTime(v T) time.Time {
	if d := q.delays.Get(); d != nil {
		return d.due.Get()(v)
	}
	return time.Time{}
}

// keepTime makes sure that one of the takers, of which there are some, will wake
// for the earliest item.
func (q *BlockingQueue[T]) keepTime() {
	if d := q.delays.Get(); !d.looking.Get() && !d.empty() && q.takers.Oldest().Key() != d.timekeeper.Get() {
		_, woken := q.takers.Grant(&q.gate.Mutex, handover[T]{look: true})
		d.looking.Set(woken)
	}
}

// awaitLooker lets a taker that was woken to look get back in line, for a caller
// that must not miss it.
func (q *BlockingQueue[T]) awaitLooker() {
	for d := q.delays.Get(); d != nil && d.looking.Get(); q.enter() {
		q.unlock()
		prim.Yield()
	}
}

// awaitDue is wait for a taker of a delay queue. Its terms have been started.
func (q *BlockingQueue[T]) awaitDue(t *thread.Thread, terms thread.Terms) (v T, ok bool, err error) {
	d := q.delays.Get()
	for first := q.takers.Len() == 0 && !d.looking.Get(); ; first = true {
		reply, granted := q.waitInLine(t, terms, first)
		if granted && !reply.look {
			return reply.item, true, nil
		}
		if !granted {
			err = t.Check(terms)
		}
		if q.gate.Lock(); granted {
			d.looking.Set(false)
		}
		if err == nil && !q.gate.Pass(q, terms) {
			q.unlock()
			return v, false, t.Check(terms)
		}
		if err == nil {
			v, ok = d.pop()
		}
		if ok || err != nil || terms.Expired() {
			q.unlock() // The next taker keeps the time.
			return v, ok, err
		}
	}
}

// waitInLine waits among the takers, and as the timekeeper if t is the first.
func (q *BlockingQueue[T]) waitInLine(t *thread.Thread, terms thread.Terms, first bool) (handover[T], bool) {
	d, why := q.delays.Get(), thread.Reason{Blocker: q}
	if d.timekeeper.Get() == t.Key() {
		d.timekeeper.Set(0)
	}
	if !first {
		q.keepTime() // The timekeeper may have left while the gate was closed for t.
		return q.takers.Wait(t, &q.gate, why, terms, handover[T]{})
	}
	if !d.empty() {
		d.timekeeper.Set(t.Key())
		terms = terms.OrAfter(time.Until(d.earliest()))
	}
	return q.takers.WaitAtFront(t, &q.gate, why, terms, handover[T]{})
}
