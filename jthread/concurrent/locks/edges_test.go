//jvet:ignore waitloop These tests control when each wait ends.

package locks_test

import (
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/waitq/waitqtest"
	"github.com/jthreads/jthreads/jthread/concurrent/locks"
)

// The plain variables here are checked by the race detector as well.

func TestReleaseIsOrderedBeforeEveryFormOfAcquire(t *testing.T) {
	eachKind(t, func(t *testing.T, l writeLock) {
		const rounds = 200
		c, count := l.NewCondition(), 0
		var wg sync.WaitGroup
		for _, try := range []func() bool{
			func() bool { l.Lock(); return true },
			func() bool { l.Lock(); _, _ = c.AwaitTimeout(time.Microsecond); return true },
			func() bool { return l.LockContext(t.Context()) == nil },
			func() bool { ok, _ := l.TryLockTimeout(time.Microsecond); return ok },
			l.TryLock,
		} {
			wg.Go(func() {
				for i := range rounds {
					for !try() {
						runtime.Gosched()
					}
					before := count
					if c.Signal(); i%4 == 0 {
						runtime.Gosched()
					}
					count = before + 1
					l.Unlock()
				}
			})
		}
		wg.Wait()
		require.Equal(t, 5*rounds, count)
	})
}

func TestReadersAndWritersAreOrderedBothWays(t *testing.T) {
	const threads, rounds = 6, 300
	var (
		l    locks.ReentrantRWLock
		wg   sync.WaitGroup
		a, b int
	)
	for range threads {
		wg.Go(func() {
			for i := range rounds {
				if i%3 == 0 {
					l.Lock()
					a++
					runtime.Gosched()
					b++
					l.RLock()
					l.Unlock()
				} else if i%3 == 1 || !l.TryRLock() {
					l.RLock()
				}
				seen := a
				runtime.Gosched()
				assert.Equal(t, seen, b)
				l.RUnlock()
			}
		})
	}
	wg.Wait()
	require.Equal(t, threads*rounds/3, a)
}

func TestLocksHideNoRace(t *testing.T) {
	var a, b locks.ReentrantRWLock
	for name, sides := range map[string][2]func(){
		"two readers":  {holding(a.RLocker(), nothing), holding(a.RLocker(), nothing)},
		"two locks":    {holding(&a, nothing), holding(&b, nothing)},
		"only looking": {holding(&a, nothing), func() { a.Owner(); a.QueueLength(); a.HoldCount() }},
		"a failed try": {func() { holding(&a, nothing)(); a.Lock() }, func() { _, _ = a.TryLockTimeout(1); _ = a.TryRLock() }},
	} {
		t.Run(name, func(t *testing.T) { waitqtest.Unordered(t, increment, sides[0], sides[1]) })
	}
}

func increment(n *int) { *n++ }
