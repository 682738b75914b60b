package stress

import (
	"iter"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/goid"
	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/internal/thread"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/locksupport"
	"github.com/jthreads/jthreads/monitor"
	"github.com/jthreads/jthreads/status"
)

// churn runs body on n short-lived goroutines, a few at a time.
func churn(n int, body func()) {
	const batch = 50
	for range n / batch {
		var wg sync.WaitGroup
		for range batch {
			wg.Go(body)
		}
		wg.Wait()
	}
}

// reclaimSome adopts goroutines until one that had exited has been reclaimed.
func reclaimSome(t *testing.T) {
	exited := make(chan *jthread.Thread)
	go func() { exited <- jthread.Current() }()
	witness := <-exited
	testkit.Eventually(t, "an exited goroutine is reclaimed", func() bool {
		churn(500, func() { jthread.Current() })
		return !witness.IsAlive()
	})
}

// deep calls f under depth more frames.
func deep(depth int, f func()) {
	if depth == 0 {
		f()
	} else {
		deep(depth-1, f)
	}
}

// crowd keeps n adopted goroutines waiting under 30 frames until the test ends.
func crowd(t *testing.T, n int) {
	var ready, done sync.WaitGroup
	leave := make(chan struct{})
	ready.Add(n)
	for range n {
		done.Go(func() {
			self := jthread.Current()
			deep(30, func() { ready.Done(); <-leave })
			assert.True(t, self.IsAlive() && self == jthread.Current())
		})
	}
	ready.Wait()
	t.Cleanup(func() { close(leave); done.Wait() })
}

func TestMillionAdoptionsInheritNothingStopNobodyAndLeaveABoundedHeap(t *testing.T) {
	const samples = 5
	n := size(t, 1_000_000)
	crowd(t, size(t, 10_000))
	var local jthread.Local[bool]
	var tainted atomic.Int32
	before := liveHeap()
	var peak int64
	var pauses uint64
	for range samples {
		pauses += testkit.Pauses(func() {
			churn(n/samples, func() {
				self := jthread.Current()
				if self.IsInterrupted() || self.Priority() != jthread.NormPriority || local.Get() {
					tainted.Add(1)
				}
				local.Set(true)
				self.SetPriority(jthread.MinPriority)
				self.Interrupt()
			})
		})
		peak = max(peak, liveHeap()-before)
	}
	t.Logf("%d goroutines: %d pauses, and the heap grew by at most %d KiB", n, pauses, peak>>10)
	assert.Zero(t, tainted.Load())
	assert.Less(t, peak, int64(8<<20))
	assert.Empty(t, jthread.All())
	if goid.FastWorks {
		assert.Zero(t, pauses)
	}
}

// Nothing reuses the runtime's records of these goroutines, so only their status
// shows that they have exited.
func TestRecordsOfACrowdThatHasLeftAreReclaimedWithoutAPause(t *testing.T) {
	if !goid.FastWorks {
		t.Skip("this build has to sweep")
	}
	n := size(t, 10_000)
	t.Run("crowd", func(t *testing.T) { crowd(t, n) })
	assert.Zero(t, testkit.Pauses(func() {
		testkit.Eventually(t, "few records are left", func() bool {
			churn(50, func() { jthread.Current() })
			return len(thread.Adopted()) < 400
		})
	}))
}

func TestLiveAdoptedGoroutinesKeepTheirIdentityWhileOthersAreReclaimed(t *testing.T) {
	plain := func(f func()) { f() }
	var stop atomic.Bool
	resume := make(chan struct{})
	block := func() { <-resume }

	var ready, done sync.WaitGroup
	for name, c := range map[string]struct {
		host  func(func())
		pause func()
	}{
		"blocked":      {plain, block},
		"deep stack":   {plain, func() { deep(1000, block) }},
		"set aside":    {plain, func() { jthread.Attach(block) }},
		"on OS thread": {plain, func() { runtime.LockOSThread(); block(); runtime.UnlockOSThread() }},
		"attaching": {plain, func() {
			for !stop.Load() {
				jthread.Attach(jthread.Yield)
			}
		}},
		"timer":     {func(f func()) { time.AfterFunc(0, f) }, block},
		"in bubble": {func(f func()) { synctest.Test(t, func(*testing.T) { f() }) }, block},
		"coroutine": {func(f func()) {
			next, _ := iter.Pull(func(func(int) bool) { f() })
			next()
		}, block},
	} {
		finished := make(chan struct{})
		arrived := make(chan struct{})
		ready.Go(func() { <-arrived })
		done.Go(func() { <-finished })
		done.Go(func() {
			c.host(func() {
				defer close(finished)
				var local jthread.Local[string]
				var m monitor.Monitor
				self := jthread.Current()
				local.Set(name)
				m.Lock()
				self.Interrupt()
				close(arrived)

				c.pause()

				assert.Same(t, self, jthread.Current(), name)
				assert.Equal(t, status.WordRunnable, self.Status(), name)
				assert.Equal(t, name, local.Get())
				assert.True(t, m.HoldsLock(), name)
				assert.True(t, jthread.Interrupted(), name)
				locksupport.Park(nil) // for the interrupt's permit
			})
		})
	}
	ready.Wait()
	parked := make(chan *jthread.Thread)
	done.Go(func() { parked <- jthread.Current(); locksupport.Park(nil) })
	sleeper := <-parked
	testkit.AwaitStatus(t, sleeper, status.WordParked)

	for range rounds(3) {
		reclaimSome(t)
	}
	assert.Equal(t, status.WordParked, sleeper.Status())
	locksupport.Unpark(sleeper)
	stop.Store(true)
	close(resume)
	done.Wait()
}

func TestGoroutineAdoptedWhileOthersAreReclaimedIsNotReclaimed(t *testing.T) {
	var reclaimed atomic.Int32
	churn(rounds(size(t, 100_000)), func() {
		self := jthread.Current()
		jthread.Yield()
		if jthread.Current() != self || !self.IsAlive() {
			reclaimed.Add(1)
		}
	})
	assert.Zero(t, reclaimed.Load())
}

// The runtime lists its goroutines for finalizers and cleanups only during a
// callback. One that a sweep took for exited could be in its next callback by
// the time it was ended.
func TestGoroutinesOfFinalizersAndCleanupsAreNotReclaimed(t *testing.T) {
	threads := make(chan *jthread.Thread, 2)
	runtime.SetFinalizer(new([64]byte), func(*[64]byte) { threads <- jthread.Current() })
	runtime.AddCleanup(new([64]byte), func(int) { threads <- jthread.Current() }, 0)
	testkit.Collected(t, "each object", func() bool { return len(threads) == 2 })
	reclaimSome(t)
	for range 2 {
		require.True(t, (<-threads).IsAlive())
	}
}
