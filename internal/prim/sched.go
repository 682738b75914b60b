//go:build !jthreads_explore

package prim

import (
	"math/rand/v2"
	"runtime"

	"github.com/jthreads/jthreads/internal/goid"
)

// A Runner is the body of a goroutine.
type Runner interface{ Run() }

// Go runs r on a new goroutine.
func Go(r Runner) { go r.Run() }

// Yield lets other goroutines run.
func Yield() { runtime.Gosched() }

// FastID returns the caller's goroutine id, provided [goid.FastWorks].
func FastID() goid.ID { return goid.Fast() }

// Spinning is the one policy for whoever finds something held: look again a few
// times, soon at first and then less often, and then block. It lasts a few
// microseconds in all.
const (
	spinRounds = 3
	firstPause = 500 // iterations; each later one is four times as long
)

// parallel is off on one processor, where a holder cannot run while others spin.
var parallel Switch

func init() { parallel.Set(Parallel()) }

// Spin busy-waits, touching no shared memory, and reports true. It reports false
// once the caller, counting rounds from 0, should block.
func Spin(round int) bool {
	if round < spinRounds && parallel.On() {
		for range firstPause << (2 * round) { //nolint:revive // The delay is the point, and the compiler keeps it.
		}
		return true
	}
	// GOMAXPROCS can change, but reading it takes the scheduler's lock.
	if rand.Uint32()%64 == 0 && parallel.On() != Parallel() {
		parallel.Set(!parallel.On())
	}
	return false
}

// BackOff is a round of Spin after a compare-and-swap has lost a race. It skips
// the first, because taking turns is cheaper than passing a cache line to and fro.
func BackOff() { Spin(1) }
