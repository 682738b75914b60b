package concurrent

import (
	"context"
	"math"
	"time"

	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/race"
	"github.com/jthreads/jthreads/internal/thread"
	"github.com/jthreads/jthreads/internal/waitq"
)

// Unbounded is the capacity of a [BlockingQueue] that is never full.
//
// Java: the capacity of new LinkedBlockingQueue().
const Unbounded = math.MaxInt

// A BlockingQueue is a first-in, first-out queue whose producers wait for room
// and whose consumers wait for items, each in order of arrival. An item's
// insertion happens before its removal. Any value is an item, nil included.
//
// Its memory follows its length, not its capacity. Get one from
// [NewBlockingQueue].
//
// Java: LinkedBlockingQueue and ArrayBlockingQueue.
type BlockingQueue[T any] struct {
	inserted race.Edge
	mu       waitq.Mutex
	items    itemRing[T]
	capacity prim.Var[int]

	// An item or a free place goes straight to a waiter, so takers wait only
	// while items is empty, and putters, each with its item, while it is full.
	takers, putters waitq.Queue[T]
}

// NewBlockingQueue returns an empty queue for at most capacity items, which may
// be [Unbounded]. It panics if capacity is less than 1.
//
// Java: new LinkedBlockingQueue(int).
func NewBlockingQueue[T any](capacity int) *BlockingQueue[T] {
	if capacity < 1 {
		panic(thread.Misuse(thread.ErrIllegalArgument, "NewBlockingQueue: capacity %d is less than 1", capacity))
	}
	q := new(BlockingQueue[T])
	q.capacity.Set(capacity)
	return q
}

// Put adds v, waiting for room. If an interrupt ends it, v has not been added.
//
// Java: BlockingQueue.put.
func (q *BlockingQueue[T]) Put(v T) error {
	_, err := q.insert(v, thread.Terms{})
	return err
}

// PutContext is [BlockingQueue.Put], but also ends with ctx and returns its error.
//
// Java: BlockingQueue.put, with a second way to cancel it.
func (q *BlockingQueue[T]) PutContext(ctx context.Context, v T) error {
	_, err := q.insert(v, thread.Until(ctx, "PutContext"))
	return err
}

// Offer adds v if there is room, and reports whether it did. It ignores the
// interrupt flag.
//
// Java: BlockingQueue.offer(E).
func (q *BlockingQueue[T]) Offer(v T) bool {
	ok, _ := q.insert(v, atOnce)
	return ok
}

// OfferTimeout is [BlockingQueue.Put] for at most d, and reports whether it added v.
//
// Java: BlockingQueue.offer(E, long, TimeUnit).
func (q *BlockingQueue[T]) OfferTimeout(v T, d time.Duration) (bool, error) {
	return q.insert(v, thread.After(d))
}

// Take removes the oldest item, waiting for one. If an interrupt ends it, it has
// removed nothing.
//
// Java: BlockingQueue.take.
func (q *BlockingQueue[T]) Take() (T, error) {
	v, _, err := q.remove(thread.Terms{})
	return v, err
}

// TakeContext is [BlockingQueue.Take], but also ends with ctx and returns its error.
//
// Java: BlockingQueue.take, with a second way to cancel it.
func (q *BlockingQueue[T]) TakeContext(ctx context.Context) (T, error) {
	v, _, err := q.remove(thread.Until(ctx, "TakeContext"))
	return v, err
}

// Poll removes the oldest item, and reports false if there is none. It ignores
// the interrupt flag.
//
// Java: BlockingQueue.poll().
func (q *BlockingQueue[T]) Poll() (T, bool) {
	v, ok, _ := q.remove(atOnce)
	return v, ok
}

// PollTimeout is [BlockingQueue.Take] for at most d, and reports whether it
// removed an item.
//
// Java: BlockingQueue.poll(long, TimeUnit).
func (q *BlockingQueue[T]) PollTimeout(d time.Duration) (T, bool, error) {
	return q.remove(thread.After(d))
}

// Peek returns the oldest item and leaves it in q. It reports false if there is none.
//
// Java: BlockingQueue.peek.
func (q *BlockingQueue[T]) Peek() (v T, ok bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.items.len() == 0 {
		return v, false
	}
	q.inserted.Acquire()
	return q.items.front(), true
}

// Len returns the number of items in q.
//
// Java: BlockingQueue.size.
func (q *BlockingQueue[T]) Len() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.items.len()
}

// atOnce is the terms of a call that neither waits nor heeds the flag.
var atOnce = thread.After(0).Uninterruptible()

func (q *BlockingQueue[T]) insert(v T, terms thread.Terms) (bool, error) {
	q.checkMade()
	_, ok, err := q.putters.Await(&q.mu, thread.Reason{Blocker: q}, terms, v, func() (T, bool) {
		q.inserted.Release()
		if _, ok := q.takers.Grant(&q.mu, v); ok {
			return v, true
		}
		room := q.items.len() < q.capacity.Get()
		if room {
			q.items.push(v)
		}
		return v, room
	})
	return ok, err
}

func (q *BlockingQueue[T]) remove(terms thread.Terms) (T, bool, error) {
	q.checkMade()
	var none T
	v, ok, err := q.takers.Await(&q.mu, thread.Reason{Blocker: q}, terms, none, func() (T, bool) {
		if q.items.len() == 0 {
			return none, false
		}
		v := q.items.pop()
		if next, ok := q.putters.Grant(&q.mu, none); ok {
			q.items.push(next)
		}
		return v, true
	})
	if ok {
		q.inserted.Acquire()
	}
	return v, ok, err
}

func (q *BlockingQueue[T]) checkMade() {
	if q.capacity.Get() == 0 {
		panicQueueNotMade()
	}
}

//go:noinline
func panicQueueNotMade() {
	panic(thread.Misuse(thread.ErrIllegalArgument, "the BlockingQueue was not made by NewBlockingQueue"))
}
