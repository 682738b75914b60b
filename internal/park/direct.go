//go:build gc && !go1.28 && (amd64 || arm64 || 386) && !purego && !race && !asan && !msan && !jthreads_explore

package park

import (
	"unsafe"

	"github.com/jthreads/jthreads/internal/gopark"
)

// Direct reports whether this build sleeps in the runtime's gopark, at two thirds
// of the cost of a channel, and not on a sync.Cond.
const Direct = true

// A sleeper is how Wait sleeps.
type sleeper struct{ g gopark.G }

func (*Parker) initSleeper() {}

func (p *Parker) sleep() { gopark.Park(commit, unsafe.Pointer(p)) }

func commit(g gopark.G, parker unsafe.Pointer) (sleeps bool) {
	p := (*Parker)(parker)
	p.g = g
	return !p.take(onSleeper)
}

func (p *Parker) wakeSleeper() { gopark.Ready(p.g) }
