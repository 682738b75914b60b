package waitq

import (
	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/thread"
)

// A Word is the state of a synchroniser with a fast path. While nobody needs to
// look at the queue it changes by compare-and-swap. Otherwise it is frozen: every
// swap fails, and it changes only between Freeze and Thaw, under its mutex.
//
// The top bit of the atomic says that it is frozen, so a value that has that bit,
// such as a negative count, stays frozen too.
type Word struct {
	Mutex Mutex
	value prim.Var[uint64] // while frozen
	bits  prim.Uint64
}

// Frozen is set in the result of [Word.Load] while the word is frozen.
const Frozen = 1 << 63

// Load returns the value, or while w is frozen its low 63 bits and [Frozen].
func (w *Word) Load() uint64 { return w.bits.Load() }

// CompareAndSwap changes the value, unless w is frozen. Neither argument may
// have the bit [Frozen].
func (w *Word) CompareAndSwap(old, next uint64) bool { return w.bits.CompareAndSwap(old, next) }

// Freeze locks the mutex, after which only the caller can change the value.
func (w *Word) Freeze() {
	w.Mutex.Lock()
	if w.bits.Load()&Frozen == 0 {
		w.value.Set(w.bits.Or(Frozen))
	}
}

// Get returns the value, between Freeze and Thaw.
func (w *Word) Get() uint64 { return w.value.Get() }

// Set replaces the value, between Freeze and Thaw.
func (w *Word) Set(v uint64) { w.value.Set(v) }

// Thaw publishes the value and unlocks the mutex. w stays frozen if the next
// change must look at the queue too.
func (w *Word) Thaw(stayFrozen bool) {
	bits := w.value.Get()
	if stayFrozen {
		bits |= Frozen
	}
	w.bits.Store(bits)
	w.Mutex.Unlock()
}

// Spin is what a thread does before it queues: it calls try a few times, in case a
// holder is about to leave, and reports whether that succeeded. The time counts
// against terms, which the caller has started.
//
// While w is frozen the queue comes first, so spinning is in vain.
func (w *Word) Spin(terms thread.Terms, try func() bool) bool {
	for round := 0; w.Load()&Frozen == 0 && !terms.Expired() && prim.Spin(round); round++ {
		if try() {
			return true
		}
	}
	return false
}

// Linger is Spin for something that is handed to waiters outright. It may be with
// some that have yet to run, and if everyone queued straight behind them the queue
// would never empty. So the caller also yields once, unless it has a limit, which a
// yield among busy goroutines could far outlast.
func (w *Word) Linger(terms thread.Terms, try func() bool) bool {
	if spun := w.Spin(terms, try); spun || !terms.Unlimited() {
		return spun
	}
	prim.Yield()
	return try()
}
