package locks

import (
	"github.com/jthreads/jthreads/internal/thread"
	"github.com/jthreads/jthreads/internal/waitq"
)

// A word is a snapshot of a lock's state: two flags under a number.
//
//	exclusive   the number is the owner's key
//	shared      it counts the reading threads, which may be none
//	neither     the lock is free, and it is the last owner's key or 0
type word uint64

const (
	exclusive word = 1 << iota
	shared

	numberShift      = iota
	oneReader   word = 1 << numberShift

	frozen word = waitq.Frozen // the word changes only under the lock's mutex
)

// leftBy returns the word of a free lock whose last owner had key.
func leftBy(key thread.Key) word { return word(key) << numberShift }

func ownedBy(key thread.Key) word { return leftBy(key) | exclusive }

func (w word) has(flags word) bool { return w&flags != 0 }
func (w word) hasReaders() bool    { return w.has(shared) && w&^frozen >= oneReader }
func (w word) free() bool          { return !w.has(exclusive) && !w.hasReaders() }

// open reports whether readers may come and go without a look at the queue.
func (w word) open() bool { return w&(shared|frozen) == shared }

// owner returns the owner's key, or 0.
func (w word) owner() thread.Key {
	if !w.has(exclusive) {
		return 0
	}
	return thread.Key(w &^ frozen >> numberShift)
}

// readers returns the number of reading threads, other than the owner.
func (w word) readers() uint64 {
	if !w.has(shared) {
		return 0
	}
	return uint64(w &^ frozen >> numberShift)
}

// released returns w without its owner.
func (w word) released() word { return w &^ exclusive }

// plusReader returns w, which has no owner, with one more reader.
func (w word) plusReader() word {
	if !w.has(shared) {
		w = shared
	}
	return w + oneReader
}

// minusReader undoes plusReader.
func (w word) minusReader() word { return w - oneReader }
