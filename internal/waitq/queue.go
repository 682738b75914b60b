// Package waitq is how every synchroniser makes threads wait: in a queue, oldest
// first, until they are granted what they came for or give up.
//
// A synchroniser guards its state and its queues with one [Mutex], or with a
// [Word] if it has a fast path, or a [Gate] if it calls the user's code. A call that
// may wait is one [Queue.Await], and the call that lets it through grants it under
// the same guard.
//
// One atomic step decides between a grant and an interrupt, cancellation or
// timeout, and both sides learn who won. So a granter can hand over a permit, an
// item or a task, and it is never lost. Nothing here is a race edge, and in a
// steady state nothing allocates.
package waitq

import (
	"iter"
	"sync"

	"github.com/jthreads/jthreads/internal/list"
	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/thread"
)

// A Queue holds waiting threads, each with a T: its request while it waits, and
// the granter's reply afterwards. The zero value is empty. Every method but Await
// needs the guard to be locked.
type Queue[T any] struct {
	threads list.List[thread.Thread]
	len     prim.Var[int]
}

// A Guard is a synchroniser's [Mutex], or something that locks it and blocks on
// nothing else. If a waiter can hold back those behind it, Unlock must grant
// whatever it can, since that waiter may just have given up.
type Guard = sync.Locker

// Await is a whole call that may wait. It fails if the terms do on entry. Otherwise
// it calls try under the guard, and if that reports false it waits as [Queue.Wait]
// does. It returns the result of try or the granter's reply; or false, with the
// error of [thread.Terms.Check], which is nil for a timeout.
//
// The guard is unlocked on entry and on return. try may be called twice.
func (q *Queue[T]) Await(guard Guard, why thread.Reason, terms thread.Terms, request T, try func() (T, bool)) (reply T, ok bool, err error) {
	if err := terms.Check(); err != nil {
		return reply, false, err
	}
	var t *thread.Thread
	for t == nil {
		guard.Lock()
		if reply, ok = try(); ok || terms.Expired() {
			guard.Unlock()
			return reply, ok, nil
		}
		if t = thread.Lookup(); t == nil { // Adoption is too slow to do under the guard.
			guard.Unlock()
			thread.Current()
		}
	}
	if reply, ok = q.Wait(t, guard, why, terms, request); !ok {
		err = t.Check(terms)
	}
	return reply, ok, err
}

// Wait queues t, the caller, with its request, and blocks until it is granted or
// its terms end the wait. The guard is locked on entry, and unlocked on return.
//
// Without a grant the reply is zero, t has left q, and its flag is untouched.
func (q *Queue[T]) Wait(t *thread.Thread, guard Guard, why thread.Reason, terms thread.Terms, request T) (reply T, granted bool) {
	return q.wait(t, guard, &why, terms, request, nil)
}

// WaitAtFront is [Queue.Wait], ahead of the other waiters.
func (q *Queue[T]) WaitAtFront(t *thread.Thread, guard Guard, why thread.Reason, terms thread.Terms, request T) (reply T, granted bool) {
	return q.wait(t, guard, &why, terms, request, q.threads.Front())
}

func (q *Queue[T]) wait(t *thread.Thread, guard Guard, why *thread.Reason, terms thread.Terms, request T, before *list.Node[thread.Thread]) (reply T, granted bool) {
	if terms.Expired() {
		guard.Unlock()
		return reply, false
	}
	thread.Pack(t, request)
	q.insert(t, before)
	if t.Block(*why, terms, guard) {
		return thread.Repack(t, reply), true
	}
	guard.Lock()
	if t.WaitNode().Listed() { // unless a granter has found that it gave up
		q.remove(t)
	}
	guard.Unlock()
	thread.Repack(t, reply)
	return reply, false
}

// Len returns the number of waiters. One that has just given up counts until it
// has locked the guard again.
func (q *Queue[T]) Len() int { return q.len.Get() }

// Threads yields the waiters, oldest first. q must not change meanwhile.
func (q *Queue[T]) Threads() iter.Seq[*thread.Thread] { return q.threads.All() }

// Charge is [thread.ChargeQueue] for every waiter.
func (q *Queue[T]) Charge() { thread.ChargeQueue(&q.threads, q.threads.Front(), nil) }

// Oldest returns the oldest waiter, or nil.
func (q *Queue[T]) Oldest() *thread.Thread {
	if q.Len() == 0 {
		return nil
	}
	return q.front()
}

// Front returns the request of the oldest waiter. q must not be empty.
func (q *Queue[T]) Front() T { return thread.Parcel[T](q.front()) }

// GrantFront removes the oldest waiter, and reports whether it accepted reply.
// One that has just given up does not. q must not be empty, and m is the mutex
// under its guard.
func (q *Queue[T]) GrantFront(m *Mutex, reply T) bool {
	_, ok := q.grantFront(m, reply)
	return ok
}

// Grant gives reply to the oldest waiter that accepts it, and returns that
// waiter's request. It reports false if there is none.
func (q *Queue[T]) Grant(m *Mutex, reply T) (request T, ok bool) {
	for !ok && q.Len() > 0 {
		request, ok = q.grantFront(m, reply)
	}
	return request, ok
}

// GrantAll gives reply to every waiter.
func (q *Queue[T]) GrantAll(m *Mutex, reply T) {
	for q.Len() > 0 {
		q.grantFront(m, reply)
	}
}

func (q *Queue[T]) grantFront(m *Mutex, reply T) (request T, ok bool) {
	t := q.front()
	q.remove(t)
	if !t.Claim() && !t.Requeued() {
		return request, false
	}
	m.owe(t)
	return thread.Repack(t, reply), true
}

// Transfer moves the oldest waiter that has not given up to the back of to, and
// reports whether there was one. It sleeps on, and can no longer give up, until
// to grants it. Its kind must be thread.OnCondition, and both queues must have one
// guard.
func (q *Queue[T]) Transfer(to *Queue[T]) bool {
	for q.Len() > 0 {
		t := q.front()
		if q.remove(t); t.Requeue() {
			to.insert(t, nil)
			return true
		}
	}
	return false
}

func (q *Queue[T]) front() *thread.Thread { return q.threads.Front().Owner() }

func (q *Queue[T]) insert(t *thread.Thread, before *list.Node[thread.Thread]) {
	q.threads.InsertBefore(t.WaitNode(), before)
	q.len.Set(q.len.Get() + 1)
}

func (q *Queue[T]) remove(t *thread.Thread) {
	q.threads.Remove(t.WaitNode())
	q.len.Set(q.len.Get() - 1)
}
