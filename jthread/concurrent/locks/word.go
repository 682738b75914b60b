package locks

import "github.com/jthreads/jthreads/internal/thread"

// A word is a snapshot of a lock's state: four flags under a number. The number
// counts the reading threads if the lock is shared. Otherwise it is the key of
// the owner, of the last owner if the lock is free, or 0.
type word uint64

const (
	exclusive word = 1 << iota // one thread owns the lock
	shared                     // readers hold it, and no writer
	awake                      // the successor is competing, so a release wakes nobody
	guarded                    // the word changes only under the lock's mutex

	numberShift      = iota
	oneReader   word = 1 << numberShift
)

// leftBy returns the word of a free lock whose last owner had key.
func leftBy(key thread.Key) word { return word(key) << numberShift }

func (w word) has(flags word) bool { return w&flags != 0 }
func (w word) free() bool          { return !w.has(exclusive | shared) }

// owner returns the owner's key, or 0.
func (w word) owner() thread.Key {
	if !w.has(exclusive) {
		return 0
	}
	return thread.Key(w >> numberShift)
}

// takenBy returns w, which is free, with an owner.
func (w word) takenBy(key thread.Key) word { return w&awake | leftBy(key) | exclusive }

// released returns w without its owner.
func (w word) released() word { return w &^ exclusive }

// plusReader returns w, which has no owner, with one more reader.
func (w word) plusReader() word {
	if !w.has(shared) {
		w = w&awake | shared
	}
	return w + oneReader
}

// minusReader undoes plusReader.
func (w word) minusReader() word {
	if w -= oneReader; w < oneReader {
		return w &^ shared
	}
	return w
}
