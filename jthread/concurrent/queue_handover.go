package concurrent

import (
	"time"

	"github.com/jthreads/jthreads/internal/store"
	"github.com/jthreads/jthreads/internal/thread"
	"github.com/jthreads/jthreads/internal/waitq"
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

// insert and remove do what waitq's Await does, and also wait for the gate.

func (q *BlockingQueue[T]) insert(v T, end queueEnd, terms thread.Terms) (ok bool, err error) {
	q.checkMade()
	if err := terms.Check(); err != nil {
		return false, err
	}
	due := q.dueTime(v)
	for q.gate.Lock(); q.gate.Pass(q.self.Get(), terms); q.adopt() {
		q.inserted.Release()
		if ok = q.takers.Len() > 0 && q.handOver(v, due) || q.push(v, end, due); ok || terms.Expired() {
			q.unlock()
			return ok, nil
		}
		if t := thread.Lookup(); t != nil {
			_, ok, err = q.wait(t, &q.putters, terms, handover[T]{item: v, end: end})
			return ok, err
		}
	}
	q.unlock()
	return false, terms.Check()
}

func (q *BlockingQueue[T]) remove(end queueEnd, terms thread.Terms) (v T, ok bool, err error) {
	q.checkMade()
	if err := terms.Check(); err != nil {
		return v, false, err
	}
	for q.gate.Lock(); q.gate.Pass(q.self.Get(), terms); q.adopt() {
		if v, ok = q.pop(end); ok || terms.Expired() {
			q.unlock()
		} else if t := thread.Lookup(); t == nil {
			continue
		} else if q.delays.Get() != nil {
			v, ok, err = q.awaitDue(t, terms.Start())
		} else {
			v, ok, err = q.wait(t, &q.takers, terms, handover[T]{})
		}
		if ok {
			q.inserted.Acquire()
		}
		return v, ok, err
	}
	q.unlock()
	return v, false, terms.Check()
}

// adopt makes the caller a thread, which is too slow to do while q is locked.
func (q *BlockingQueue[T]) adopt() {
	q.unlock()
	thread.Current()
	q.gate.Lock()
}

// wait waits in line, and leaves q unlocked.
func (q *BlockingQueue[T]) wait(t *thread.Thread, line *waitq.Queue[handover[T]], terms thread.Terms, request handover[T]) (v T, ok bool, err error) {
	reply, ok := line.Wait(t, &q.gate, thread.Reason{Blocker: q.self.Get()}, terms, request)
	if !ok {
		err = t.Check(terms)
	}
	return reply.item, ok, err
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
