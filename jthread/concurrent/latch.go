package concurrent

import (
	"context"
	"time"

	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/race"
	"github.com/jthreads/jthreads/internal/thread"
	"github.com/jthreads/jthreads/internal/waitq"
)

// A CountDownLatch makes threads wait until its count reaches zero, and is open
// from then on. Each CountDown up to that point happens before any Await that
// the latch lets through.
//
// Java: CountDownLatch.
type CountDownLatch struct {
	counted race.Edge
	count   prim.Uint64 // changes under mu
	mu      waitq.Mutex
	waiters waitq.Queue[struct{}]
}

// NewCountDownLatch returns a latch that opens after count calls of CountDown.
// It panics if count is negative.
//
// Java: new CountDownLatch(int).
func NewCountDownLatch(count int) *CountDownLatch {
	if count < 0 {
		panic(thread.Misuse(thread.ErrIllegalArgument, "NewCountDownLatch: count %d is negative", count))
	}
	l := new(CountDownLatch)
	l.count.Store(uint64(count))
	return l
}

// CountDown lowers the count, unless it is zero already. The call that makes it
// zero lets every waiter through.
//
// Java: CountDownLatch.countDown.
func (l *CountDownLatch) CountDown() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.count.Load() == 0 {
		return
	}
	l.counted.Release()
	if l.count.Add(^uint64(0)) == 0 {
		l.waiters.GrantAll(&l.mu, struct{}{})
	}
}

// Count returns the number of calls of CountDown that are still needed.
//
// Java: CountDownLatch.getCount.
func (l *CountDownLatch) Count() int { return int(l.count.Load()) }

// Await waits until the count is zero, or an interrupt ends it.
//
// Java: CountDownLatch.await().
func (l *CountDownLatch) Await() error {
	_, err := l.await(thread.Terms{})
	return err
}

// AwaitContext is [CountDownLatch.Await], but also ends with ctx and returns its
// error.
//
// Java: CountDownLatch.await(), with a second way to cancel it.
func (l *CountDownLatch) AwaitContext(ctx context.Context) error {
	_, err := l.await(thread.Until(ctx, "AwaitContext"))
	return err
}

// AwaitTimeout is [CountDownLatch.Await] for at most d, and reports whether the
// count reached zero.
//
// Java: CountDownLatch.await(long, TimeUnit).
func (l *CountDownLatch) AwaitTimeout(d time.Duration) (bool, error) {
	return l.await(thread.After(d))
}

func (l *CountDownLatch) await(terms thread.Terms) (open bool, err error) {
	if l.Count() == 0 { // An open latch needs no mutex.
		err = terms.Check()
		open = err == nil
	} else {
		_, open, err = l.waiters.Await(&l.mu, thread.Reason{Blocker: l}, terms, struct{}{}, func() (struct{}, bool) {
			return struct{}{}, l.Count() == 0
		})
	}
	if open {
		l.counted.Acquire()
	}
	return open, err
}
