package locks

import (
	"math"

	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/thread"
)

// rlock takes one read hold, through any interrupt.
//
//go:nosplit
func (l *lock) rlock(self thread.Lock) {
	key := thread.FastKey()
	if h := l.reader.Load(); key.Exact() && h.belongsTo(key) && h.none() {
		if l.word.CompareAndSwap(uint64(h.seen), uint64(h.seen+oneReader)) || l.enterFast(h) {
			h.setOnly(l)
			l.written.Acquire()
			return
		}
	}
	l.rlockSlow(self)
}

func (l *lock) rlockSlow(self thread.Lock) {
	l.addReadHold("RLock", func() bool {
		l.checkNotSuspended("RLock")
		return l.enterQueueing(thread.Current(), self, uninterruptible)
	})
}

// addReadHold takes one read hold unless enterSlow fails. Only a thread's first
// hold touches l.
func (l *lock) addReadHold(op string, enterSlow func() bool) bool {
	h := myReadHolds.Get()
	n := h.on(l)
	switch {
	case n == maxHolds:
		panic(misuse(op, tooManyHolds))
	case n == 0 && !l.enterFast(h) && !enterSlow():
		return false
	}
	if n > 0 {
		l.countReads(1)
	}
	if l.reader.Load() != h {
		l.reader.Store(h)
	}
	h.set(l, n+1)
	l.written.Acquire()
	return true
}

// enterFast adds a reader if l is open to them.
func (l *lock) enterFast(h *readHolds) bool {
	for w := l.load(); w.open(); w = l.load() {
		if l.swap(w, w.plusReader()) {
			h.seen = w
			return true
		}
		prim.BackOff()
	}
	return false
}

// enterAsOwner lets the caller read if it is the writer.
func (l *lock) enterAsOwner() bool {
	if !l.ownedByCaller() {
		return false
	}
	l.setOwnerReading(true)
	l.countReads(1)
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
		l.set(w.plusReader())
	}
	l.thaw()
	return ok
}

// enterQueueing adds a reader once the writers ahead of it have had their turn.
func (l *lock) enterQueueing(t *thread.Thread, self thread.Lock, terms thread.Terms) bool {
	if l.enterAsOwner() {
		return true
	}
	terms = terms.Start()
	noWriter := func() bool { return !l.load().has(exclusive | frozen) }
	if !noWriter() && !l.fair.Get() {
		l.word.Linger(terms, noWriter)
	}
	w := l.freeze()
	if w.has(exclusive) || l.contended() {
		_, granted := l.waiters.Wait(t, (*guard)(l), forLock(self), terms, request{})
		return granted // The granter counts the reader.
	}
	l.set(w.plusReader())
	l.thaw()
	return true
}

func (l *lock) rlockWithin(op string, self thread.Lock, terms thread.Terms) (bool, error) {
	t := thread.Current()
	if err := t.Check(terms); err != nil {
		return false, err
	}
	enter := func() bool { return l.enterQueueing(t, self, terms) }
	if l.addReadHold(op, enter) {
		return true, nil
	}
	return false, t.Check(terms)
}

// runlock gives up one read hold.
//
//go:nosplit
func (l *lock) runlock() {
	key := thread.FastKey()
	h := l.reader.Load()
	if !key.Exact() || !h.belongsTo(key) || !h.only(l) {
		l.runlockSlow()
		return
	}
	h.dropOnly()
	l.read.Release()
	if !l.word.CompareAndSwap(uint64(h.seen+oneReader), uint64(h.seen)) {
		l.leave()
	}
}

func (l *lock) runlockSlow() {
	h := myReadHolds.Get()
	n := h.on(l)
	if n == 0 {
		panic(misuse("RUnlock", "current thread has no read hold"))
	}
	if h.set(l, n-1); n > 1 {
		l.countReads(-1)
		return
	}
	l.read.Release()
	l.leave()
}

// leave removes a reader.
func (l *lock) leave() {
	for {
		switch w := l.load(); {
		case w.has(exclusive): // Only the caller can be the writer.
			l.setOwnerReading(false)
			l.countReads(-1)
			return
		case w.has(frozen):
			l.release(l.freeze().minusReader())
			l.thaw()
			return
		case l.swap(w, w.minusReader()):
			return
		}
		prim.BackOff()
	}
}

func (l *lock) countReads(n int) { l.moreReads.Add(uint64(n)) }

// readCount returns the read holds of all threads.
func (l *lock) readCount() int {
	w := l.freeze() // so that both parts are of one instant
	defer l.thaw()
	return int(min(w.readers()+l.moreReads.Load(), math.MaxInt))
}

// onlyReading reports whether the caller has read holds and no write hold.
func (l *lock) onlyReading() bool { return l.load().hasReaders() && myReadHolds.Get().on(l) > 0 }

func (l *lock) checkNoUpgrade(op string) {
	if l.onlyReading() {
		panic(misuse(op, "current thread holds the read lock, which cannot be upgraded"))
	}
}
