package dump

import (
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/goid"
	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/internal/thread"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/monitor"
	"github.com/jthreads/jthreads/status"
)

func asFinalizer(f func()) { runtime.SetFinalizer(new([64]byte), func(*[64]byte) { f() }) }
func asCleanup(f func())   { runtime.AddCleanup(new([64]byte), func(int) { f() }, 0) }

// callBack has the runtime run f in the given way, and go back to sleep.
func callBack(t *testing.T, as func(func()), f func()) goid.ID {
	ran := make(chan goid.ID, 1)
	as(func() { f(); ran <- goid.Slow() })
	testkit.Collected(t, "the callback's object", func() bool { return len(ran) == 1 })
	awaitCleanups(t)
	return <-ran
}

func awaitCleanups(t *testing.T) {
	testkit.Collected(t, "everything with a callback", func() bool {
		c := countCallbacks()
		return c.cleanupsDone == c.cleanupsQueued && finalizerGoroutine.Load() != 0
	})
}

func TestOwnerBetweenTwoCallbacksHasNotEnded(t *testing.T) {
	hosts := map[string]func(func()){"finalizer": asFinalizer}
	if max(runtime.NumCPU(), runtime.GOMAXPROCS(0)) < 8 { // With more, the next cleanup may run on another goroutine.
		hosts["cleanup"] = asCleanup
	}
	for name, as := range hosts {
		for _, prepare := range []func(){func() {}, func() { jthread.Current() }} {
			var m monitor.Monitor
			owner := callBack(t, as, func() { prepare(); m.Lock() })
			waiter := jthread.Go(func() { m.Synchronized(nil) })
			testkit.AwaitStatus(t, waiter, status.WordBlockedOnMonitorEnter)
			threads := Take().Threads
			callBack(t, as, m.Unlock)
			require.NoError(t, waiter.Join())

			require.Len(t, threads, 2, name)
			assert.Equal(t, uint64(owner), threads[0].Goroutine, name)
			assert.Equal(t, &Wait{Kind: WaitEnter, Object: threads[0].Locked[0], Owner: uint64(owner)}, threads[1].Wait, name)
		}
	}
}

// heldBy is a lock with a fixed owner.
type heldBy thread.Key

func (l heldBy) OwnerKey() thread.Key { return thread.Key(l) }
func (heldBy) Public() any            { return nil }

func TestUnknownGoroutineIsAbandoningUnlessItCouldBeInItsNextCleanup(t *testing.T) {
	const unknown = 1 << 40
	lock := heldBy(unknown)
	start := countCallbacks()
	callBack(t, asCleanup, func() {})
	assert.True(t, abandoned(lock, unknown, start), "no cleanup is running")
	assert.False(t, abandoned(lock, unknown+1, start), "that owner has let go")

	later := countCallbacks()
	callBack(t, asCleanup, func() {
		assert.False(t, abandoned(lock, unknown, start), "one cleanup has ended, and another is running")
		assert.True(t, abandoned(lock, unknown, later), "the listing would have had a cleanup that ran throughout")
	})
}
