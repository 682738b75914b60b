package thread_test

import (
	"bytes"
	"runtime"
	"runtime/pprof"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/pprof/profile"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/describe"
	"github.com/jthreads/jthreads/internal/goid"
	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/internal/thread"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/concurrent/locks"
	"github.com/jthreads/jthreads/monitor"
	"github.com/jthreads/jthreads/status"
)

// holdFor is how long a lock is held once all its waiters are asleep. The profile counts
// in processor ticks, so a little less than that may show.
const holdFor, atLeast = 10 * time.Millisecond, 9 * time.Millisecond

// charges turns the mutex profile on, and returns a function that says how much it has
// since charged to the wake-ups of parkers under the function culprit.
func charges(t *testing.T) func() time.Duration {
	old := runtime.SetMutexProfileFraction(1)
	t.Cleanup(func() { runtime.SetMutexProfileFraction(old) })
	total := func() (sum time.Duration) {
		var encoded bytes.Buffer
		require.NoError(t, pprof.Lookup("mutex").WriteTo(&encoded, 0))
		p, err := profile.Parse(&encoded)
		require.NoError(t, err)
		for _, s := range p.Sample {
			if passesThrough(s, ".culprit") && passesThrough(s, "(*Parker).Wake") && passesThrough(s, "sync.(*Mutex).Unlock") {
				sum += time.Duration(s.Value[1])
			}
		}
		return sum
	}
	before := total()
	return func() time.Duration { return total() - before }
}

func passesThrough(s *profile.Sample, function string) bool {
	return slices.ContainsFunc(s.Location, func(l *profile.Location) bool {
		return slices.ContainsFunc(l.Line, func(l profile.Line) bool { return strings.HasSuffix(l.Function.Name, function) })
	})
}

func culprit(release func()) { release() }

// awaitAsleepOnAMutex returns once the profile's clock is running for th.
func awaitAsleepOnAMutex(t *testing.T, th *jthread.Thread) {
	testkit.Eventually(t, "it sleeps on a mutex", func() bool {
		for id, trace := range goid.Stacks() {
			if id == (*thread.Thread)(th).Goroutine() {
				return describe.Trace(trace).Status() == "sync.Mutex.Lock" && bytes.Contains(trace, []byte("WaitProfiled"))
			}
		}
		return false
	})
}

// A taker is a sync.Locker whose Lock is some other way to get the lock.
type taker struct {
	sync.Locker
	take func()
}

func (t taker) Lock() { t.take() }

func TestMutexProfileChargesAHolderForItsWholeQueue(t *testing.T) {
	const waiters = 4
	m, l, fair, rw := new(monitor.Monitor), new(locks.ReentrantLock), locks.NewFairLock(), new(locks.ReentrantRWLock)
	for name, c := range map[string]struct{ holder, waiter sync.Locker }{
		"monitor":            {m, m},
		"lock":               {l, l},
		"fair lock":          {fair, fair},
		"interruptible":      {l, taker{l, func() { assert.NoError(t, l.LockInterruptibly()) }}},
		"timed":              {l, taker{l, func() { _, _ = l.TryLockTimeout(time.Hour) }}},
		"writer for writers": {rw, rw},
		"writer for readers": {rw, rw.RLocker()},
		"reader for writers": {rw.RLocker(), rw},
	} {
		t.Run(name, func(t *testing.T) {
			charged, start := charges(t), time.Now()
			c.holder.Lock()
			threads := make([]*jthread.Thread, waiters)
			for i := range threads {
				threads[i] = jthread.Go(func() { c.waiter.Lock(); defer c.waiter.Unlock() })
				awaitAsleepOnAMutex(t, threads[i])
			}
			time.Sleep(holdFor)
			culprit(c.holder.Unlock)
			most := waiters * time.Since(start) * 11 / 10
			for _, th := range threads {
				require.NoError(t, th.Join())
			}
			assert.GreaterOrEqual(t, charged(), waiters*atLeast)
			assert.LessOrEqual(t, charged(), most)
		})
	}
}

func TestMutexProfileChargesANotifierOnlyFromNotify(t *testing.T) {
	m, l := new(monitor.Monitor), new(locks.ReentrantLock)
	cond := l.NewCondition()
	for name, c := range map[string]struct {
		lock   sync.Locker
		wait   func() error
		notify func()
	}{"monitor": {m, m.Wait, m.Notify}, "condition": {l, cond.Await, cond.Signal}} {
		t.Run(name, func(t *testing.T) {
			charged := charges(t)
			th := jthread.Go(func() { c.lock.Lock(); defer c.lock.Unlock(); assert.NoError(t, c.wait()) })
			testkit.Eventually(t, "it waits", func() bool { return th.GetState() == status.Waiting })
			time.Sleep(2 * holdFor)

			c.lock.Lock()
			start := time.Now()
			culprit(c.notify)
			awaitAsleepOnAMutex(t, th)
			time.Sleep(holdFor)
			culprit(c.lock.Unlock)
			most := time.Since(start) * 11 / 10
			require.NoError(t, th.Join())
			assert.GreaterOrEqual(t, charged(), atLeast)
			assert.LessOrEqual(t, charged(), most)
		})
	}
}

func TestSleepingAndJoiningAreNotContention(t *testing.T) {
	charged := charges(t)
	sleeper := jthread.Go(func() { _ = jthread.Sleep(time.Hour) })
	joiner := jthread.Go(func() { _ = sleeper.Join() })
	testkit.AwaitStatus(t, sleeper, status.WordSleeping)
	testkit.AwaitStatus(t, joiner, status.WordInObjectWait)
	time.Sleep(holdFor)
	culprit(joiner.Interrupt)
	culprit(sleeper.Interrupt)
	require.NoError(t, joiner.Join())
	require.NoError(t, sleeper.Join())
	assert.Zero(t, charged())
}

func TestProfiledWaitInABubbleIsDurableAndNotCharged(t *testing.T) {
	charged := charges(t)
	for _, lock := range []sync.Locker{new(monitor.Monitor), new(locks.ReentrantLock), new(locks.ReentrantRWLock)} {
		synctest.Test(t, func(t *testing.T) {
			lock.Lock()
			for range 3 {
				jthread.Go(func() { lock.Lock(); defer lock.Unlock(); time.Sleep(time.Second) })
			}
			time.Sleep(time.Hour)
			culprit(lock.Unlock)
			time.Sleep(time.Hour)
			assert.Empty(t, jthread.All())
		})
	}
	assert.Zero(t, charged())
}

// A release wakes the whole queue to charge for it. Those who sleep on must still be
// ended by their timeouts and interrupts.
func TestChargedWaitCanStillGiveUp(t *testing.T) {
	charges(t)
	for _, spin := range []time.Duration{0, 20 * time.Millisecond} {
		l, release := locks.NewFairLock(), make(chan struct{})
		l.Lock()
		next := jthread.Go(func() { l.Lock(); defer l.Unlock(); <-release })
		testkit.AwaitStatus(t, next, status.WordParked)
		interrupted := jthread.Go(func() { assert.ErrorIs(t, l.LockInterruptibly(), jthread.ErrInterrupted) })
		testkit.AwaitStatus(t, interrupted, status.WordParked)
		timed := jthread.Go(func() {
			ok, err := l.TryLockTimeout(40 * time.Millisecond)
			assert.False(t, ok)
			assert.NoError(t, err)
		}, jthread.WithSpin(spin))
		testkit.Eventually(t, "it has waited", func() bool { return timed.GetState() != status.Runnable })
		l.Unlock()

		testkit.AwaitStatus(t, timed, status.WordTerminated)
		interrupted.Interrupt()
		require.NoError(t, interrupted.Join())
		close(release)
		require.NoError(t, next.Join())
	}
}

func TestLocksExcludeWhileTheProfileIsTurnedOnAndOff(t *testing.T) {
	charges(t)
	const rounds = 500
	m, l, rw := new(monitor.Monitor), new(locks.ReentrantLock), new(locks.ReentrantRWLock)
	impatient := taker{l, func() {
		for ok := false; !ok; {
			ok, _ = l.TryLockTimeout(20 * time.Microsecond)
		}
	}}
	for _, lock := range []sync.Locker{m, l, impatient, rw} {
		var count int
		var workers sync.WaitGroup
		for range 6 {
			workers.Go(func() {
				for range rounds {
					lock.Lock()
					if count++; count%50 == 0 {
						runtime.SetMutexProfileFraction(count / 50 % 3)
					}
					runtime.Gosched()
					lock.Unlock()
				}
			})
		}
		workers.Wait()
		assert.Equal(t, 6*rounds, count)
	}
}

func TestChargingAQueueDoesNotAllocate(t *testing.T) {
	if !goid.FastWorks {
		t.Skip("reading a goroutine's id from its stack allocates")
	}
	old := runtime.SetMutexProfileFraction(1 << 30) // on, with next to no samples
	defer runtime.SetMutexProfileFraction(old)
	m, l := new(monitor.Monitor), new(locks.ReentrantLock)
	cond := l.NewCondition()
	for name, c := range map[string]struct {
		lock   sync.Locker
		wait   func() error
		notify func()
	}{"monitor": {m, m.Wait, m.Notify}, "condition": {l, cond.Await, cond.Signal}} {
		pass := func() error { c.notify(); return c.wait() }
		c.lock.Lock()
		th := jthread.Go(func() {
			c.lock.Lock()
			defer c.lock.Unlock()
			for err := pass(); err == nil; {
				err = pass()
			}
		})
		assert.Zero(t, testing.AllocsPerRun(200, func() { _ = pass() }), name)
		th.Interrupt()
		c.lock.Unlock()
		require.NoError(t, th.Join())
	}
}
