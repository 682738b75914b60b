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

// A Semaphore is a count of permits. They have no owner: any thread may release
// them, and more than there were at first. A Release happens before every later
// acquisition.
//
// Waiters are served in order, each as soon as there is enough for it. A newcomer
// may take permits that are too few for the first of them, so a large request
// can wait for as long as small ones keep the count low.
//
// Every method that takes n panics if n is negative.
//
// Java: Semaphore, not fair.
type Semaphore struct {
	released race.Edge

	// While nobody waits, word is the count and changes by compare-and-swap.
	// Otherwise it is frozen, and the count is in permits.
	word    prim.Uint64
	mu      waitq.Mutex
	permits prim.Var[int]
	waiters waitq.Queue[int]
}

// frozenPermits is also the word of the lowest count, which therefore stays frozen.
const frozenPermits = 1 << 63

// NewSemaphore returns a semaphore with the given number of permits. If that is
// negative, releases must make up for it before anything can be acquired.
//
// Java: new Semaphore(int).
func NewSemaphore(permits int) *Semaphore {
	s := new(Semaphore)
	s.mu.Lock()
	s.permits.Set(permits)
	s.thaw()
	return s
}

// Acquire takes n permits, waiting until it can have them all at once. If an
// interrupt ends it, it has taken none.
//
// Java: Semaphore.acquire.
func (s *Semaphore) Acquire(n int) error {
	_, err := s.acquire("Acquire", n, thread.Limit{})
	return err
}

// AcquireContext is [Semaphore.Acquire], but also ends with ctx and returns its
// error.
//
// Java: Semaphore.acquire, with a second way to cancel it.
func (s *Semaphore) AcquireContext(ctx context.Context, n int) error {
	_, err := s.acquire("AcquireContext", n, thread.Until(ctx, "AcquireContext"))
	return err
}

// TryAcquire takes n permits if they are available, and reports whether it did.
// It ignores the interrupt flag.
//
// Java: Semaphore.tryAcquire(int).
func (s *Semaphore) TryAcquire(n int) bool {
	checkPermits("TryAcquire", n)
	taken, frozen := s.takeFast(n)
	return taken || frozen && s.takeSlow(n, thread.After(0))
}

// TryAcquireTimeout is [Semaphore.Acquire] for at most d, and reports whether it
// took the permits.
//
// Java: Semaphore.tryAcquire(int, long, TimeUnit).
func (s *Semaphore) TryAcquireTimeout(n int, d time.Duration) (bool, error) {
	return s.acquire("TryAcquireTimeout", n, thread.After(d))
}

func (s *Semaphore) acquire(op string, n int, limit thread.Limit) (bool, error) {
	checkPermits(op, n)
	if err := waitq.Check(limit); err != nil {
		return false, err
	}
	if s.takeFrom(s.word.Load(), n) {
		return true, nil
	}
	return s.acquireSlow(n, limit)
}

func (s *Semaphore) acquireSlow(n int, limit thread.Limit) (bool, error) {
	if !limit.Expired() && s.linger(n) || s.takeSlow(n, limit) {
		return true, nil
	}
	return false, waitq.Cause(limit)
}

// linger reports whether it could take n permits without queueing.
func (s *Semaphore) linger(n int) bool {
	taken, frozen := s.takeFast(n)
	for round := 0; !taken && !frozen && prim.BackOff(round); round++ {
		taken, frozen = s.takeFast(n)
	}
	if !taken {
		// The permits may be with waiters that have yet to run. If every releaser
		// queued straight behind them, the queue would never empty.
		prim.Yield()
		taken, _ = s.takeFast(n)
	}
	return taken
}

func (s *Semaphore) takeFast(n int) (taken, frozen bool) {
	for {
		switch w := s.word.Load(); {
		case int64(w) < int64(n):
			return false, w == frozenPermits
		case s.takeFrom(w, n):
			return true, false
		}
		prim.BackOff(0)
	}
}

// takeFrom takes n permits if the word is still w, and has them.
func (s *Semaphore) takeFrom(w uint64, n int) bool {
	if int64(w) < int64(n) || !s.word.CompareAndSwap(w, w-uint64(n)) {
		return false
	}
	s.released.Acquire()
	return true
}

func (s *Semaphore) takeSlow(n int, limit thread.Limit) (taken bool) {
	s.freeze()
	if taken = s.permits.Get() >= n; taken {
		s.permits.Set(s.permits.Get() - n)
	} else {
		_, taken = s.waiters.Wait(&s.mu, waitq.Terms{Blocker: s, Limit: limit}, n)
		s.holdCount() // The word is thawed if the caller was the last waiter.
	}
	s.thaw()
	if taken {
		s.released.Acquire()
	}
	return taken
}

// Release adds n permits, and hands them to the waiters that they satisfy. It
// panics, adding none, if the count would pass [math.MaxInt].
//
// Java: Semaphore.release.
func (s *Semaphore) Release(n int) {
	checkPermits("Release", n)
	s.released.Release()
	for w := s.word.Load(); w != frozenPermits && int(w) <= math.MaxInt-n; w = s.word.Load() {
		if s.word.CompareAndSwap(w, w+uint64(n)) {
			return
		}
	}
	s.releaseSlow(n)
}

func (s *Semaphore) releaseSlow(n int) {
	s.freeze()
	permits := s.permits.Get()
	if permits > math.MaxInt-n {
		s.thaw()
		panic(thread.Misuse(thread.ErrIllegalArgument, "Release: %d more than %d permits would overflow", n, permits))
	}
	s.permits.Set(permits + n)
	s.thaw()
}

// Available returns the number of permits, which may be negative.
//
// Java: Semaphore.availablePermits.
func (s *Semaphore) Available() int {
	if w := s.word.Load(); w != frozenPermits {
		return int(w)
	}
	s.freeze()
	defer s.thaw()
	return s.permits.Get()
}

// freeze locks the mutex, and moves the count to s.permits.
func (s *Semaphore) freeze() {
	s.mu.Lock()
	s.holdCount()
}

func (s *Semaphore) holdCount() {
	if s.word.Load() != frozenPermits {
		s.permits.Set(int(s.word.Swap(frozenPermits)))
	}
}

// thaw serves the waiters that s.permits allows, and undoes freeze.
func (s *Semaphore) thaw() {
	permits := s.permits.Get()
	for s.waiters.Len() > 0 && s.waiters.Front() <= permits {
		if n := s.waiters.Front(); s.waiters.GrantFront(&s.mu, n) {
			permits -= n
		}
	}
	s.permits.Set(permits)
	if s.waiters.Len() == 0 {
		s.word.Store(uint64(permits))
	}
	s.mu.Unlock()
}

func checkPermits(op string, n int) {
	if n < 0 {
		panicNegativePermits(op, n)
	}
}

//go:noinline
func panicNegativePermits(op string, n int) {
	panic(thread.Misuse(thread.ErrIllegalArgument, "%s: %d permits is negative", op, n))
}
