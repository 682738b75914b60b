package concurrent

import (
	"context"
	"iter"
	"math"
	"slices"
	"time"

	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/race"
	"github.com/jthreads/jthreads/internal/store"
	"github.com/jthreads/jthreads/internal/thread"
	"github.com/jthreads/jthreads/internal/waitq"
)

// Unbounded is the capacity of a [BlockingQueue] that is never full.
//
// Java: the capacity of new LinkedBlockingQueue().
const Unbounded = math.MaxInt

// A BlockingQueue is a queue whose producers wait for room and whose consumers
// wait for items, each in order of arrival. An item's insertion happens before
// its removal. Any value is an item, nil included. Its memory follows its length,
// not its capacity.
//
// The order of its items depends on where it came from: [NewBlockingQueue],
// [NewSynchronousQueue], [NewPriorityQueue] or [NewDelayQueue].
//
// A function that a queue is given may block or panic, but must not call that
// queue. While it blocks, other calls may wait past their timeouts, though not
// past an interrupt or a context that would end them. Calls of one queue's cmp
// and match functions are ordered one after another.
//
// Java: BlockingQueue.
type BlockingQueue[T any] struct {
	inserted race.Edge
	called   race.Edge // orders the calls of cmp and match

	self     prim.Var[any] // the blocker: this queue, or the deque around it
	capacity prim.Var[int] // of ring

	// The items are in ring, unless one of the others is set.
	ring     store.Ring[T]
	priority prim.Var[*store.Heap[struct{}, T]]
	delays   prim.Var[*delays[T]]

	// An item or a free place goes straight to a waiter, so takers wait only while
	// no item can leave, and putters, each with its item, while there is no room.
	gate            waitq.Gate
	takers, putters waitq.Queue[handover[T]]
}

// NewBlockingQueue returns an empty first-in, first-out queue for at most capacity
// items, which may be [Unbounded]. It panics if capacity is less than 1.
//
// Java: new LinkedBlockingQueue(int), new ArrayBlockingQueue(int).
func NewBlockingQueue[T any](capacity int) *BlockingQueue[T] {
	checkQueueCapacity("NewBlockingQueue", capacity)
	return newQueue[T](capacity)
}

// NewSynchronousQueue returns a queue that holds nothing: each item goes from a
// producer to a consumer, one of whom waits for the other. So Offer succeeds only
// if a consumer waits, Poll and Drain take from producers that wait, and the other
// methods see an empty queue with no room.
//
// Java: new SynchronousQueue(true).
func NewSynchronousQueue[T any]() *BlockingQueue[T] { return newQueue[T](0) }

// NewPriorityQueue returns a queue with no bound whose least item leaves first, and
// equal ones in the order of their insertion. cmp is as for [slices.SortFunc]. If
// it panics, the call that used it has changed nothing.
//
// Java: new PriorityBlockingQueue(int, Comparator).
func NewPriorityQueue[T any](cmp func(a, b T) int) *BlockingQueue[T] {
	checkCallback("NewPriorityQueue", cmp == nil)
	q := newQueue[T](0)
	q.priority.Set(store.NewHeap(cmp))
	return q
}

// NewDelayQueue returns a queue with no bound that releases an item once it is due:
// the earliest first, and equal ones in the order of their insertion. It asks due
// once for each item, on the inserting thread and before it changes anything.
//
// Len, Peek, All, Clear and the removals see every item, due or not. A consumer may
// read TIMED_WAITING although its call has no timeout.
//
// Java: new DelayQueue(), with due for Delayed.getDelay.
func NewDelayQueue[T any](due func(T) time.Time) *BlockingQueue[T] {
	checkCallback("NewDelayQueue", due == nil)
	q := newQueue[T](0)
	q.delays.Set(newDelays(due))
	return q
}

func newQueue[T any](capacity int) *BlockingQueue[T] {
	q := new(BlockingQueue[T])
	q.self.Set(q)
	q.capacity.Set(capacity)
	return q
}

// Put adds v, waiting for room. If an interrupt ends it, v has not been added.
//
// Java: BlockingQueue.put.
func (q *BlockingQueue[T]) Put(v T) error {
	_, err := q.insert(v, back, thread.Terms{})
	return err
}

// PutContext is [BlockingQueue.Put], but also ends with ctx and returns its error.
//
// Java: BlockingQueue.put, with a second way to cancel it.
func (q *BlockingQueue[T]) PutContext(ctx context.Context, v T) error {
	_, err := q.insert(v, back, thread.Until(ctx, "PutContext"))
	return err
}

// Offer adds v if there is room, and reports whether it did. It ignores the
// interrupt flag.
//
// Java: BlockingQueue.offer(E).
func (q *BlockingQueue[T]) Offer(v T) bool {
	ok, _ := q.insert(v, back, atOnce)
	return ok
}

// OfferTimeout is [BlockingQueue.Put] for at most d, and reports whether it added v.
//
// Java: BlockingQueue.offer(E, long, TimeUnit).
func (q *BlockingQueue[T]) OfferTimeout(v T, d time.Duration) (bool, error) {
	return q.insert(v, back, thread.After(d))
}

// Take removes the next item, waiting for one. If an interrupt ends it, it has
// removed nothing.
//
// Java: BlockingQueue.take.
func (q *BlockingQueue[T]) Take() (T, error) {
	v, _, err := q.remove(front, thread.Terms{})
	return v, err
}

// TakeContext is [BlockingQueue.Take], but also ends with ctx and returns its error.
//
// Java: BlockingQueue.take, with a second way to cancel it.
func (q *BlockingQueue[T]) TakeContext(ctx context.Context) (T, error) {
	v, _, err := q.remove(front, thread.Until(ctx, "TakeContext"))
	return v, err
}

// Poll removes the next item, and reports false if there is none. It ignores
// the interrupt flag.
//
// Java: BlockingQueue.poll().
func (q *BlockingQueue[T]) Poll() (T, bool) {
	v, ok, _ := q.remove(front, atOnce)
	return v, ok
}

// PollTimeout is [BlockingQueue.Take] for at most d, and reports whether it
// removed an item.
//
// Java: BlockingQueue.poll(long, TimeUnit).
func (q *BlockingQueue[T]) PollTimeout(d time.Duration) (T, bool, error) {
	return q.remove(front, thread.After(d))
}

// TryTransfer hands v to a consumer that is waiting and may have it now, and
// reports whether there was one. It never leaves v in q.
//
// Java: TransferQueue.tryTransfer(E).
func (q *BlockingQueue[T]) TryTransfer(v T) bool {
	q.checkMade()
	due := q.dueTime(v)
	q.enter()
	defer q.unlock()
	q.awaitLooker()
	q.inserted.Release()
	return q.handOver(v, due)
}

// Drain removes and returns what up to n calls of [BlockingQueue.Poll] would, the
// items of producers that it makes room for included.
//
// Java: BlockingQueue.drainTo.
func (q *BlockingQueue[T]) Drain(n int) (items []T) {
	q.enter()
	if heap := q.priority.Get(); heap != nil && n > 0 && heap.Len() > 0 {
		q.calling(func() { items = heap.PopN(min(n, heap.Len())) })
	}
	for len(items) < n {
		v, ok := q.pop(front)
		if !ok {
			break
		}
		items = append(items, v)
		q.admit()
	}
	if q.unlock(); len(items) > 0 {
		q.inserted.Acquire()
	}
	return items
}

// Peek returns the next item and leaves it in q. It reports false if there is none.
//
// Java: BlockingQueue.peek.
func (q *BlockingQueue[T]) Peek() (T, bool) { return q.peek(q.items().Front) }

// Len returns the number of items in q.
//
// Java: BlockingQueue.size.
func (q *BlockingQueue[T]) Len() int {
	q.enter()
	defer q.unlock()
	return q.items().Len()
}

// RemainingCapacity returns how many more items q has room for, or [Unbounded].
//
// Java: BlockingQueue.remainingCapacity.
func (q *BlockingQueue[T]) RemainingCapacity() int {
	if q.capacity.Get() == Unbounded || q.priority.Get() != nil || q.delays.Get() != nil {
		return Unbounded
	}
	return q.capacity.Get() - q.Len()
}

// WaitingConsumers returns the number of threads that wait for an item. One that is
// just giving up may still count.
//
// Java: TransferQueue.getWaitingConsumerCount.
func (q *BlockingQueue[T]) WaitingConsumers() int {
	q.enter()
	defer q.unlock()
	q.awaitLooker()
	return q.takers.Len()
}

// All yields the items that q has when ranging begins, in the order in which they
// would leave. The loop may use q.
//
// Java: BlockingQueue.iterator, toArray.
func (q *BlockingQueue[T]) All() iter.Seq[T] {
	return func(yield func(T) bool) {
		var items []T
		q.visit(func() { items = q.items().Items() })
		slices.Values(items)(yield)
	}
}

// Clear removes every item. Waiting producers then add theirs.
//
// Java: BlockingQueue.clear.
func (q *BlockingQueue[T]) Clear() {
	q.enter()
	defer q.unlock()
	q.items().Clear()
}

// RemoveFunc removes the items that match, and returns how many those were. Waiting
// producers then add theirs. If match panics, earlier matches may be gone.
//
// Java: BlockingQueue.removeIf.
func (q *BlockingQueue[T]) RemoveFunc(match func(T) bool) (removed int) {
	checkCallback("RemoveFunc", match == nil)
	q.visit(func() { removed = q.items().RemoveFunc(match) })
	return removed
}

// RemoveFirstFunc removes, of the items that match, the one that would leave first.
// It reports whether there was one.
//
// Java: BlockingQueue.remove(Object).
func (q *BlockingQueue[T]) RemoveFirstFunc(match func(T) bool) (removed bool) {
	checkCallback("RemoveFirstFunc", match == nil)
	q.visit(func() { removed = q.items().RemoveFirstFunc(match) })
	return removed
}

func checkQueueCapacity(op string, capacity int) {
	if capacity < 1 {
		panic(thread.Misuse(thread.ErrIllegalArgument, "%s: capacity %d is less than 1", op, capacity))
	}
}

func checkCallback(op string, isNil bool) {
	if isNil {
		panic(thread.Misuse(thread.ErrIllegalArgument, "%s: nil function", op))
	}
}
