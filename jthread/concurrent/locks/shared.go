package locks

import (
	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/thread"
	"github.com/jthreads/jthreads/internal/waitq"
)

// rlock takes one read hold, and reports false if the caller gives up first.
// Only a thread's first hold touches l.
func (l *lock) rlock(op string, enterSlow func() bool) bool {
	holds := myReadHolds.Get()
	n := holds.on(l)
	switch {
	case n == maxHolds:
		panic(misuse(op, tooManyHolds))
	case n == 0 && !l.enterFast() && !enterSlow():
		return false
	}
	holds.set(l, n+1)
	l.written.Acquire()
	return true
}

// enterFast adds a reader if no writer holds l or waits for it.
func (l *lock) enterFast() bool {
	for w := l.load(); !w.has(exclusive | awake | guarded); w = l.load() {
		if l.swap(w, w.plusReader()) {
			return true
		}
	}
	return false
}

// enterAsOwner lets the caller read if it is the writer.
func (l *lock) enterAsOwner() bool {
	if !l.ownedByCaller() {
		return false
	}
	l.setOwnerReading(true)
	return true
}

func (l *lock) setOwnerReading(reading bool) {
	l.holds.Set(ownerHolds{l.holds.Get().reentries, reading})
}

// enterBarging adds a reader unless another thread is writing.
func (l *lock) enterBarging() bool {
	if l.load().has(exclusive) {
		return l.enterAsOwner()
	}
	w := l.freeze()
	ok := !w.has(exclusive)
	if ok {
		w = w.plusReader()
	}
	l.thaw(w)
	return ok
}

// enterQueueing adds a reader once the writers ahead of it have had their turn.
func (l *lock) enterQueueing(terms waitq.Terms) bool {
	if l.enterAsOwner() {
		return true
	}
	for round := 0; !terms.Limit.Expired() && prim.Spin(round); round++ {
		if l.enterFast() {
			return true
		}
	}
	w, ok := l.freeze(), true
	if w.has(exclusive) || l.contended(w) {
		w, ok = l.wait(w, terms, request{}) // The granter counts the reader.
	} else {
		w = w.plusReader()
	}
	l.thaw(w)
	return ok
}

func (l *lock) rlockWithin(op string, blocker any, limit thread.Limit) (bool, error) {
	t := thread.Current()
	if err := t.Cause(limit); err != nil {
		return false, err
	}
	if l.rlock(op, func() bool { return l.enterQueueing(waitq.Terms{Blocker: blocker, Limit: limit}) }) {
		return true, nil
	}
	return false, t.Cause(limit)
}

// runlock gives up one read hold.
func (l *lock) runlock() {
	holds := myReadHolds.Get()
	n := holds.on(l)
	if n == 0 {
		panic(misuse("RUnlock", "current thread has no read hold"))
	}
	holds.set(l, n-1)
	if n > 1 {
		return
	}
	l.read.Release()
	for {
		switch w := l.load(); {
		case w.has(exclusive): // Only the caller can be the writer.
			l.setOwnerReading(false)
			return
		case w.has(guarded):
			l.thaw(l.freeze().minusReader())
			return
		case l.swap(w, w.minusReader()):
			return
		}
	}
}

// onlyReading reports whether the caller has read holds and no write hold.
func (l *lock) onlyReading() bool { return l.load().has(shared) && myReadHolds.Get().on(l) > 0 }

func (l *lock) checkNoUpgrade(op string) {
	if l.onlyReading() {
		panic(misuse(op, "current thread holds the read lock, which cannot be upgraded"))
	}
}
