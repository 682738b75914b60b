// Package mon implements a Java monitor: a reentrant lock with a wait set.
package mon

import (
	"math"

	"github.com/jthreads/jthreads/internal/list"
	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/race"
	"github.com/jthreads/jthreads/internal/thread"
)

// A Monitor is a lock word and three queues. It has no inner lock: contenders
// push themselves on arrivals, and only the owner touches the rest.
type Monitor struct {
	edge      race.Edge
	reentries prim.Var[uint32] // holds beyond the first
	word      prim.Uint64
	arrivals  list.Inbox[thread.Thread]
	entry     list.List[thread.Thread]
	waiters   list.List[thread.Thread]
}

// The lock word is the owner's key, or 0, above three flags.
//
// Releasing the monitor wakes the front of the entry queue, the successor, but
// leaves the monitor free for anyone: a running thread gets through many times
// before a sleeping one could, which is what makes a contended lock fast. The
// successor keeps its place until it wins. If it loses maxLosses times, the
// next release hands the monitor straight to it, so nobody starves.
const (
	arrived  = 1 << iota // arrivals may hold threads that the owner has not seen
	awake                // the successor is competing, so a release wakes nobody
	starving             // the successor is asleep, and is to be handed the monitor

	ownerShift = iota
	flags      = 1<<ownerShift - 1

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
	if key := thread.FastKey(); key.Exact() && m.word.CompareAndSwap(0, ownedBy(key)) {
		m.edge.Acquire()
	} else {
		m.lockSlow(key)
	}
}

// lockSlow takes a monitor whose word was not 0, given the caller's FastKey.
func (m *Monitor) lockSlow(key thread.Key) {
	if key = key.Checked(); m.OwnerKey() == key {
		m.reenter()
	} else if !m.barge(key) {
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
	return m.barge(key)
}

// barge takes m if it is free, whoever is queued.
func (m *Monitor) barge(key thread.Key) bool {
	for w := m.word.Load(); owner(w) == 0; w = m.word.Load() {
		if m.word.CompareAndSwap(w, w|ownedBy(key)) {
			m.edge.Acquire()
			return true
		}
	}
	return false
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
	if race.Enabled || !key.Exact() || m.reentries.Get() != 0 || !m.entry.Empty() ||
		!m.word.CompareAndSwap(ownedBy(key), 0) {
		m.unlockSlow(key)
	}
}

func (m *Monitor) unlockSlow(key thread.Key) {
	if key = key.Checked(); m.OwnerKey() != key {
		panicNotOwner("Unlock")
	}
	if n := m.reentries.Get(); n != 0 {
		m.reentries.Set(n - 1)
		return
	}
	m.edge.Release()
	m.release()
}

// checkOwner panics, naming the public call op, unless the caller owns m.
func (m *Monitor) checkOwner(op string) {
	if key := thread.FastKey().Checked(); m.OwnerKey() != key {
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
