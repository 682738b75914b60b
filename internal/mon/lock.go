// Package mon implements a Java monitor: a reentrant lock with a wait set.
package mon

import (
	"math"

	"github.com/jthreads/jthreads/internal/list"
	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/race"
	"github.com/jthreads/jthreads/internal/thread"
)

// A Monitor is a lock word and the threads that wait for it. It has no inner
// lock: contenders push themselves on arrivals, and only the owner touches the
// queue.
type Monitor struct {
	edge      race.Edge
	reentries prim.Var[uint32] // holds beyond the first
	word      prim.Uint64
	arrivals  list.Inbox[thread.Thread]
	queue     queue
}

// The lock word is 0, or the owner's key under three flags. A flag is a note
// to the owner that spoils its fast Unlock.
//
// Releasing the monitor wakes the first entrant, the successor, but leaves the
// word 0 for anyone to take: a running thread gets through many times, on the
// fast path, before a sleeping one could. The successor keeps its place until
// it wins, and nobody else is woken meanwhile. If it loses maxLosses times, or is
// overdue, the next release hands the monitor straight to it. So nobody starves,
// and a long queue drains at the speed of a goroutine switch.
const (
	arrived  = 1 << (thread.KeyBits + iota) // arrivals may hold threads that the owner has not seen
	asleep                                  // the successor lost, and must be woken again
	starving                                // and is to be handed the monitor

	maxLosses = 3
)

// MaxHolds is how often one thread can hold one monitor.
const MaxHolds = math.MaxInt32

func owner(word uint64) thread.Key  { return thread.Key(word % (1 << thread.KeyBits)) }
func ownedBy(key thread.Key) uint64 { return uint64(key) }

// OwnerKey implements thread.Lock.
func (m *Monitor) OwnerKey() thread.Key { return owner(m.word.Load()) }

// Public implements thread.Lock.
func (m *Monitor) Public() any { return m }

// HoldsLock reports whether the caller owns m.
func (m *Monitor) HoldsLock() bool { return m.OwnerKey() == thread.CurrentKey() }

// LockFast takes m if it is free. Like the other halves of a thread.Keyed call,
// it is given the caller's FastKey. Loading the word first would slow it by a tenth.
func (m *Monitor) LockFast(key thread.Key) bool { return key.Exact() && m.seize(key) }

// seize takes m if it is free, whoever is queued.
func (m *Monitor) seize(key thread.Key) bool {
	if !m.word.CompareAndSwap(0, ownedBy(key)) {
		return false
	}
	m.edge.Acquire()
	return true
}

// LockSlow takes one hold, blocking if it must.
func (m *Monitor) LockSlow(key thread.Key) {
	key = key.Checked()
	switch w := m.word.Load(); {
	case owner(w) == key:
		if m.reentries.Get() == MaxHolds-1 {
			panicTooManyHolds()
		}
		m.reentries.Set(m.reentries.Get() + 1)
	case w != 0 || !m.seize(key):
		m.contend(key)
	}
}

// TryLock takes one hold if it can without blocking.
func (m *Monitor) TryLock() bool {
	key := thread.CurrentKey()
	if m.OwnerKey() != key {
		return m.seize(key)
	}
	m.LockSlow(thread.FastKey())
	return true
}

// UnlockFast releases m if the caller has one hold and nobody to wake. It is off
// under the race detector, which needs an edge before the swap, and from the
// owner alone.
//
// A caller that is not the owner races with it for two fields, harmlessly, since
// its swap then fails.
//
//go:norace
func (m *Monitor) UnlockFast(key thread.Key) bool {
	return !race.Enabled && key.Exact() && m.reentries.Get() == 0 && !m.queue.wakeDue.Get() &&
		m.word.CompareAndSwap(ownedBy(key), 0)
}

// UnlockSlow gives up one hold.
func (m *Monitor) UnlockSlow(key thread.Key) {
	key = key.Checked()
	m.checkOwner(key, "Unlock")
	if n := m.reentries.Get(); n != 0 {
		m.reentries.Set(n - 1)
		return
	}
	m.release(key)
}

// checkOwner panics, naming the public call op, unless key owns m.
func (m *Monitor) checkOwner(key thread.Key, op string) {
	if m.word.Load()%(1<<thread.KeyBits) != uint64(key) {
		panicNotOwner(op)
	}
}

//go:noinline
func panicNotOwner(op string) {
	panic(thread.Misuse(thread.ErrIllegalMonitorState, "%s: current thread is not owner", op))
}

//go:noinline
func panicTooManyHolds() {
	panic(thread.Misuse(thread.ErrIllegalMonitorState, "Lock: the monitor is held %d times, the limit", MaxHolds))
}
