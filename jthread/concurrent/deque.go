package concurrent

import (
	"context"
	"time"

	"github.com/jthreads/jthreads/internal/thread"
)

// A BlockingDeque is a [BlockingQueue] that can also be used the other way round.
// The queue's methods insert at the back and remove at the front; the deque's own
// insert at the front and remove at the back. Get one from [NewBlockingDeque].
//
// Java: LinkedBlockingDeque.
type BlockingDeque[T any] struct{ BlockingQueue[T] }

// NewBlockingDeque returns an empty deque for at most capacity items, which may be
// [Unbounded]. It panics if capacity is less than 1.
//
// Java: new LinkedBlockingDeque(int).
func NewBlockingDeque[T any](capacity int) *BlockingDeque[T] {
	checkQueueCapacity("NewBlockingDeque", capacity)
	d := new(BlockingDeque[T])
	d.self.Set(d)
	d.capacity.Set(capacity)
	return d
}

// PutFirst is [BlockingQueue.Put] at the front.
//
// Java: BlockingDeque.putFirst.
func (d *BlockingDeque[T]) PutFirst(v T) error {
	_, err := d.insert(v, front, thread.Terms{})
	return err
}

// PutFirstContext is [BlockingQueue.PutContext] at the front.
//
// Java: BlockingDeque.putFirst, with a second way to cancel it.
func (d *BlockingDeque[T]) PutFirstContext(ctx context.Context, v T) error {
	_, err := d.insert(v, front, thread.Until(ctx, "PutFirstContext"))
	return err
}

// OfferFirst is [BlockingQueue.Offer] at the front.
//
// Java: BlockingDeque.offerFirst(E).
func (d *BlockingDeque[T]) OfferFirst(v T) bool {
	ok, _ := d.insert(v, front, atOnce)
	return ok
}

// OfferFirstTimeout is [BlockingQueue.OfferTimeout] at the front.
//
// Java: BlockingDeque.offerFirst(E, long, TimeUnit).
func (d *BlockingDeque[T]) OfferFirstTimeout(v T, timeout time.Duration) (bool, error) {
	return d.insert(v, front, thread.After(timeout))
}

// TakeLast is [BlockingQueue.Take] at the back.
//
// Java: BlockingDeque.takeLast.
func (d *BlockingDeque[T]) TakeLast() (T, error) {
	v, _, err := d.remove(back, thread.Terms{})
	return v, err
}

// TakeLastContext is [BlockingQueue.TakeContext] at the back.
//
// Java: BlockingDeque.takeLast, with a second way to cancel it.
func (d *BlockingDeque[T]) TakeLastContext(ctx context.Context) (T, error) {
	v, _, err := d.remove(back, thread.Until(ctx, "TakeLastContext"))
	return v, err
}

// PollLast is [BlockingQueue.Poll] at the back.
//
// Java: BlockingDeque.pollLast().
func (d *BlockingDeque[T]) PollLast() (T, bool) {
	v, ok, _ := d.remove(back, atOnce)
	return v, ok
}

// PollLastTimeout is [BlockingQueue.PollTimeout] at the back.
//
// Java: BlockingDeque.pollLast(long, TimeUnit).
func (d *BlockingDeque[T]) PollLastTimeout(timeout time.Duration) (T, bool, error) {
	return d.remove(back, thread.After(timeout))
}

// PeekLast is [BlockingQueue.Peek] at the back.
//
// Java: BlockingDeque.peekLast.
func (d *BlockingDeque[T]) PeekLast() (T, bool) { return d.peek(d.ring.Back) }
