// Package waitq is how every synchroniser of package concurrent makes threads
// wait: in a queue, oldest first, until they are granted what they came for or
// give up.
//
// A synchroniser guards its state and its queues with one [Mutex]. A call that
// may wait has this shape:
//
//	if err := waitq.Check(limit); err != nil {
//		return false, err
//	}
//	s.mu.Lock()
//	ok := s.available()
//	if !ok {
//		_, ok = s.waiters.Wait(&s.mu, waitq.Terms{Blocker: s, Limit: limit}, request)
//	}
//	s.mu.Unlock()
//	if !ok {
//		return false, waitq.Cause(limit)
//	}
//
// One atomic step decides between a grant and an interrupt, cancellation or
// timeout, and both sides learn who won. So a granter can hand over a permit, an
// item or a task, and it is never lost. Nothing here is a race edge.
package waitq

import (
	"cmp"

	"github.com/jthreads/jthreads/internal/list"
	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/thread"
)

// A Queue holds waiting threads, each with a T: its request while it waits, and
// the granter's reply afterwards. The zero value is empty. Every method needs
// the same [Mutex] to be held.
type Queue[T any] struct {
	waiters, spares list.List[waiter[T]]
	len, spareCount prim.Var[int]
}

// maxSpares is how many unused waiters a queue keeps, to allocate none when
// threads come and go.
const maxSpares = 128

type waiter[T any] struct {
	node    list.Node[waiter[T]]
	thread  prim.Var[*thread.Thread]
	claimed prim.Var[bool] // by Transfer, so it can no longer give up
	leaves  prim.Var[bool] // see Terms.Leave
	value   prim.Var[T]
}

// Terms describe one wait.
type Terms struct {
	Blocker any          // what locksupport.Blocker and dumps show
	Lock    thread.Lock  // whose owner dumps follow, or nil
	Limit   thread.Limit // when to give up
	Kind    thread.Kind  // thread.Queued if zero
	Front   bool         // go ahead of the other waiters
	Leave   bool         // if granted, return with no reply and the mutex unlocked
}

// Wait queues the caller with its request, unlocks m, and blocks until it is
// granted or gives up. It returns with the caller out of q and, but for
// Terms.Leave, with m locked. If the limit is a timeout of zero, or the wait is
// interruptible and the flag is set, it gives up without unlocking m.
//
// The reply is the granter's. Without a grant it is zero, and the interrupt flag
// is untouched: see [Cause]. A waiter that gave up may have been holding back
// those behind it, so its caller should then grant whatever it can.
func (q *Queue[T]) Wait(m *Mutex, terms Terms, request T) (reply T, granted bool) {
	if terms.Limit.Expired() {
		return reply, false
	}
	t := thread.Current()
	if !t.Prepare(cmp.Or(terms.Kind, thread.Queued).Within(terms.Limit), terms.Blocker, terms.Lock) {
		return reply, false
	}
	w := q.newWaiter(t, request)
	w.leaves.Set(terms.Leave)
	q.push(w, terms.Front)
	m.Unlock()

	if terms.Limit.None() { // Await, less a frame to return through.
		t.AwaitWake()
		granted = t.Signalled()
	} else {
		granted = t.Await(terms.Limit)
	}
	t.Resume()
	if granted && terms.Leave {
		return reply, true
	}

	m.Lock()
	if granted {
		reply = w.value.Get()
	} else if w.node.Listed() { // unless a granter has found that it gave up
		q.remove(w)
	}
	q.recycle(w)
	return reply, granted
}

// Len returns the number of waiters. One that has just given up counts until it
// has locked the mutex again.
func (q *Queue[T]) Len() int { return q.len.Get() }

// Front returns the request of the oldest waiter. q must not be empty.
func (q *Queue[T]) Front() T { return q.waiters.Front().Owner().value.Get() }

// GrantFront removes the oldest waiter, and reports whether it accepted reply.
// One that has just given up does not. q must not be empty.
func (q *Queue[T]) GrantFront(m *Mutex, reply T) bool {
	w := q.claimFront()
	if w == nil {
		return false
	}
	m.owe(w.thread.Get())
	if w.leaves.Get() {
		q.recycle(w)
	} else {
		w.value.Set(reply)
	}
	return true
}

// Grant gives reply to the oldest waiter that accepts it, and returns that
// waiter's request. It reports false if there is none.
func (q *Queue[T]) Grant(m *Mutex, reply T) (request T, ok bool) {
	for q.Len() > 0 {
		if front := q.Front(); q.GrantFront(m, reply) {
			return front, true
		}
	}
	return request, false
}

// GrantAll gives reply to every waiter.
func (q *Queue[T]) GrantAll(m *Mutex, reply T) {
	for q.Len() > 0 {
		q.GrantFront(m, reply)
	}
}

// Transfer moves the oldest waiter that has not given up to the back of to, and
// reports whether there was one. It sleeps on, and can no longer give up, until
// to grants it. Its kind must be thread.OnCondition, and one mutex must guard
// both queues.
func (q *Queue[T]) Transfer(to *Queue[T]) bool {
	for q.Len() > 0 {
		if w := q.claimFront(); w != nil {
			w.claimed.Set(true)
			to.push(w, false)
			return true
		}
	}
	return false
}

// claimFront removes the oldest waiter, and returns it unless it has given up.
func (q *Queue[T]) claimFront() *waiter[T] {
	w := q.waiters.Front().Owner()
	q.remove(w)
	if w.claimed.Get() || w.thread.Get().Claim() {
		return w
	}
	return nil
}

func (q *Queue[T]) push(w *waiter[T], front bool) {
	if front {
		q.waiters.PushFront(&w.node)
	} else {
		q.waiters.Push(&w.node)
	}
	q.len.Set(q.len.Get() + 1)
}

func (q *Queue[T]) remove(w *waiter[T]) {
	q.waiters.Remove(&w.node)
	q.len.Set(q.len.Get() - 1)
}

func (q *Queue[T]) newWaiter(t *thread.Thread, request T) *waiter[T] {
	w := q.spares.Pop()
	if w == nil {
		w = new(waiter[T])
		w.node.Init(w)
	} else {
		q.spareCount.Set(q.spareCount.Get() - 1)
	}
	w.thread.Set(t)
	w.value.Set(request)
	return w
}

func (q *Queue[T]) recycle(w *waiter[T]) {
	if n := q.spareCount.Get(); n < maxSpares {
		var zero T
		w.thread.Set(nil)
		w.claimed.Set(false)
		w.value.Set(zero)
		q.spares.Push(&w.node)
		q.spareCount.Set(n + 1)
	}
}
