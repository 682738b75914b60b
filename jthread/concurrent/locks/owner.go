package locks

import (
	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/thread"
	"github.com/jthreads/jthreads/jthread"
)

// noteOwner records the thread whose key is in the word, or is about to be.
func (l *lock) noteOwner(t *thread.Thread) {
	if l.owner.Load() != t {
		l.owner.Poke(t)
		l.ownerHint.Poke(uint32(t.Key()))
	}
}

// ownerThread returns l's owner, or nil.
func (l *lock) ownerThread() *jthread.Thread {
	for key := l.ownerKey(); key != 0; key = l.ownerKey() {
		if t := l.owner.Load(); t != nil && t.Key() == key {
			return (*jthread.Thread)(t)
		}
		prim.Yield() // A new owner is between its two stores.
	}
	return nil
}

func (l *lock) ownedByCaller() bool { return l.ownerKey() == thread.CurrentKey() }

func (l *lock) holdCount() int {
	if !l.ownedByCaller() {
		return 0
	}
	return int(l.holds.Get().reentries) + 1
}
