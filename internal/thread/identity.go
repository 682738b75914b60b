package thread

import (
	"github.com/jthreads/jthreads/internal/goid"
	"github.com/jthreads/jthreads/internal/prim"
)

// A Key names a thread as the owner of a lock. It is never 0, never reused, and
// fits in KeyBits bits.
//
// A thread's key is its goroutine's id, so taking a lock looks nothing up and
// adopts nobody. An attached thread shares its goroutine, and so has a key of
// its own.
type Key uint64

const (
	// KeyBits is the width of a Key.
	KeyBits = 56

	attachedKey Key = 1 << (KeyBits - 1)
)

// Goroutine returns the goroutine that k names. It reports false for the key
// of an attached thread.
func (k Key) Goroutine() (goid.ID, bool) { return goid.ID(k), k&attachedKey == 0 }

// Key returns t's key. Another thread may ask only once t.Goroutine is not 0.
func (t *Thread) Key() Key { return t.key.Get() }

// indirect counts the attached threads by the low bits of goroutine id. A
// goroutine whose count is 0 knows its key without a look in the table.
var indirect [1 << 16]prim.Uint32

func init() {
	// Sending everyone the long way spares FastKey a check of its own.
	if !goid.FastWorks {
		for i := range indirect {
			indirect[i].Add(1)
		}
	}
}

// FastKey returns the caller's key, if Exact says so. The two are the usual
// case of CurrentKey, in parts small enough to be inlined in a fast path.
func FastKey() Key { return Key(prim.FastID()) }

// Keyed calls fast with x and the result of key, which is FastKey, and then slow
// if that reports false.
//
// Beside an uncontended compare-and-swap a call is a third of the cost, so a
// fast path must be inlined in the user's code. The compiler inlines no function
// with two calls in it, unless they are calls of its parameters; those it counts
// as cheap, and resolves and inlines in their turn.
func Keyed[T any](x *T, key func() Key, fast func(*T, Key) bool, slow func(*T, Key)) {
	if k := key(); !fast(x, k) {
		slow(x, k)
	}
}

// Exact reports whether k, a result of FastKey, is the caller's key.
func (k Key) Exact() bool { return indirect[uint16(k)].Peek() == 0 }

// Checked returns the caller's key, given the result of FastKey.
func (k Key) Checked() Key {
	if indirect[uint16(k)].Peek() == 0 {
		return k
	}
	return slowKey()
}

// CurrentKey returns the caller's key. It adopts nobody.
func CurrentKey() Key { return FastKey().Checked() }

func slowKey() Key {
	id := prim.FastID()
	if !goid.FastWorks {
		id = goid.Slow()
	}
	t := probe(goroutines.shard(id).head(id), id) // as Current does, to save a call
	if t == nil {
		if t = goroutines.find(id); t == nil {
			return Key(id)
		}
	}
	return t.Key()
}

func currentID() goid.ID {
	if goid.FastWorks {
		return prim.FastID()
	}
	return goid.Slow()
}

// Lookup returns the caller's thread, or nil if it has not been adopted.
func Lookup() *Thread {
	if goid.FastWorks {
		return goroutines.find(prim.FastID())
	}
	return goroutines.find(goid.Slow())
}

// Current returns the caller's thread, adopting a plain goroutine.
func Current() *Thread {
	if id := prim.FastID(); goid.FastWorks {
		if t := probe(goroutines.shard(id).head(id), id); t != nil {
			return t
		}
	}
	return lookupOrAdopt()
}

func lookupOrAdopt() *Thread {
	if t := Lookup(); t != nil {
		return t
	}
	return adopt(currentID())
}
