package thread

import (
	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/status"
)

// A word is a snapshot of a thread's state: its JVMTI status, its interrupt
// flag, its permit and the terms of its current wait. They share one atomic so
// that one compare-and-swap decides what ends a wait.
//
// These are all the changes of status. WAITING stands for the five words of
// sleep, join, wait and park.
//
//	NEW      -> RUNNABLE    start      the starter
//	RUNNABLE -> WAITING     prepare    the thread
//	RUNNABLE -> BLOCKED     prepare    the thread, finding a monitor held
//	WAITING  -> RUNNABLE    settle     its waker, or the thread giving up
//	WAITING  -> BLOCKED     settle     the same, in a monitor's Wait
//	WAITING  -> WAITING     settle     the same, in a condition's Await
//	BLOCKED  -> RUNNABLE    resume     the thread, owning the monitor
//	WAITING  -> RUNNABLE    resume     the thread, owning the condition's lock
//	RUNNABLE -> TERMINATED  terminate  the thread; a later adoption if it was adopted
//
// A wait is open until it is settled, which happens once. Another thread that
// settles it owes the waiter exactly one wake-up, so none is lost or spurious.
type word uint32

const (
	statusBits word = 1<<11 - 1

	// The terms of the current wait.
	open        word = 1 << 11                  // not settled yet
	onInterrupt word = interrupted >> endsShift // an interrupt settles it
	onPermit    word = 1 << 14                  // a permit settles it, and is used up
	relocks     word = 1 << 13                  // once settled, it goes on as a wait for a lock
	contends    word = 1 << 24                  // it is for a lock, and has no context
	signalled   word = 1 << 15                  // the awaited event settled it
	timedOut    word = 1 << 16                  // its timeout settled it; this stays until the next wait
	waitBits         = statusBits | open | onInterrupt | onPermit | relocks | contends | signalled | timedOut

	pinned      word = 1 << 17 // an observer is reading the wait's reason
	hooked      word = 1 << 18 // an interrupt has hooks to run
	charged     word = 1 << 19 // it has an extra wake-up, for the mutex profile
	passesOn    word = 1 << 25 // its flag is also for threads that get attached inside it
	permit      word = onPermit << endsShift
	interrupted      = word(status.BitInterrupted)
	inNative         = word(status.BitInNative)

	// endsShift lines interrupted and permit up with the terms that name them.
	endsShift = 9

	runnable = word(status.WordRunnable)
	blocked  = word(status.WordBlockedOnMonitorEnter)
	parked   = word(status.WordParked)
)

// waitWords holds how each kind of wait begins, if it has no timeout.
var waitWords = [...]word{
	Queued:      parked | open | onInterrupt,
	Parking:     parked | open | onInterrupt | onPermit,
	Sleeping:    word(status.WordSleeping) | open | onInterrupt,
	Joining:     word(status.WordInObjectWait) | open | onInterrupt,
	ForLock:     parked | open | onInterrupt,
	OnCondition: parked | open | onInterrupt | relocks,
	InWaitSet:   word(status.WordInObjectWait) | open | onInterrupt | relocks,
	Entering:    blocked | contends, // never open: only the monitor's own protocol wakes the thread
}

func waitWord(kind Kind, terms Terms) word {
	w := waitWords[kind]
	if terms.Timed() {
		w = w&^word(status.BitWaitingIndefinitely) | word(status.BitWaitingWithTimeout)
	}
	if !terms.Interruptible() {
		w &^= onInterrupt
	}
	if kind == ForLock && terms.done == nil {
		w |= contends
	}
	return w
}

func (w word) has(bits word) bool  { return w&bits == bits }
func (w word) status() status.Word { return status.Word(w & statusBits) }
func (w word) alive() bool         { return w.has(word(status.BitAlive)) }
func (w word) waiting() bool       { return w.alive() && w&statusBits != runnable }

// jvmti returns the status, with the flags that HotSpot reports of a live thread.
func (w word) jvmti() status.Word {
	if !w.alive() {
		return w.status()
	}
	return status.Word(w & (statusBits | interrupted | inNative))
}

// relocking reports whether the thread has left a wait set, and wants the lock back.
func (w word) relocking() bool { return w&(open|relocks) == relocks }

// settled returns w with its open wait ended.
func (w word) settled() word {
	rest := w &^ waitBits
	switch {
	case !w.has(relocks):
		return rest | runnable
	case w.has(word(status.BitInObjectWait)):
		return rest | relocks | contends | blocked
	}
	return rest | relocks | contends | parked
}

// permitted returns w after a permit has arrived.
func (w word) permitted() word {
	switch {
	case w.has(open | onPermit):
		return w.settled() | signalled
	case w.alive():
		return w | permit
	}
	return w
}

// state is the atomic that holds a word. Its methods are the transitions.
type state struct{ v prim.Uint32 }

func (s *state) load() word { return word(s.v.Load()) }

func (s *state) swap(old, next word) bool { return s.v.CompareAndSwap(uint32(old), uint32(next)) }

// set sets flags that are not part of the wait, and returns the previous word.
func (s *state) set(flags word) word { return word(s.v.Or(uint32(flags))) }

// clear undoes set.
func (s *state) clear(flags word) { s.v.And(^uint32(flags)) }

// take clears a flag that only the thread itself clears, and reports whether
// it was set.
func (s *state) take(flag word) bool {
	if !s.load().has(flag) {
		return false
	}
	s.v.Add(-uint32(flag))
	return true
}

// start reports whether it moved the thread from NEW to RUNNABLE.
func (s *state) start() bool {
	for w := s.load(); w.status() == status.WordNew; w = s.load() {
		if s.swap(w, w|runnable) {
			return true
		}
	}
	return false
}

// prepare begins a wait, unless a flag or permit that would end it is there.
func (s *state) prepare(wait word) bool {
	for {
		w := s.load()
		if w>>endsShift&wait&(onInterrupt|onPermit) != 0 {
			return false
		}
		if s.swap(w, w&^waitBits|wait) {
			return true
		}
	}
}

// settle reports whether it ended an open wait. The outcome is signalled,
// timedOut, or 0 for any other cause.
func (s *state) settle(outcome word) bool {
	for w := s.load(); w.has(open); w = s.load() {
		if s.swap(w, w.settled()|outcome) {
			return true
		}
	}
	return false
}

// unpark grants the permit, and reports whether that settled a wait.
func (s *state) unpark() bool {
	for {
		// The swap happens even if the permit is there already: it is what
		// orders the caller's writes before the Park that takes the permit.
		w := s.load()
		if s.swap(w, w.permitted()) {
			return w.has(open | onPermit)
		}
	}
}

// interrupt sets the flag, grants the permit, and reports whether it settled a
// wait. If there are hooks it does nothing, and ok is false, unless the caller
// has locked them.
func (s *state) interrupt(hooksLocked bool) (settled, ok bool) {
	for {
		w := s.load()
		if w.has(hooked) && !hooksLocked {
			return false, false
		}
		next := w.permitted()&^hooked | interrupted
		if next.has(open | onInterrupt) {
			next = next.settled()
		}
		if s.swap(w, next) {
			return w.has(open | onInterrupt), true
		}
	}
}

// resume makes a thread whose wait is not open RUNNABLE, and returns its word.
func (s *state) resume() word {
	w := s.load()
	if !w.waiting() {
		return w
	}
	return word(s.v.Add(uint32(runnable - w&waitBits&^timedOut))) // Only the flags can change meanwhile.
}

// terminate ends a RUNNABLE thread. Its interrupt flag outlives it.
func (s *state) terminate() {
	s.v.Add(uint32(word(status.WordTerminated) - s.load()&waitBits))
}

// markCharged sets charged if the thread contends, and reports whether that changed it.
func (s *state) markCharged() bool {
	for w := s.load(); w&(contends|charged) == contends; w = s.load() {
		if s.swap(w, w|charged) {
			return true
		}
	}
	return false
}

// pin returns the word, and sets pinned in it if the thread is waiting.
func (s *state) pin() word {
	for {
		if w := s.load(); !w.waiting() || s.swap(w, w|pinned) {
			return w
		}
	}
}

// Status returns one of the nine words.
func (t *Thread) Status() status.Word { return t.state.load().status() }

// JVMTIState returns Status with the interrupted and in-native bits.
func (t *Thread) JVMTIState() status.Word { return t.state.load().jvmti() }
