package locks

import (
	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/thread"
)

// readHolds counts one thread's read holds by lock. Other threads look only at
// its key.
type readHolds struct {
	key    prim.Var[thread.Key]
	lock   *lock // most threads read one lock at a time
	count  int
	others map[*lock]int
	seen   word     // an open word that a lock had without this thread, to spare a load
	_      [24]byte // to a cache line
}

var myReadHolds = thread.Local[*readHolds]{Initial: func() *readHolds {
	h := &readHolds{seen: shared}
	h.key.Set(thread.CurrentKey())
	return h
}}

// belongsTo reports whether h, which may be nil, is that of the thread with key.
func (h *readHolds) belongsTo(key thread.Key) bool { return h != nil && h.key.Get() == key }

// The usual life of a hold, in steps small enough to be inlined.

func (h *readHolds) none() bool        { return h.lock == nil && len(h.others) == 0 }
func (h *readHolds) setOnly(l *lock)   { h.lock, h.count = l, 1 }
func (h *readHolds) only(l *lock) bool { return h.lock == l && h.count == 1 }
func (h *readHolds) dropOnly()         { h.lock = nil }

func (h *readHolds) on(l *lock) int {
	switch {
	case h.lock == l:
		return h.count
	case len(h.others) == 0:
		return 0
	}
	return h.others[l]
}

// set records n holds on l. With none, it keeps no reference to l.
func (h *readHolds) set(l *lock, n int) {
	switch {
	case h.lock == l && n == 0:
		h.lock = nil
	case h.lock == l || h.none():
		h.lock, h.count = l, n
	default:
		h.setOther(l, n)
	}
}

func (h *readHolds) setOther(l *lock, n int) {
	if n == 0 {
		delete(h.others, l)
		return
	}
	if h.others == nil {
		h.others = make(map[*lock]int)
	}
	h.others[l] = n
}
