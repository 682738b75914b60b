package goid

import (
	"iter"
	"sync/atomic"

	"github.com/jthreads/jthreads/internal/race"
)

// g mirrors the start of the runtime's structure for a goroutine. The runtime
// marks it dead when the goroutine exits, and later reuses it under a new id.
type g struct {
	_      [18]uintptr
	status atomic.Uint32
	_      uint32
	id     atomic.Uint64
}

// The runtime's numbers for two statuses, which debuggers rely on too. The
// goroutine that serves calls from C has another between calls.
const (
	running = 2
	dead    = 6
)

// A Handle lets any goroutine see whether another has exited.
type Handle struct {
	g  *g
	id ID
}

// HandlesWork reports whether [Self] can be used on this version of Go, whose g
// may differ from ours.
var HandlesWork = FastWorks && getg() != nil && followsACoroutine()

// followsACoroutine tries a Handle on the one kind of goroutine whose every step
// its creator can wait for, the exit included.
func followsACoroutine() bool {
	next, stop := iter.Pull(func(yield func(Handle) bool) {
		if h := Self(); h.id == Slow() && h.g.status.Load() == running {
			yield(h)
		}
	})
	h, ok := next()
	ok = ok && !h.Exited()
	stop()
	return ok && h.Exited()
}

// Self returns a Handle on the caller, provided [HandlesWork].
func Self() Handle {
	race.Disable()
	defer race.Enable()
	g := getg()
	return Handle{g, ID(g.id.Load())}
}

// Exited reports whether h's goroutine has exited. It stops nobody, and may miss
// an exit while the g is being reused.
func (h Handle) Exited() bool {
	race.Disable()
	defer race.Enable()
	return ID(h.g.id.Load()) != h.id || h.g.status.Load() == dead
}
