package locks_test

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/internal/waitq/waitqtest"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/concurrent/locks"
	"github.com/jthreads/jthreads/status"
)

// newPermits returns a semaphore, in both modes. Each attempt first asks may.
func newPermits(permits int64, may func(s *locks.Synchronizer, n int64) bool) *locks.Synchronizer {
	take := func(s *locks.Synchronizer, n int64) int64 {
		for allowed := may(s, n); allowed; {
			if have := s.State(); have < n || s.CompareAndSetState(have, have-n) {
				return have - n
			}
		}
		return -1
	}
	give := func(s *locks.Synchronizer, n int64) bool {
		for have := s.State(); !s.CompareAndSetState(have, have+n); {
			have = s.State()
		}
		return true
	}
	return locks.NewSynchronizer(permits, locks.Rules{
		TryAcquire: func(s *locks.Synchronizer, n int64) bool { return take(s, n) >= 0 },
		TryRelease: give, TryAcquireShared: take, TryReleaseShared: give,
	})
}

func always(*locks.Synchronizer, int64) bool     { return true }
func inTurn(s *locks.Synchronizer, _ int64) bool { return !s.HasQueuedPredecessors() }

func exclusively(s *locks.Synchronizer, n int64) *waitqtest.Call {
	return waitqtest.Go(func() error { return s.AcquireInterruptibly(n) })
}

func sharing(s *locks.Synchronizer, n int64) *waitqtest.Call {
	return waitqtest.Go(func() error { return s.AcquireSharedInterruptibly(n) })
}

func TestSynchronizerObeysTheWaitingRules(t *testing.T) {
	for _, mode := range []string{"exclusive", "shared"} {
		t.Run(mode, func(t *testing.T) {
			waitqtest.Check(t, func(t *testing.T) waitqtest.Subject {
				s := newPermits(1, inTurn)
				plain, withContext, timed, release := s.AcquireInterruptibly, s.AcquireContext, s.TryAcquireTimeout, s.Release
				if mode == "shared" {
					plain, withContext, timed, release = s.AcquireSharedInterruptibly, s.AcquireSharedContext, s.TryAcquireSharedTimeout, s.ReleaseShared
				}
				return waitqtest.Subject{
					Blocker: s,
					Plain:   func() error { return plain(2) },
					Context: func(ctx context.Context) error { return withContext(ctx, 2) },
					Timed:   func(d time.Duration) (bool, error) { return timed(2, d) },
					Allow:   func() { release(1) },
					Verify: func(through bool) {
						require.Equal(t, map[bool]int64{false: 2}[through], s.State())
						require.Empty(t, s.QueuedThreads())
						require.False(t, s.HasQueuedPredecessors())
					},
				}
			})
		})
	}
}

func TestNewcomerTriesFirstAndThenOnlyTheFirstInLine(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var smallTries atomic.Int32
		s := newPermits(0, func(_ *locks.Synchronizer, n int64) bool { smallTries.Add(int32(n % 2)); return true })
		large, small := sharing(s, 4), sharing(s, 1)
		s.ReleaseShared(3)
		small.Waits(t, status.WordParked, s)
		require.Equal(t, int32(1), smallTries.Load())
		require.Equal(t, threadsOf(large, small), s.QueuedThreads())
		require.True(t, s.HasQueuedPredecessors())

		sharing(s, 2).Returns(t, nil)
		large.Interrupt()
		small.Returns(t, nil)
	})
}

func TestSharedReleasePassesOnUpToAnExclusiveWaiter(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newPermits(0, inTurn)
		calls := []*waitqtest.Call{sharing(s, 1), sharing(s, 1), exclusively(s, 1), sharing(s, 1), sharing(s, 0)}
		for _, passed := range []int{2, 3, 5} {
			s.ReleaseShared(map[bool]int64{true: 4}[passed == 2])
			synctest.Wait()
			require.Equal(t, threadsOf(calls[passed:]...), s.QueuedThreads())
		}
	})
}

func TestPlainAcquireKeepsItsPlaceAndTheFlag(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newPermits(0, always)
		calls := []*waitqtest.Call{waitqtest.Do(func() { s.Acquire(1) }), waitqtest.Do(func() { s.AcquireShared(1) })}
		for _, c := range calls {
			c.Interrupt()
			s.Release(0)
			c.Waits(t, status.WordParked, s)
			s.Release(1)
			c.Returns(t, nil)
			require.True(t, c.IsInterrupted())
		}
	})
}

func TestTimeoutSpansEveryTry(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newPermits(0, always)
		c := waitqtest.Go(func() error { return waitqtest.Outcome(s.TryAcquireTimeout(1, 3)) })
		for range 3 {
			s.Release(0)
			c.Waits(t, status.WordParkedTimed, s)
			time.Sleep(time.Nanosecond)
		}
		c.Returns(t, waitqtest.ErrTimedOut)
	})
}

func TestRuleThatFailsStrandsNobody(t *testing.T) {
	for name, fail := range map[string]func(){"panic": func() { panic("rule") }, "Goexit": runtime.Goexit} {
		waitqtest.Bubble(t, name, func(t *testing.T) {
			s := newPermits(0, func(s *locks.Synchronizer, n int64) bool {
				if n == 2 && s.State() > 0 {
					fail()
				}
				return true
			})
			first := jthread.Go(func() { s.Acquire(2) }, jthread.WithUncaughtHandler(func(*jthread.Thread, error) {}))
			synctest.Wait()
			second := exclusively(s, 1)
			s.Release(1)
			second.Returns(t, nil)
			require.Error(t, first.Err())
			require.Empty(t, s.QueuedThreads())
		})
	}
}

func TestReleaseWakesOnlyIfItsRuleSaysSo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := locks.NewSynchronizer(0, locks.Rules{
			TryAcquire: func(s *locks.Synchronizer, _ int64) bool { return s.State() == 1 },
			TryRelease: func(s *locks.Synchronizer, arg int64) bool { s.SetState(1); return []bool{false, true}[arg] },
		})
		c := exclusively(s, 0)
		require.False(t, s.Release(0))
		require.Panics(t, func() { s.Release(2) })
		c.Waits(t, status.WordParked, s)
		require.True(t, s.Release(1))
		c.Returns(t, nil)
	})
}

func TestRuleMayWaitForSomethingElse(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var inner locks.ReentrantLock
		s := newPermits(0, func(s *locks.Synchronizer, _ int64) bool {
			enough := s.State() > 0
			holding(&inner, nothing)()
			return enough
		})
		first, second := exclusively(s, 1), exclusively(s, 1)
		inner.Lock()
		s.Release(0)
		first.Waits(t, status.WordParked, &inner)
		require.Equal(t, threadsOf(first, second), s.QueuedThreads())

		s.Release(1) // after the rule has looked
		inner.Unlock()
		first.Returns(t, nil)
		s.Release(1)
		second.Returns(t, nil)
	})
}

func TestCallWithoutItsRulePanics(t *testing.T) {
	s := locks.NewSynchronizer(0, locks.Rules{})
	for text, call := range map[string]func(){
		"Acquire: the rule TryAcquire is nil":             func() { s.Acquire(1) },
		"AcquireShared: the rule TryAcquireShared is nil": func() { s.AcquireShared(1) },
		"Release: the rule TryRelease is nil":             func() { s.Release(1) },
		"ReleaseShared: the rule TryReleaseShared is nil": func() { s.ReleaseShared(1) },
	} {
		testkit.Misuse(t, jthread.ErrIllegalArgument, call, text)
	}
}

func TestSynchronizerStateOrdersAsAnAtomic(t *testing.T) {
	const threads, rounds = 4, 200
	s, count := newPermits(1, always), 0
	var wg sync.WaitGroup
	for range threads {
		wg.Go(func() {
			for range rounds {
				s.Acquire(1)
				count++
				runtime.Gosched()
				s.Release(1)
			}
		})
	}
	wg.Wait()
	testkit.AwaitStatus(t, jthread.Go(func() { count++; s.SetState(-1) }), status.WordTerminated)
	require.Equal(t, int64(-1), s.State())
	require.Equal(t, threads*rounds+1, count)
}

func TestSynchronizerHidesNoRace(t *testing.T) {
	s := locks.NewSynchronizer(0, locks.Rules{TryAcquire: always, TryRelease: always})
	for name, sides := range map[string][2]func(){
		"rules that leave the state alone": {func() { s.Release(1) }, func() { s.Acquire(1); s.QueuedThreads() }},
		"a failed swap":                    {func() { _ = s.CompareAndSetState(1, 2) }, func() { s.State() }},
		"the owner":                        {func() { s.SetOwner(jthread.Current()) }, func() { s.Owner() }},
	} {
		t.Run(name, func(t *testing.T) { waitqtest.Unordered(t, increment, sides[0], sides[1]) })
	}
}

func TestSynchronizerAllocatesNothingEvenToWait(t *testing.T) {
	ping, pong := newPermits(0, always), newPermits(0, inTurn)
	peer := jthread.Go(func() {
		for ping.AcquireInterruptibly(1) == nil {
			pong.ReleaseShared(1)
		}
	})
	defer func() { peer.Interrupt(); <-peer.Done() }()
	waitqtest.NoAllocs(t, func() {
		ping.Release(1)
		_, _ = pong.TryAcquireSharedTimeout(1, time.Minute)
	})
}
