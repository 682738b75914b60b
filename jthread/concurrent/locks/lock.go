package locks

import (
	"iter"
	"math"

	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/race"
	"github.com/jthreads/jthreads/internal/thread"
	"github.com/jthreads/jthreads/internal/waitq"
	"github.com/jthreads/jthreads/jthread"
)

// A lock implements both public locks. A ReentrantLock never has readers. A method
// that may wait is given self, the lock as dumps follow it.
//
// While a release has nobody to wake, taking and releasing are one
// compare-and-swap each. Everything else happens between freeze and thaw, where
// the word stands still and the queue can be read.
//
// A release admits the readers at the front of the queue outright. A writer
// there, the successor, is only woken, and the lock stays free for anyone: a
// running thread gets through many times before a sleeping one could. A successor
// that loses goes back to the front, and after waitq.MaxLosses is handed the lock,
// so nobody starves. On a fair lock only the Try calls compete with it.
type lock struct {
	written, read race.Edge // released by writers, and by readers

	// moreReads counts the read holds that the word does not: all of the owner's, and
	// all but the first of a reader's.
	moreReads prim.Uint64

	fair      prim.Var[bool]
	successor prim.Var[*thread.Thread] // while it competes, a release wakes nobody
	waiters   waitq.Queue[request]
	reader    prim.Pointer[readHolds] // the last to read it, which then needs no lookup

	// What a fast path uses comes last, to share a cache line with the data after it.
	word  waitq.Word                  // its mutex guards successor and waiters too
	holds prim.Var[ownerHolds]        // used by the owner alone
	owner prim.Pointer[thread.Thread] // the last to own it; may lag behind the word

	ownerHint prim.Uint32 // the low bits of its key, which spare others a swap that would fail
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

const maxHolds = math.MaxInt32

// uninterruptible is how Lock and RLock wait.
var uninterruptible = thread.Terms{}.Uninterruptible()

func (l *lock) load() word { return word(l.word.Load()) }

func (l *lock) swap(old, next word) bool { return l.word.CompareAndSwap(uint64(old), uint64(next)) }

func (l *lock) ownerKey() thread.Key { return l.load().owner() }

// freeze locks the mutex, and returns the word, which only set can then change.
func (l *lock) freeze() word {
	l.word.Freeze()
	return word(l.word.Get())
}

func (l *lock) set(w word) { l.word.Set(uint64(w)) }

// thaw lets in whoever the word allows, and undoes freeze. The word stays frozen if
// a release would have to wake a queued thread, or a newcomer would have to defer to
// the successor.
func (l *lock) thaw() {
	w := l.admit(word(l.word.Get()))
	l.set(w)
	if l.awake() {
		l.word.Thaw(l.fair.Get() || w.has(shared))
	} else {
		l.word.Thaw(l.waiters.Len() > 0)
	}
}

// A guard is a lock as the waitq.Guard of its queues.
type guard lock

func (g *guard) Lock()   { (*lock)(g).freeze() }
func (g *guard) Unlock() { (*lock)(g).thaw() }

// admit grants the waiters that the frozen word w allows, and returns the result.
func (l *lock) admit(w word) word {
	for !w.has(exclusive) && !l.awake() && l.waiters.Len() > 0 {
		switch r := l.waiters.Front(); {
		case r.writer != nil && w.hasReaders():
			return w
		case !l.waiters.GrantFront(&l.word.Mutex, request{}): // It has just given up.
		case r.writer == nil:
			w = w.plusReader()
		case r.starving:
			w = ownedBy(r.writer.Key())
			l.noteOwner(r.writer)
		default:
			l.successor.Set(r.writer)
		}
	}
	return w
}

// release sets w, from which the caller has removed its hold on the frozen l.
func (l *lock) release(w word) {
	l.set(w)
	if thread.Profiling() && (w.free() || l.load().has(exclusive)) { // the writer, or the last reader
		l.waiters.Charge()
	}
}

func forLock(self thread.Lock) thread.Reason {
	return thread.Reason{Kind: thread.ForLock, Blocker: self.Public(), Lock: self}
}

func (l *lock) awake() bool { return l.successor.Get() != nil }

// contended reports whether anyone waits for l, which is frozen.
func (l *lock) contended() bool { return l.awake() || l.waiters.Len() > 0 }

func (l *lock) queueLength() int {
	l.word.Mutex.Lock()
	defer l.word.Mutex.Unlock()
	if l.awake() {
		return l.waiters.Len() + 1
	}
	return l.waiters.Len()
}

func (l *lock) queuedThreads() []*jthread.Thread {
	l.word.Mutex.Lock()
	defer l.word.Mutex.Unlock()
	return listThreads(l.successor.Get(), l.waiters.Threads())
}

// listThreads returns first, unless it is nil, and the rest.
func listThreads(first *thread.Thread, rest iter.Seq[*thread.Thread]) (threads []*jthread.Thread) {
	if first != nil {
		threads = append(threads, (*jthread.Thread)(first))
	}
	for t := range rest {
		threads = append(threads, (*jthread.Thread)(t))
	}
	return threads
}

// checkNotSuspended panics, naming the public call op, if waiting for l's owner
// could never end.
func (l *lock) checkNotSuspended(op string) {
	if key := l.ownerKey(); key != 0 && thread.Current().Suspends(key) {
		panic(misuse(op, "this goroutine held the lock before Attach, and would wait for itself forever"))
	}
}

func misuse(op, cause string) error {
	return thread.Misuse(thread.ErrIllegalMonitorState, "%s: %s", op, cause)
}

const tooManyHolds = "the lock is held 2147483647 times, the limit"
