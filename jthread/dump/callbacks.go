package dump

import (
	"runtime"
	"runtime/metrics"

	"github.com/jthreads/jthreads/internal/goid"
	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/race"
	"github.com/jthreads/jthreads/internal/thread"
)

// The runtime's goroutines for finalizers and cleanups never exit, but a listing
// has them only while they run a callback. So an owner that a listing lacks may be
// one of those, and not have ended.

// These are told by a callback of our own, after the first collection. There is one
// goroutine for finalizers, but one for cleanups to every four processors.
var finalizerGoroutine, cleanupGoroutine prim.Uint64

func init() {
	type garbage [32]byte // too big to share an allocation
	runtime.SetFinalizer(new(garbage), func(*garbage) { finalizerGoroutine.Store(uint64(goid.Slow())) })
	runtime.AddCleanup(new(garbage), func(g *prim.Uint64) { g.Store(uint64(goid.Slow())) }, &cleanupGoroutine)
	if race.Enabled { // The first reading fills a map, in an order that the detector must see.
		metrics.Read([]metrics.Sample{{}})
	}
}

// runsCallbacks reports whether g is known to be such a goroutine.
func runsCallbacks(g goid.ID) bool {
	return uint64(g) == finalizerGoroutine.Load() || uint64(g) == cleanupGoroutine.Load()
}

// callbacks holds the runtime's counts. It counts a batch of cleanups as done after
// their goroutine has dropped out of listings, and before it is back.
type callbacks struct{ cleanupsDone, cleanupsQueued, finalizersQueued uint64 }

func countCallbacks() callbacks {
	race.Disable() // Reading takes a lock.
	defer race.Enable()
	samples := []metrics.Sample{
		{Name: "/gc/cleanups/executed:cleanups"}, {Name: "/gc/cleanups/queued:cleanups"}, {Name: "/gc/finalizers/queued:finalizers"},
	}
	metrics.Read(samples)
	return callbacks{samples[0].Value.Uint64(), samples[1].Value.Uint64(), samples[2].Value.Uint64()}
}

// abandoned reports whether owner has ended holding l. It held l after the count
// start was taken, and a later listing lacked it.
func abandoned(l thread.Lock, owner thread.Key, start callbacks) bool {
	g, plain := owner.Goroutine()
	before := countCallbacks()
	if l.OwnerKey() != owner {
		return false // It let go first.
	}
	if !plain {
		return true
	}
	// To hold l in one cleanup before the listing and in another now, a goroutine
	// must have finished a batch, and be in the middle of the next.
	after := countCallbacks()
	inCleanup := after.cleanupsDone != start.cleanupsDone && before.cleanupsDone != after.cleanupsQueued
	inFinalizer := after.finalizersQueued > 0 && finalizerGoroutine.Load() == 0
	return !inCleanup && !inFinalizer && !runsCallbacks(g)
}
