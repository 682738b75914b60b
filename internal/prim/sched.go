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

// spinRounds is how often a contender looks again before it blocks. It is zero
// on one processor, where the holder cannot run meanwhile.
var spinRounds Uint32

func init() { countSpinRounds() }

func countSpinRounds() {
	var rounds uint32
	if min(runtime.GOMAXPROCS(0), runtime.NumCPU()) > 1 {
		rounds = 3
	}
	if spinRounds.Load() != rounds {
		spinRounds.Store(rounds)
	}
}

// Spin busy-waits for the holder of a user's lock, touching no shared memory, and
// reports true. It reports false once the caller, counting rounds from 0, should
// block. The first look comes soon, since the holder may have work to do outside.
func Spin(round int) bool { return spin(round, 500<<(2*round)) }

// BackOff is Spin for state that is busy for a few instructions at a time. Every
// round is long, because taking turns is cheaper than passing a cache line to and fro.
func BackOff(round int) bool { return spin(round, 4000) }

func spin(round, iterations int) bool {
	if round < int(spinRounds.Load()) {
		for range iterations { //nolint:revive // The delay is the point, and the compiler keeps it.
		}
		return true
	}
	// GOMAXPROCS can change, but reading it takes the scheduler's lock.
	if rand.Uint32()%64 == 0 {
		countSpinRounds()
	}
	return false
}
