//go:build !(gc && !go1.28 && (amd64 || arm64 || 386) && !purego && !race && !asan && !msan && !jthreads_explore)

package park

import "github.com/jthreads/jthreads/internal/prim"

// Direct reports whether this build sleeps in the runtime's gopark, and not on a
// sync.Cond.
const Direct = false

// A sleeper is how Wait sleeps.
type sleeper struct{ cond prim.Cond }

func (p *Parker) initSleeper() { p.cond.Init((*condLock)(p)) }
func (p *Parker) sleep()       { p.cond.Wait() }
func (p *Parker) wakeSleeper() { p.cond.Signal() }

// condLock is the lock of a Parker's condition variable. Unlock runs once a
// Signal is sure to be heard, which is the time to tell Wake so.
type condLock Parker

// Lock reads what Wake wrote, because sync.Cond shows the detector no order.
func (p *condLock) Lock() { p.state.Load() }

func (p *condLock) Unlock() {
	if (*Parker)(p).take(onSleeper) {
		p.cond.Signal() // Wake came first.
	}
}
