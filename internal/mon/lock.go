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

// The lock word is 0, or the owner's key above three flags. A flag is a note
// to the owner that spoils its fast Unlock.
//
// Releasing the monitor wakes the first entrant, the successor, but leaves the
// word 0 for anyone to take: a running thread gets through many times, on the
// fast path, before a sleeping one could. The successor keeps its place until
// it wins, and nobody else is woken meanwhile. If it loses maxLosses times, the
// next release hands the monitor straight to it, so nobody starves.
const (
	arrived  = 1 << iota // arrivals may hold threads that the owner has not seen
	asleep               // the successor lost, and must be woken again
	starving             // and is to be handed the monitor

	ownerShift = iota

	maxLosses = 3
)

// MaxHolds is how often one thread can hold one monitor.
const MaxHolds = math.MaxInt32

func owner(word uint64) thread.Key  { return thread.Key(word >> ownerShift) }
func ownedBy(key thread.Key) uint64 { return uint64(key) << ownerShift }

// OwnerKey implements thread.Lock.
func (m *Monitor) OwnerKey() thread.Key { return owner(m.word.Load()) }

// HoldsLock reports whether the caller owns m.
func (m *Monitor) HoldsLock() bool { return m.OwnerKey() == thread.CurrentKey() }

// Lock takes one hold, blocking while another thread owns m.
//
// Beside an uncontended compare-and-swap every instruction shows, so Lock and
// Unlock neither load the word first nor check the stack.
//
//go:nosplit
func (m *Monitor) Lock() {
	if key := thread.FastKey(); !key.Exact() || !m.seize(key) {
		m.lockSlow(key)
	}
}

// seize takes m if it is free, whoever is queued.
func (m *Monitor) seize(key thread.Key) bool {
	if !m.word.CompareAndSwap(0, ownedBy(key)) {
		return false
	}
	m.edge.Acquire()
	return true
}

// lockSlow is Lock, given the caller's FastKey.
func (m *Monitor) lockSlow(key thread.Key) {
	key = key.Checked()
	if w := m.word.Load(); owner(w) == key {
		m.reenter()
	} else if w != 0 || !m.seize(key) {
		m.contend(key)
	}
}

// TryLock takes one hold if it can without blocking.
func (m *Monitor) TryLock() bool {
	key := thread.CurrentKey()
	if m.OwnerKey() == key {
		m.reenter()
		return true
	}
	return m.seize(key)
}

func (m *Monitor) reenter() {
	n := m.reentries.Get() + 1
	if n == MaxHolds {
		panicTooManyHolds()
	}
	m.reentries.Set(n)
}

// Unlock gives up one hold.
//
//go:nosplit
func (m *Monitor) Unlock() {
	// Only the owner can trust these two fields, and only the owner's swap
	// succeeds. The detector needs the edge before the swap, and from no one else.
	key := thread.FastKey()
	if race.Enabled || !key.Exact() || m.reentries.Get() != 0 || m.queue.wakeDue.Get() ||
		!m.word.CompareAndSwap(ownedBy(key), 0) {
		m.unlockSlow(key)
	}
}

func (m *Monitor) unlockSlow(key thread.Key) {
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
	if m.word.Load()>>ownerShift != uint64(key) {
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
