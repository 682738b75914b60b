//go:build jthreads_explore

package explore_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/explore"
	"github.com/jthreads/jthreads/jthread/concurrent/locks"
)

// newPermits returns a fair semaphore with no permits, in both modes.
func newPermits() *locks.Synchronizer {
	add := func(s *locks.Synchronizer, n int64) bool {
		for {
			if have := s.State(); have+n < 0 || s.CompareAndSetState(have, have+n) {
				return have+n >= 0
			}
		}
	}
	take := func(s *locks.Synchronizer, n int64) bool { return !s.HasQueuedPredecessors() && add(s, -n) }
	return locks.NewSynchronizer(0, locks.Rules{
		TryAcquire: take, TryRelease: add, TryReleaseShared: add,
		TryAcquireShared: func(s *locks.Synchronizer, n int64) int64 { return map[bool]int64{true: 1, false: -1}[take(s, n)] },
	})
}

// One release is for a waiter and a newcomer. Stranding either would be a deadlock.
func TestSharedReleasePassesOn(t *testing.T) {
	explore.Check(t, explore.Scenario{Preemptions: 3, Body: func(r *explore.Run) {
		s := newPermits()
		r.Setup(func() {
			r.Thread("waiter", func() { s.AcquireShared(1) })
			r.Settle()
		})
		r.Thread("newcomer", func() { s.AcquireShared(1) })
		s.ReleaseShared(2)
		r.Wait()
		require.Zero(r, s.State())
	}})
}

// The second release comes while the first thread in line is trying.
func TestReleaseDuringATryIsNeverLost(t *testing.T) {
	for name, wants := range map[string][]int64{"it tries again": {2}, "it passes on": {1, 1}} {
		t.Run(name, func(t *testing.T) {
			explore.Check(t, explore.Scenario{Preemptions: 3, Body: func(r *explore.Run) {
				s := newPermits()
				r.Setup(func() {
					for _, n := range wants {
						r.Thread("waiter", func() { s.Acquire(n) })
						r.Settle()
					}
				})
				s.Release(1)
				s.Release(1)
				r.Wait()
				require.Zero(r, s.State())
			}})
		})
	}
}

func TestFirstInLineThatGivesUpLetsTheNextTry(t *testing.T) {
	againstEachRival(t, 2, func(r *explore.Run, q *quitter) {
		s := newPermits()
		q.queueUp(func() {
			if q.call(func(d time.Duration) (bool, error) { return s.TryAcquireTimeout(2, d) },
				func(ctx context.Context) error { return s.AcquireContext(ctx, 2) }) {
				s.Release(2)
			}
		}, func() { s.Acquire(1) })
		s.Release(1) // too little for the quitter
		left := int64(0)
		if len(s.QueuedThreads()) == 2 {
			s.Release(1)
			left++
		}
		q.granted()
		r.Wait()
		require.Equal(r, left, s.State())
		require.Empty(r, s.QueuedThreads())
	})
}
