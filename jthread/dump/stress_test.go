//jvet:ignore waitloop These tests control when each wait ends.

package dump_test

import (
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/concurrent/locks"
	"github.com/jthreads/jthreads/jthread/dump"
	"github.com/jthreads/jthreads/monitor"
)

// Short-lived owners of every kind lock in one order, so there is never a cycle,
// nor an owner that has ended.
func TestOrderedLockingRaisesNoAlarm(t *testing.T) {
	var (
		last    monitor.Monitor
		ordered = []sync.Locker{new(monitor.Monitor), locks.NewFairLock(), new(locks.ReentrantRWLock)}
		stop    atomic.Bool
		workers sync.WaitGroup
	)
	job := func(r *rand.Rand) {
		for _, l := range ordered {
			if r.IntN(2) == 0 {
				l.Lock()
				defer l.Unlock()
				jthread.Yield()
			}
		}
		holding(&last, func() { last.NotifyAll(); _, _ = last.WaitTimeout(0) })
	}
	ways := []func(func()){
		func(f func()) { f() },
		func(f func()) { jthread.Attach(f) },
		func(f func()) { _ = jthread.Go(f).Join() },
		func(f func()) { var wg sync.WaitGroup; wg.Go(f); wg.Wait() },
	}
	for i := range 8 {
		r := rand.New(rand.NewPCG(1, uint64(i)))
		workers.Go(func() {
			for !stop.Load() {
				ways[i%len(ways)](func() { job(r) })
			}
		})
	}
	defer workers.Wait()
	defer stop.Store(true)

	// It goes on until it has seen enough contention to mean something.
	for owned, begun := 0, time.Now(); owned < 300 || time.Since(begun) < 400*time.Millisecond; {
		for range 10 {
			require.Empty(t, ids(dump.FindDeadlocks()...))
		}
		s := dump.Take()
		require.Empty(t, slices.Concat(s.Deadlocks, s.JoinCycles))
		for _, th := range s.Threads {
			if th.Wait == nil {
				continue
			}
			require.False(t, th.Wait.OwnerEnded, th)
			if th.Wait.Owner != 0 {
				owned++
				assert.True(t, slices.ContainsFunc(s.Threads, func(o dump.Thread) bool {
					return o.Goroutine == th.Wait.Owner && (th.Wait.Kind == dump.WaitJoin || slices.Contains(o.Locked, th.Wait.Object))
				}), "no entry holds what %v waits for", th)
			}
		}
	}
}
