package locks

import (
	"math"

	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/race"
	"github.com/jthreads/jthreads/internal/thread"
	"github.com/jthreads/jthreads/internal/waitq"
)

// A lock implements both public locks, and has their address, by which dumps know
// it. A ReentrantLock never has readers.
//
// While a release has nobody to wake, taking and releasing are one
// compare-and-swap each. Everything else happens between freeze and thaw, where
// the word stands still and the queue can be consulted.
//
// A release admits the readers at the front of the queue outright. A writer
// there, the successor, is only woken, and the lock stays free for anyone: a
// running thread gets through many times before a sleeping one could. A successor
// that loses goes back to the front, and after maxLosses is handed the lock, so
// nobody starves. On a fair lock only the Try calls compete with it.
type lock struct {
	written, read race.Edge // released by writers, and by readers

	word   prim.Uint64
	holds  prim.Var[ownerHolds]        // used by the owner alone
	owner  prim.Pointer[thread.Thread] // the last to own it; may lag behind the word
	reader prim.Pointer[readHolds]     // the last to read it, which then needs no lookup

	public  prim.Pointer[prim.Var[any]] // set once it has a condition
	fair    prim.Var[bool]
	mu      waitq.Mutex
	awake   prim.Var[bool] // the successor is competing, so a release wakes nobody
	waiters waitq.Queue[request]
}

// ownerHolds is what an owner has beyond one write hold.
type ownerHolds struct {
	reentries uint32
	reading   bool // whether it has read holds, which the word does not count
}

func (h ownerHolds) single() bool { return h.reentries == 0 && !h.reading }

// A request is what a thread waits for.
type request struct {
	writer   *thread.Thread // nil for a reader
	starving bool
}

const (
	maxLosses = 3
	maxHolds  = math.MaxInt32
)

// uninterruptible is how Lock and RLock wait.
var uninterruptible = thread.Queued.Uninterruptible()

func (l *lock) load() word { return word(l.word.Load()) }

func (l *lock) swap(old, next word) bool { return l.word.CompareAndSwap(uint64(old), uint64(next)) }

// OwnerKey implements thread.Lock.
func (l *lock) OwnerKey() thread.Key { return l.load().owner() }

// Public returns the public lock, which a dump cannot learn from the blocker of
// a signalled waiter. l must have a condition.
func (l *lock) Public() any { return l.public.Load().Get() }

// freeze locks the mutex, and returns a word that only the caller can change.
func (l *lock) freeze() word {
	l.mu.Lock()
	return l.guard()
}

func (l *lock) guard() word { return word(l.word.Or(uint64(guarded))) }

// thaw undoes freeze. It stores w, having let in whoever w allows.
func (l *lock) thaw(w word) {
	w = l.admit(w)
	l.publish(w, l.waiters.Len() > 0)
	l.mu.Unlock()
}

// publish stores w, guarded if a release would have to wake a queued thread or
// a newcomer would have to defer to the successor.
func (l *lock) publish(w word, queued bool) {
	guard := queued
	if l.awake.Get() {
		guard = l.fair.Get() || w.has(shared)
	}
	if w &^= guarded; guard {
		w |= guarded
	}
	l.word.Store(uint64(w))
}

// admit grants the waiters that the frozen word w allows, and returns the result.
func (l *lock) admit(w word) word {
	for !w.has(exclusive) && !l.awake.Get() && l.waiters.Len() > 0 {
		switch r := l.waiters.Front(); {
		case r.writer != nil && w.hasReaders():
			return w
		case !l.waiters.GrantFront(&l.mu, request{}): // It has just given up.
		case r.writer == nil:
			w = w.plusReader()
		case r.starving:
			w = ownedBy(r.writer.Key())
			l.noteOwner(r.writer)
		default:
			l.awake.Set(true)
		}
	}
	return w
}

// wait publishes the frozen word w, queues the caller, and returns frozen again.
func (l *lock) wait(w word, terms waitq.Terms, r request) (_ word, granted bool) {
	l.publish(w, true)
	terms.Lock = l
	_, granted = l.waiters.Wait(&l.mu, terms, r)
	return l.guard(), granted
}

// contended reports whether anyone waits for l, which is frozen.
func (l *lock) contended() bool { return l.awake.Get() || l.waiters.Len() > 0 }

func (l *lock) queueLength() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.awake.Get() {
		return l.waiters.Len() + 1
	}
	return l.waiters.Len()
}

// spin waits a moment for the holder to leave, as prim.Spin does. That is in vain
// while l is guarded, since the queue comes first.
func (l *lock) spin(round int) bool { return !l.load().has(guarded) && prim.Spin(round) }

// checkNotSuspended panics, naming the public call op, if waiting for l's owner
// could never end.
func (l *lock) checkNotSuspended(op string) {
	if key := l.OwnerKey(); key != 0 && thread.Current().Suspends(key) {
		panic(misuse(op, "this goroutine held the lock before Attach, and would wait for itself forever"))
	}
}

func misuse(op, cause string) error {
	return thread.Misuse(thread.ErrIllegalMonitorState, "%s: %s", op, cause)
}

const tooManyHolds = "the lock is held 2147483647 times, the limit"
