package locks

import (
	"context"
	"time"

	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/thread"
	"github.com/jthreads/jthreads/internal/waitq"
)

// lock takes one write hold. blocker, here and below, is the public lock.
func (l *lock) lock(blocker any) {
	key := thread.FastKey()
	if !key.Exact() {
		key = thread.CurrentKey()
	}
	// The last owner is still on record, so it has nothing else to store.
	if w := l.load(); w&^awake == leftBy(key) && l.swap(w, w|exclusive) {
		l.acquired()
		return
	}
	l.lockSlow(blocker)
}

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
		w = l.take(w, t)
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
		if l.swap(w, w.takenBy(t.Key())) {
			l.noteOwner(t)
			l.acquired()
			return true
		}
	}
	return false
}

// spin barges for a moment, in case the holder is about to leave.
func (l *lock) spin(t *thread.Thread) bool {
	for round := 0; prim.Spin(round); round++ {
		if l.barge(t) {
			return true
		}
	}
	return false
}

// take makes t, which is the caller, the owner in the free and frozen word w.
func (l *lock) take(w word, t *thread.Thread) word {
	l.noteOwner(t)
	l.acquired()
	return w.takenBy(t.Key())
}

// acquire makes t the owner, and reports false if t gives up first.
func (l *lock) acquire(t *thread.Thread, terms waitq.Terms) bool {
	if !l.fair.Get() && !terms.Limit.Expired() && l.spin(t) {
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
		if w.free() && (woken || !l.fair.Get() || !l.contended(w)) {
			l.thaw(l.take(w, t))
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
		l.spin(t)
		w = l.freeze()
	}
	return w &^ awake
}

func (l *lock) acquired() {
	l.written.Acquire()
	l.read.Acquire()
}

// unlock gives up one write hold.
func (l *lock) unlock() {
	key := thread.FastKey()
	if !key.Exact() {
		key = thread.CurrentKey()
	}
	if w := l.load(); w&^awake == leftBy(key)|exclusive && l.holds.Get() == (ownerHolds{}) {
		l.written.Release()
		if l.swap(w, w.released()) {
			return
		}
	}
	l.unlockSlow(key)
}

func (l *lock) unlockSlow(key thread.Key) {
	if l.OwnerKey() != key {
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
