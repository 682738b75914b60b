package locks

import (
	"context"
	"time"

	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/race"
	"github.com/jthreads/jthreads/internal/thread"
	"github.com/jthreads/jthreads/jthread"
)

// Rules say what a [Synchronizer]'s state means. A call whose rule is nil panics
// with [jthread.ErrIllegalArgument].
//
// A rule runs on the thread that acquires or releases, under no lock, and is given
// that call's arg. It may use the state, owner and inspection methods of s, and may
// block. If it panics no queued thread is stranded, but a release wakes nobody.
//
// Java: the protected methods of AbstractQueuedSynchronizer.
type Rules struct {
	// TryAcquire reports whether it has acquired s exclusively.
	TryAcquire func(s *Synchronizer, arg int64) bool
	// TryRelease reports whether a waiter may now succeed.
	TryRelease func(s *Synchronizer, arg int64) bool
	// TryAcquireShared returns a negative number if it has failed, zero if it has
	// acquired s, and a positive number if others may too.
	TryAcquireShared func(s *Synchronizer, arg int64) int64
	// TryReleaseShared reports whether a waiter may now succeed.
	TryReleaseShared func(s *Synchronizer, arg int64) bool
}

// A Synchronizer is a word of state with a queue of threads, from which [Rules] make
// a lock, a latch or the like. A newcomer tries its rule before it queues; of the
// queued threads, only the first tries. Get one from [NewSynchronizer].
//
// The state orders threads as an atomic variable does. Nothing else here does.
//
// Java: AbstractQueuedLongSynchronizer, AbstractQueuedSynchronizer.
type Synchronizer struct {
	written race.Edge
	state   prim.Uint64
	owner   prim.Pointer[thread.Thread]
	rules   prim.Var[Rules]
	line    line
}

// NewSynchronizer returns a synchronizer with the given state and rules.
//
// Java: a subclass of AbstractQueuedSynchronizer.
func NewSynchronizer(state int64, rules Rules) *Synchronizer {
	s := new(Synchronizer)
	s.state.Store(uint64(state))
	s.rules.Set(rules)
	return s
}

// State returns the state.
//
// Java: AbstractQueuedSynchronizer.getState.
func (s *Synchronizer) State() int64 {
	state := s.state.Load()
	s.written.Acquire()
	return int64(state)
}

// SetState replaces the state. It wakes nobody.
//
// Java: AbstractQueuedSynchronizer.setState.
func (s *Synchronizer) SetState(v int64) {
	s.written.Release()
	s.state.Store(uint64(v))
}

// CompareAndSetState replaces the state if it is old, and reports whether it was.
//
// Java: AbstractQueuedSynchronizer.compareAndSetState.
func (s *Synchronizer) CompareAndSetState(old, v int64) bool {
	if race.Enabled && s.State() != old {
		return false // A failure publishes nothing.
	}
	s.written.Release()
	swapped := s.state.CompareAndSwap(uint64(old), uint64(v))
	s.written.Acquire()
	return swapped
}

// Owner returns what [Synchronizer.SetOwner] was last given.
//
// Java: AbstractOwnableSynchronizer.getExclusiveOwnerThread.
func (s *Synchronizer) Owner() *jthread.Thread { return (*jthread.Thread)(s.owner.Load()) }

// SetOwner records who holds s, or nil. Dumps and deadlock detection follow the
// queued threads to it.
//
// Java: AbstractOwnableSynchronizer.setExclusiveOwnerThread.
func (s *Synchronizer) SetOwner(t *jthread.Thread) { s.owner.Store((*thread.Thread)(t)) }

// HasQueuedPredecessors reports whether another thread has been queued for longer
// than the caller. A rule that then fails makes s fair.
//
// Java: AbstractQueuedSynchronizer.hasQueuedPredecessors.
func (s *Synchronizer) HasQueuedPredecessors() bool {
	first := s.line.first.Load()
	return first != nil && first != thread.Lookup()
}

// QueuedThreads returns the threads that wait to acquire s, the longest first.
//
// Java: AbstractQueuedSynchronizer.getQueuedThreads.
func (s *Synchronizer) QueuedThreads() []*jthread.Thread { return s.line.threads() }

// Acquire waits until the rule TryAcquire succeeds. An interrupt only sets the flag.
//
// Java: AbstractQueuedSynchronizer.acquire.
func (s *Synchronizer) Acquire(arg int64) {
	_, _ = s.acquire("Acquire", arg, uninterruptible) // It cannot fail.
}

// AcquireInterruptibly is [Synchronizer.Acquire], but an interrupt ends it with
// [jthread.ErrInterrupted].
//
// Java: AbstractQueuedSynchronizer.acquireInterruptibly.
func (s *Synchronizer) AcquireInterruptibly(arg int64) error {
	_, err := s.acquire("AcquireInterruptibly", arg, thread.Terms{})
	return err
}

// AcquireContext is [Synchronizer.AcquireInterruptibly], but also ends with ctx and
// returns its error.
//
// Java: AbstractQueuedSynchronizer.acquireInterruptibly, with a second way to cancel it.
func (s *Synchronizer) AcquireContext(ctx context.Context, arg int64) error {
	_, err := s.acquire("AcquireContext", arg, thread.Until(ctx, "AcquireContext"))
	return err
}

// TryAcquireTimeout is [Synchronizer.AcquireInterruptibly] for at most d, and reports
// whether it succeeded.
//
// Java: AbstractQueuedSynchronizer.tryAcquireNanos.
func (s *Synchronizer) TryAcquireTimeout(arg int64, d time.Duration) (bool, error) {
	return s.acquire("TryAcquireTimeout", arg, thread.After(d))
}

// Release returns the result of the rule TryRelease. If that is true, the first
// queued thread tries again.
//
// Java: AbstractQueuedSynchronizer.release.
func (s *Synchronizer) Release(arg int64) bool {
	return s.release("Release", "TryRelease", s.rules.Get().TryRelease, arg)
}

// AcquireShared is [Synchronizer.Acquire] by the rule TryAcquireShared. When a queued
// thread succeeds, the next one tries too if it also wants to share.
//
// Java: AbstractQueuedSynchronizer.acquireShared.
func (s *Synchronizer) AcquireShared(arg int64) {
	_, _ = s.acquireShared("AcquireShared", arg, uninterruptible) // It cannot fail.
}

// AcquireSharedInterruptibly is [Synchronizer.AcquireShared], but an interrupt ends
// it with [jthread.ErrInterrupted].
//
// Java: AbstractQueuedSynchronizer.acquireSharedInterruptibly.
func (s *Synchronizer) AcquireSharedInterruptibly(arg int64) error {
	_, err := s.acquireShared("AcquireSharedInterruptibly", arg, thread.Terms{})
	return err
}

// AcquireSharedContext is [Synchronizer.AcquireSharedInterruptibly], but also ends
// with ctx and returns its error.
//
// Java: AbstractQueuedSynchronizer.acquireSharedInterruptibly, with a second way to cancel it.
func (s *Synchronizer) AcquireSharedContext(ctx context.Context, arg int64) error {
	_, err := s.acquireShared("AcquireSharedContext", arg, thread.Until(ctx, "AcquireSharedContext"))
	return err
}

// TryAcquireSharedTimeout is [Synchronizer.AcquireSharedInterruptibly] for at most d,
// and reports whether it succeeded.
//
// Java: AbstractQueuedSynchronizer.tryAcquireSharedNanos.
func (s *Synchronizer) TryAcquireSharedTimeout(arg int64, d time.Duration) (bool, error) {
	return s.acquireShared("TryAcquireSharedTimeout", arg, thread.After(d))
}

// ReleaseShared is [Synchronizer.Release] by the rule TryReleaseShared.
//
// Java: AbstractQueuedSynchronizer.releaseShared.
func (s *Synchronizer) ReleaseShared(arg int64) bool {
	return s.release("ReleaseShared", "TryReleaseShared", s.rules.Get().TryReleaseShared, arg)
}

func (s *Synchronizer) acquire(op string, arg int64, terms thread.Terms) (bool, error) {
	rule := s.rules.Get().TryAcquire
	checkRule(op, "TryAcquire", rule == nil)
	return s.line.await((*synchronizerView)(s), terms, false, func() bool { return rule(s, arg) })
}

func (s *Synchronizer) acquireShared(op string, arg int64, terms thread.Terms) (bool, error) {
	rule := s.rules.Get().TryAcquireShared
	checkRule(op, "TryAcquireShared", rule == nil)
	return s.line.await((*synchronizerView)(s), terms, true, func() bool { return rule(s, arg) >= 0 })
}

func (s *Synchronizer) release(op, name string, rule func(*Synchronizer, int64) bool, arg int64) bool {
	checkRule(op, name, rule == nil)
	released := rule(s, arg)
	if released {
		s.line.signal()
	}
	return released
}

func checkRule(op, name string, isNil bool) {
	if isNil {
		panic(thread.Misuse(thread.ErrIllegalArgument, "%s: the rule %s is nil", op, name))
	}
}

// A synchronizerView is a Synchronizer as a thread.Lock.
type synchronizerView Synchronizer

func (v *synchronizerView) Public() any { return (*Synchronizer)(v) }

func (v *synchronizerView) OwnerKey() thread.Key {
	if t := v.owner.Load(); t != nil && t.Goroutine() != 0 {
		return t.Key()
	}
	return 0
}
