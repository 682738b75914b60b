package locks

import (
	"context"
	"time"

	"github.com/jthreads/jthreads/internal/race"
	"github.com/jthreads/jthreads/internal/thread"
	"github.com/jthreads/jthreads/internal/waitq"
)

// retake takes l if it is free and its last owner was key, who is then still on
// record. Like unlockFast it is half of a thread.Keyed call, and does not load the
// word, which is slow just after a swap.
func (l *lock) retake(key thread.Key) bool {
	return !race.Enabled && key.Exact() && l.ownerHint.Peek() == uint32(key) &&
		l.word.CompareAndSwap(uint64(leftBy(key)), uint64(ownedBy(key)))
}

// lockSlow takes one write hold.
func (l *lock) lockSlow(self thread.Lock) {
	t := thread.Current()
	if l.barge(t) || l.tryFast(t, "Lock") { // The first is the usual case, a new owner.
		return
	}
	l.checkNoUpgrade("Lock")
	l.checkNotSuspended("Lock")
	l.acquire(t, self, uninterruptible)
}

func (l *lock) lockContext(ctx context.Context, self thread.Lock) error {
	return l.lockInterruptibly("LockContext", self, thread.Until(ctx, "LockContext"))
}

func (l *lock) lockInterruptibly(op string, self thread.Lock, terms thread.Terms) error {
	l.checkNoUpgrade(op)
	_, err := l.lockWithin(op, self, terms)
	return err
}

func (l *lock) tryLockTimeout(self thread.Lock, d time.Duration) (bool, error) {
	if l.onlyReading() {
		d = 0 // The caller would be waiting for itself.
	}
	return l.lockWithin("TryLockTimeout", self, thread.After(d))
}

func (l *lock) lockWithin(op string, self thread.Lock, terms thread.Terms) (bool, error) {
	t := thread.Current()
	if err := t.Check(terms); err != nil {
		return false, err
	}
	if l.tryFast(t, op) || l.acquire(t, self, terms) {
		return true, nil
	}
	return false, t.Check(terms)
}

func (l *lock) tryLock() bool {
	t := thread.Current()
	if l.tryFast(t, "TryLock") {
		return true
	}
	if !l.load().free() {
		return false
	}
	free := l.freeze().free()
	if free {
		l.take(t)
	}
	l.thaw()
	return free
}

// tryFast gives t one write hold if that needs no look at the queue.
func (l *lock) tryFast(t *thread.Thread, op string) bool {
	if l.ownerKey() != t.Key() {
		return l.barge(t)
	}
	h := l.holds.Get()
	if h.reentries++; h.reentries == maxHolds {
		panic(misuse(op, tooManyHolds))
	}
	l.holds.Set(h)
	return true
}

// barge makes t the owner if l is free and not frozen.
func (l *lock) barge(t *thread.Thread) bool {
	for w := l.load(); w.free() && !w.has(frozen); w = l.load() {
		if l.swap(w, ownedBy(t.Key())) {
			l.noteOwner(t)
			l.acquired()
			return true
		}
	}
	return false
}

// spinFor barges for a moment, if l is not fair, in case the holder is about to leave.
func (l *lock) spinFor(t *thread.Thread, terms thread.Terms) bool {
	return !l.fair.Get() && (l.barge(t) || l.word.Spin(terms, func() bool { return l.barge(t) }))
}

// take makes t, the caller, the owner of l, which is free and frozen.
func (l *lock) take(t *thread.Thread) {
	l.noteOwner(t)
	l.acquired()
	l.set(ownedBy(t.Key()))
}

// acquire makes t the owner, and reports false if t gives up first.
func (l *lock) acquire(t *thread.Thread, self thread.Lock, terms thread.Terms) bool {
	terms = terms.Start()
	return l.spinFor(t, terms) || l.queueFor(t, self, terms, l.fair.Get())
}

// queueFor is acquire with no spin. If inOrder, t goes behind whoever waits even
// if l is free.
func (l *lock) queueFor(t *thread.Thread, self thread.Lock, terms thread.Terms, inOrder bool) bool {
	if l.freeze().free() && (!inOrder || !l.contended()) {
		l.take(t)
		l.thaw()
		return true
	}
	_, granted := l.waiters.Wait(t, (*guard)(l), forLock(self), terms, request{writer: t})
	return granted && l.compete(t, self, terms)
}

// compete is the rest of acquire, once the queue has granted t: it is the
// successor, unless it has been handed the lock.
func (l *lock) compete(t *thread.Thread, self thread.Lock, terms thread.Terms) bool {
	for losses := 1; l.ownerKey() != t.Key(); losses++ {
		won := l.spinFor(t, terms)
		if l.freeze().free() {
			l.take(t)
			won = true
		}
		if l.successor.Set(nil); won {
			l.thaw()
			return true
		}
		if _, granted := l.waiters.WaitAtFront(t, (*guard)(l), forLock(self), terms, request{t, losses >= waitq.MaxLosses}); !granted {
			return false
		}
	}
	l.acquired()
	return true
}

func (l *lock) acquired() {
	l.written.Acquire()
	l.read.Acquire()
}

// unlockFast releases l if the caller has one hold and nobody to wake. Only the
// owner can trust holds, and only the owner's swap succeeds. The detector needs
// an edge before the swap, and from no one else.
//
//go:norace
func (l *lock) unlockFast(key thread.Key) bool {
	return !race.Enabled && key.Exact() && l.holds.Get().single() &&
		l.word.CompareAndSwap(uint64(ownedBy(key)), uint64(leftBy(key)))
}

// unlockSlow gives up one write hold.
func (l *lock) unlockSlow(thread.Key) {
	if !l.ownedByCaller() {
		panic(misuse("Unlock", notOwner))
	}
	h := l.holds.Get()
	if h.reentries > 0 {
		h.reentries--
		l.holds.Set(h)
		return
	}
	w := l.surrender()
	if h.reading {
		w = w.plusReader()
		l.countReads(-1)
	}
	l.release(w)
	l.thaw()
}

// surrender gives up all of the owner's holds, freezes l, and returns the word to
// release.
func (l *lock) surrender() word {
	l.holds.Set(ownerHolds{})
	l.written.Release()
	return l.freeze().released()
}

const notOwner = "current thread is not owner"
