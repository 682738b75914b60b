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
// can wait for as long as small ones keep the count low, unless the semaphore is
// from [NewFairSemaphore].
//
// Every method that takes n panics if n is negative.
//
// Java: Semaphore.
type Semaphore struct {
	released race.Edge
	count    waitq.Word // an int, frozen while anyone waits
	waiters  waitq.Queue[int]
	fair     prim.Var[bool]
}

// NewSemaphore returns a semaphore with the given number of permits. If that is
// negative, releases must make up for it before anything can be acquired.
//
// Java: new Semaphore(int).
func NewSemaphore(permits int) *Semaphore {
	s := new(Semaphore)
	s.freeze()
	s.count.Set(uint64(permits))
	s.thaw()
	return s
}

// NewFairSemaphore is [NewSemaphore] for one that grants permits in order of
// arrival; only [Semaphore.TryAcquire] goes ahead of waiting threads.
//
// Java: new Semaphore(int, true).
func NewFairSemaphore(permits int) *Semaphore {
	s := NewSemaphore(permits)
	s.fair.Set(true)
	return s
}

// Acquire takes n permits, waiting until it can have them all at once. If an
// interrupt ends it, it has taken none.
//
// Java: Semaphore.acquire.
func (s *Semaphore) Acquire(n int) error {
	_, err := s.acquire("Acquire", n, thread.Terms{})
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

// AcquireUninterruptibly is [Semaphore.Acquire], but an interrupt only sets the flag.
//
// Java: Semaphore.acquireUninterruptibly.
func (s *Semaphore) AcquireUninterruptibly(n int) {
	_, _ = s.acquire("AcquireUninterruptibly", n, thread.Terms{}.Uninterruptible()) // It cannot fail.
}

// TryAcquire takes n permits if they are available, and reports whether it did.
// It ignores the interrupt flag, and waiting threads even if s is fair.
//
// Java: Semaphore.tryAcquire(int).
func (s *Semaphore) TryAcquire(n int) bool {
	checkPermits("TryAcquire", n)
	taken, frozen := s.takeFast(n)
	if frozen {
		taken, _ = s.takeSlow(n, atOnce, false)
	}
	return taken
}

// TryAcquireTimeout is [Semaphore.Acquire] for at most d, and reports whether it
// took the permits. It respects fairness even if d is zero.
//
// Java: Semaphore.tryAcquire(int, long, TimeUnit).
func (s *Semaphore) TryAcquireTimeout(n int, d time.Duration) (bool, error) {
	return s.acquire("TryAcquireTimeout", n, thread.After(d))
}

func (s *Semaphore) acquire(op string, n int, terms thread.Terms) (bool, error) {
	checkPermits(op, n)
	if err := terms.Check(); err != nil {
		return false, err
	}
	if s.takeFrom(s.count.Load(), n) {
		return true, nil
	}
	terms = terms.Start()
	try := func() bool { taken, _ := s.takeFast(n); return taken }
	if try() || !s.fair.Get() && s.count.Linger(terms, try) {
		return true, nil
	}
	return s.takeSlow(n, terms, s.fair.Get())
}

func (s *Semaphore) takeFast(n int) (taken, frozen bool) {
	for {
		switch w := s.count.Load(); {
		case int64(w) < int64(n):
			return false, w&waitq.Frozen != 0
		case s.takeFrom(w, n):
			return true, false
		}
		prim.BackOff()
	}
}

// takeFrom takes n permits if the word is still w, and has them. A frozen word
// reads as negative.
func (s *Semaphore) takeFrom(w uint64, n int) bool {
	if int64(w) < int64(n) || !s.count.CompareAndSwap(w, w-uint64(n)) {
		return false
	}
	s.released.Acquire()
	return true
}

// takeSlow takes n permits or waits for them, behind any waiter if inOrder.
func (s *Semaphore) takeSlow(n int, terms thread.Terms, inOrder bool) (bool, error) {
	_, taken, err := s.waiters.Await((*semaphoreGuard)(s), thread.Reason{Blocker: s}, terms, n, func() (int, bool) {
		enough := s.permits() >= n && (!inOrder || s.waiters.Len() == 0)
		if enough {
			s.add(-n)
		}
		return n, enough
	})
	if taken {
		s.released.Acquire()
	}
	return taken, err
}

// Release adds n permits, and hands them to the waiters that they satisfy. It
// panics, adding none, if the count would pass [math.MaxInt].
//
// Java: Semaphore.release.
func (s *Semaphore) Release(n int) {
	checkPermits("Release", n)
	s.released.Release()
	for w := s.count.Load(); w <= uint64(math.MaxInt-n); w = s.count.Load() { // never if frozen
		if s.count.CompareAndSwap(w, w+uint64(n)) {
			return
		}
	}
	s.releaseSlow(n)
}

func (s *Semaphore) releaseSlow(n int) {
	s.freeze()
	permits := s.permits()
	if permits > math.MaxInt-n {
		s.thaw()
		panic(thread.Misuse(thread.ErrIllegalArgument, "Release: %d more than %d permits would overflow", n, permits))
	}
	s.add(n)
	s.thaw()
}

// Reduce takes n permits without waiting, so the count may become negative. It
// panics, taking none, if the count would pass [math.MinInt].
//
// Java: Semaphore.reducePermits.
func (s *Semaphore) Reduce(n int) {
	checkPermits("Reduce", n)
	s.freeze()
	permits := s.permits()
	if permits < math.MinInt+n {
		s.thaw()
		panic(thread.Misuse(thread.ErrIllegalArgument, "Reduce: %d fewer than %d permits would overflow", n, permits))
	}
	s.add(-n)
	s.thaw()
}

// Drain sets the count to zero, and returns what it was, which may be negative.
//
// Java: Semaphore.drainPermits.
func (s *Semaphore) Drain() int {
	s.freeze()
	defer s.thaw()
	permits := s.permits()
	if s.count.Set(0); permits > 0 {
		s.released.Acquire()
	}
	return permits
}

// QueueLength returns the number of threads that wait for permits. One that is just
// giving up may still count.
//
// Java: Semaphore.getQueueLength.
func (s *Semaphore) QueueLength() int {
	s.count.Mutex.Lock()
	defer s.count.Mutex.Unlock()
	return s.waiters.Len()
}

// Available returns the number of permits, which may be negative.
//
// Java: Semaphore.availablePermits.
func (s *Semaphore) Available() int {
	if w := s.count.Load(); w&waitq.Frozen == 0 {
		return int(w)
	}
	s.freeze()
	defer s.thaw()
	return s.permits()
}

func (s *Semaphore) freeze() { s.count.Freeze() }

// permits and add use the count between freeze and thaw.
func (s *Semaphore) permits() int { return int(s.count.Get()) }
func (s *Semaphore) add(n int)    { s.count.Set(uint64(s.permits() + n)) }

// thaw serves the waiters that the count allows, and undoes freeze.
func (s *Semaphore) thaw() {
	for s.waiters.Len() > 0 && s.waiters.Front() <= s.permits() {
		if n := s.waiters.Front(); s.waiters.GrantFront(&s.count.Mutex, n) {
			s.add(-n)
		}
	}
	s.count.Thaw(s.waiters.Len() > 0)
}

// A semaphoreGuard is a Semaphore as the waitq.Guard of its queue.
type semaphoreGuard Semaphore

func (g *semaphoreGuard) Lock()   { (*Semaphore)(g).freeze() }
func (g *semaphoreGuard) Unlock() { (*Semaphore)(g).thaw() }

func checkPermits(op string, n int) {
	if n < 0 {
		panicNegativePermits(op, n)
	}
}

//go:noinline
func panicNegativePermits(op string, n int) {
	panic(thread.Misuse(thread.ErrIllegalArgument, "%s: %d permits is negative", op, n))
}
