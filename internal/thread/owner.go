package thread

import (
	"slices"
	"unsafe"

	"github.com/jthreads/jthreads/internal/goid"
)

// ThreadID returns the ID of the thread that k names. It returns 0 for a goroutine
// that has not been adopted, and may for a thread that has ended.
func (k Key) ThreadID() uint64 {
	if k&attachedKey != 0 {
		return uint64(k &^ attachedKey)
	}
	if t := k.Thread(); t != nil {
		return t.ID()
	}
	return 0
}

// Thread returns the live thread that k names, or nil.
func (k Key) Thread() *Thread {
	g, plain := k.Goroutine()
	if !plain {
		threads := live.snapshot(everyThread)
		if i := slices.IndexFunc(threads, func(t *Thread) bool { return t.ID() == k.ThreadID() }); i >= 0 {
			return threads[i]
		}
		return nil
	}
	t := goroutines.find(g)
	for t != nil && t.Key() != k {
		t = t.Outer()
	}
	if t != nil && t.IsAdopted() && goid.HandlesWork && (*adoptee)(unsafe.Pointer(t)).goroutine.Get().Exited() {
		return nil
	}
	return t
}
