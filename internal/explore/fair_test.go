//go:build jthreads_explore

package explore_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/explore"
	"github.com/jthreads/jthreads/jthread/concurrent"
	"github.com/jthreads/jthreads/jthread/concurrent/locks"
)

// A newcomer arrives at every point of the releases that a waiter needs.
func TestFairSemaphoreIsNeverOvertaken(t *testing.T) {
	explore.Check(t, explore.Scenario{Preemptions: 3, Body: func(r *explore.Run) {
		s, turns := concurrent.NewFairSemaphore(0), new(guardedCount)
		r.Setup(func() {
			r.Thread("waiter", func() { s.AcquireUninterruptibly(2); turns.Set(1); s.Release(1) })
			r.Settle()
		})
		r.Thread("newcomer", func() { s.AcquireUninterruptibly(1); require.Equal(r, 1, turns.Get()) })
		s.Release(1)
		s.Release(1)
	}})
}

// A reader and a writer arrive while the writer ahead of them is being woken.
func TestFairRWLockIsNeverOvertaken(t *testing.T) {
	explore.Check(t, explore.Scenario{Preemptions: 2, Body: func(r *explore.Run) {
		l, turns := locks.NewFairRWLock(), new(guardedCount)
		r.Setup(func() {
			l.RLock()
			r.Thread("waiter", func() { l.Lock(); turns.bumpAndUnlock(l) })
			r.Settle()
		})
		r.Thread("reader", func() { l.RLock(); require.Equal(r, 1, turns.Get()); l.RUnlock() })
		l.RUnlock()
		l.Lock()
		require.Equal(r, 1, turns.Get())
		l.Unlock()
	}})
}
