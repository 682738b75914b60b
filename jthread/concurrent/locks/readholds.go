package locks

import "github.com/jthreads/jthreads/internal/thread"

// readHolds counts one thread's read holds by lock. Keeping them with the thread
// lets readers share nothing but the lock's word.
type readHolds struct {
	lock   *lock // most threads read one lock at a time
	count  int
	others map[*lock]int
}

var myReadHolds = thread.Local[*readHolds]{Initial: func() *readHolds { return new(readHolds) }}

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
	case h.lock == l || h.lock == nil && len(h.others) == 0:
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
