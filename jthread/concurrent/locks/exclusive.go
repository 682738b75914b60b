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
// word first.
func (l *lock) retake(key thread.Key) bool {
	if !key.Exact() || !l.word.CompareAndSwap(uint64(leftBy(key)), uint64(ownedBy(key))) {
		return false
	}
	l.acquired()
	return true
}

// lockSlow takes one write hold. blocker, here and below, is the public lock.
func (l *lock) lockSlow(blocker any) {
	t := thread.Current()
	if l.tryFast(t, "Lock") {
		return
	}
	l.checkNoUpgrade("Lock")
	l.checkNotSuspended("Lock")
	l.acquire(t, waitq.Terms{Blocker: blocker, Kind: uninterruptible})
}

func (l *lock) lockContext(ctx context.Context, blocker any) error {
	return l.lockInterruptibly("LockContext", blocker, thread.Until(ctx, "LockContext"))
}

func (l *lock) lockInterruptibly(op string, blocker any, limit thread.Limit) error {
	l.checkNoUpgrade(op)
	_, err := l.lockWithin(op, blocker, limit)
	return err
}

func (l *lock) tryLockTimeout(blocker any, d time.Duration) (bool, error) {
	if l.onlyReading() {
		d = 0 // The caller would be waiting for itself.
	}
	return l.lockWithin("TryLockTimeout", blocker, thread.After(d))
}

func (l *lock) lockWithin(op string, blocker any, limit thread.Limit) (bool, error) {
	t := thread.Current()
	if err := t.Cause(limit); err != nil {
		return false, err
	}
	if l.tryFast(t, op) || l.acquire(t, waitq.Terms{Blocker: blocker, Limit: limit}) {
		return true, nil
	}
	return false, t.Cause(limit)
}

func (l *lock) tryLock() bool {
	t := thread.Current()
	if l.tryFast(t, "TryLock") {
		return true
	}
	if !l.load().free() {
		return false
	}
	w := l.freeze()
	free := w.free()
	if free {
		w = l.take(t)
	}
	l.thaw(w)
	return free
}

// tryFast gives t one write hold if that needs no look at the queue.
func (l *lock) tryFast(t *thread.Thread, op string) bool {
	if l.OwnerKey() != t.Key() {
		return l.barge(t)
	}
	h := l.holds.Get()
	if h.reentries++; h.reentries == maxHolds {
		panic(misuse(op, tooManyHolds))
	}
	l.holds.Set(h)
	return true
}

// barge makes t the owner if l is free and not guarded.
func (l *lock) barge(t *thread.Thread) bool {
	for w := l.load(); w.free() && !w.has(guarded); w = l.load() {
		if l.swap(w, ownedBy(t.Key())) {
			l.noteOwner(t)
			l.acquired()
			return true
		}
	}
	return false
}

// spinFor barges for a moment, in case the holder is about to leave.
func (l *lock) spinFor(t *thread.Thread) bool {
	for round := 0; l.spin(round); round++ {
		if l.barge(t) {
			return true
		}
	}
	return false
}

// take returns the word in which t, the caller, owns l, which is free and frozen.
func (l *lock) take(t *thread.Thread) word {
	l.noteOwner(t)
	l.acquired()
	return ownedBy(t.Key())
}

// acquire makes t the owner, and reports false if t gives up first.
func (l *lock) acquire(t *thread.Thread, terms waitq.Terms) bool {
	if !l.fair.Get() && !terms.Limit.Expired() && l.spinFor(t) {
		return true
	}
	return l.contend(l.freeze(), t, terms, false)
}

// contend is the rest of acquire, from the frozen word w to the thaw. woken
// says that the queue has granted t already.
func (l *lock) contend(w word, t *thread.Thread, terms waitq.Terms, woken bool) bool {
	countdown := waitq.StartCountdown(terms.Limit)
	for losses := 0; ; {
		if woken {
			if w = l.compete(w, t); w.owner() == t.Key() {
				l.acquired()
				l.thaw(w)
				return true
			}
			losses++
		}
		if w.free() && (woken || !l.fair.Get() || !l.contended()) {
			l.thaw(l.take(t))
			return true
		}
		terms.Limit, terms.Front = countdown.Rest(), woken
		if w, woken = l.wait(w, terms, request{t, losses >= maxLosses}); !woken {
			l.thaw(w)
			return false
		}
	}
}

// compete is the successor t's turn: it spins for l if another thread has taken
// it, and then is the successor no more. It takes and returns a frozen word.
func (l *lock) compete(w word, t *thread.Thread) word {
	if !w.free() && w.owner() != t.Key() && !l.fair.Get() {
		l.thaw(w)
		l.spinFor(t)
		w = l.freeze()
	}
	l.awake.Set(false)
	return w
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
	}
	l.thaw(w)
}

// surrender gives up all of the owner's holds, and returns the frozen word.
func (l *lock) surrender() word {
	l.holds.Set(ownerHolds{})
	l.written.Release()
	return l.freeze().released()
}

const notOwner = "current thread is not owner"
