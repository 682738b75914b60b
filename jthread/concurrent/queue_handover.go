package concurrent

import (
	"time"

	"github.com/jthreads/jthreads/internal/store"
	"github.com/jthreads/jthreads/internal/thread"
)

// This file moves items between threads and a queue's store, for every kind of
// queue. A method that does not lock the queue needs it locked, with its gate open.

// A queueEnd is where an item enters or leaves. Only a deque has a choice.
type queueEnd bool

const front, back queueEnd = true, false

// A handover is what a waiter has in its hands.
type handover[T any] struct {
	item T
	end  queueEnd // where a putter's item belongs
	look bool     // a taker of a delay queue has no item yet, and must look at the time
}

// atOnce is the terms of a call that neither waits nor heeds the flag.
var atOnce = thread.After(0).Uninterruptible()

// insert and remove do what waitq's Await does, and also wait for the gate. Each
// begins with the usual case, a ring that nobody waits for.

func (q *BlockingQueue[T]) insert(v T, end queueEnd, terms thread.Terms) (ok bool, err error) {
	q.checkMade()
	t, err := terms.Begin()
	if err != nil {
		return false, err
	}
	var due time.Time
	if d := q.delays.Get(); d != nil {
		due = d.due.Get()(v)
	}
	if q.gate.Lock(); q.gate.Idle() && q.takers.Len() == 0 && q.ring.Len() < q.capacity.Get() && end == back {
		q.inserted.Release()
		q.ring.PushBack(v)
		q.gate.UnlockIdle()
		return true, nil
	}
	for ; !q.gate.Closed() || q.gate.Pass(q.self.Get(), terms); t = q.adopt() {
		q.inserted.Release()
		if ok = q.takers.Len() > 0 && q.handOver(v, due) || q.push(v, end, due); ok || terms.Expired() {
			q.unlock()
			return ok, nil
		}
		if t != nil {
			if _, ok = q.putters.Wait(t, &q.gate, thread.Reason{Blocker: q.self.Get()}, terms, handover[T]{item: v, end: end}); !ok {
				err = t.Check(terms)
			}
			return ok, err
		}
	}
	q.unlock()
	return false, terms.Check()
}

func (q *BlockingQueue[T]) remove(end queueEnd, terms thread.Terms) (v T, ok bool, err error) {
	q.checkMade()
	t, err := terms.Begin()
	if err != nil {
		return v, false, err
	}
	if q.gate.Lock(); q.gate.Idle() && q.putters.Len() == 0 && q.ring.Len() > 0 && end == front {
		v = q.ring.PopFront()
		q.gate.UnlockIdle()
		q.inserted.Acquire()
		return v, true, nil
	}
	for ; !q.gate.Closed() || q.gate.Pass(q.self.Get(), terms); t = q.adopt() {
		switch v, ok = q.pop(end); {
		case ok || terms.Expired():
			q.unlock()
		case t == nil:
			continue
		case q.delays.Get() != nil:
			v, ok, err = q.awaitDue(t, terms.Start())
		default:
			var reply handover[T]
			reply, ok = q.takers.Wait(t, &q.gate, thread.Reason{Blocker: q.self.Get()}, terms, reply)
			if v = reply.item; !ok {
				err = t.Check(terms)
			}
		}
		if ok {
			q.inserted.Acquire()
		}
		return v, ok, err
	}
	q.unlock()
	return v, false, terms.Check()
}

// adopt returns the caller's thread. Making one is too slow to do while q is locked.
func (q *BlockingQueue[T]) adopt() *thread.Thread {
	q.unlock()
	defer q.gate.Lock()
	return thread.Current()
}

// handOver gives v to the first taker, if there is one that may have it.
func (q *BlockingQueue[T]) handOver(v T, due time.Time) bool {
	if d := q.delays.Get(); d != nil && !d.wouldLeaveNow(due) {
		return false
	}
	_, ok := q.takers.Grant(&q.gate.Mutex, handover[T]{item: v})
	return ok
}

// push stores v, if there is room.
func (q *BlockingQueue[T]) push(v T, end queueEnd, due time.Time) bool {
	switch heap, d := q.priority.Get(), q.delays.Get(); {
	case heap != nil:
		q.calling(func() { heap.Push(struct{}{}, v) })
	case d != nil:
		d.push(due, v)
	case q.ring.Len() == q.capacity.Get():
		return false
	case end == front:
		q.ring.PushFront(v)
	default:
		q.ring.PushBack(v)
	}
	return true
}

// pop removes an item, if one may leave.
func (q *BlockingQueue[T]) pop(end queueEnd) (v T, ok bool) {
	switch heap, d := q.priority.Get(), q.delays.Get(); {
	case heap != nil && heap.Len() > 0:
		q.calling(func() { v = heap.Pop() })
	case d != nil:
		return d.pop()
	case q.ring.Len() == 0: // Only a synchronous queue can have putters now.
		put, ok := q.putters.Grant(&q.gate.Mutex, handover[T]{})
		return put.item, ok
	case end == front:
		v = q.ring.PopFront()
	default:
		v = q.ring.PopBack()
	}
	return v, true
}

// admit stores the items of the putters that there is room for.
func (q *BlockingQueue[T]) admit() {
	for q.ring.Len() < q.capacity.Get() {
		put, ok := q.putters.Grant(&q.gate.Mutex, handover[T]{})
		if !ok {
			return
		}
		q.push(put.item, put.end, time.Time{})
	}
}

func (q *BlockingQueue[T]) items() store.Store[T] {
	switch heap, d := q.priority.Get(), q.delays.Get(); {
	case heap != nil:
		return heap
	case d != nil:
		return d.timeline.Get()
	}
	return &q.ring
}

// peek locks q, and returns the result of item unless q is empty.
func (q *BlockingQueue[T]) peek(item func() T) (v T, ok bool) {
	q.enter()
	defer q.unlock()
	if q.items().Len() == 0 {
		return v, false
	}
	q.inserted.Acquire()
	return item(), true
}

// visit locks q, and runs f as calling does unless q is empty.
func (q *BlockingQueue[T]) visit(f func()) {
	if q.enter(); q.items().Len() > 0 {
		q.calling(f)
	}
	q.unlock()
}

// calling runs f, which shows the items to the user's code, with the gate closed.
// If f does not return, q is left unlocked.
func (q *BlockingQueue[T]) calling(f func()) {
	q.gate.Close()
	q.inserted.Acquire()
	q.called.Acquire()
	returned := false
	defer func() {
		q.called.Release()
		if q.gate.Open(); !returned {
			q.unlock()
		}
	}()
	f()
	returned = true
}

// enter locks q once its gate is open, through any interrupt.
func (q *BlockingQueue[T]) enter() {
	q.gate.Lock()
	q.gate.Pass(q.self.Get(), atOnce)
}

// unlock lets through whoever can now go on, and unlocks q. Its gate may be closed.
func (q *BlockingQueue[T]) unlock() {
	switch {
	case q.gate.Closed():
	case q.putters.Len() > 0:
		q.admit()
	case q.takers.Len() > 0 && q.delays.Get() != nil:
		q.keepTime()
	}
	q.gate.Unlock()
}

func (q *BlockingQueue[T]) checkMade() {
	if q.self.Get() == nil {
		panicQueueNotMade()
	}
}

//go:noinline
func panicQueueNotMade() {
	panic(thread.Misuse(thread.ErrIllegalArgument, "the queue was not made by NewBlockingQueue or another constructor"))
}
