//jvet:ignore waitloop These tests control when each wait ends.

package stress

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/locksupport"
	"github.com/jthreads/jthreads/monitor"
	"github.com/jthreads/jthreads/status"
)

// heapNoise allows for what the runtime allocates for new OS threads and its
// caches, however much work is done.
const heapNoise int64 = 256 << 10

func TestHundredThousandThreadsTakeLinearMemoryAndGiveItBack(t *testing.T) {
	n := size(t, 100_000)
	// The runtime keeps a goroutine's structure for ever, so have it make them now.
	var made sync.WaitGroup
	release := make(chan struct{})
	for range n + 1 {
		made.Go(func() { <-release })
	}
	close(release)
	made.Wait()

	before := liveHeap()
	few, many := heapPerThread(t, n/10), heapPerThread(t, n)
	left := liveHeap() - before
	t.Logf("heap per thread: %d B of %d, %d B of %d; %d B left", few, n/10, many, n, left)
	assert.Less(t, many, few*5/4)
	assert.Less(t, many, int64(1024))
	assert.Less(t, left, heapNoise+int64(n)*many/50)
}

// heapPerThread has n threads wait at once, in five ways, and then ends them.
func heapPerThread(t *testing.T, n int) int64 {
	var held, shared monitor.Monitor
	var failures atomic.Int32
	expect := func(ok bool) {
		if !ok {
			failures.Add(1)
		}
	}
	group := jthread.NewGroup("crowd")
	in, sleepers := jthread.WithGroup(group), subgroup(group)
	joined := jthread.Go(func() { locksupport.Park(nil) })
	ways := []struct {
		word  status.Word
		group jthread.Option
		wait  func()
	}{
		{status.WordParked, in, func() { locksupport.Park(nil) }},
		{status.WordBlockedOnMonitorEnter, in, func() { held.Synchronized(func() {}) }},
		{status.WordInObjectWait, in, func() { shared.Synchronized(func() { expect(shared.Wait() == nil) }) }},
		{status.WordInObjectWait, in, func() { expect(joined.Join() == nil) }},
		{status.WordSleeping, jthread.WithGroup(sleepers), func() { expect(jthread.Sleep(time.Hour) != nil) }},
	}
	threads := make([]*jthread.Thread, n)
	held.Lock()

	before := liveHeap()
	for i := range threads {
		threads[i] = jthread.Go(ways[i%len(ways)].wait, ways[i%len(ways)].group)
	}
	for i, th := range threads {
		if word := ways[i%len(ways)].word; th.Status() != word {
			testkit.AwaitStatus(t, th, word)
		}
	}
	used := liveHeap() - before
	assert.Equal(t, n, len(group.Threads())) //nolint:testifylint // Len would print them all.

	held.Unlock()
	shared.Synchronized(shared.NotifyAll)
	sleepers.Interrupt()
	locksupport.Unpark(joined)
	for _, th := range threads {
		locksupport.Unpark(th)
	}
	for _, th := range threads {
		expect(th.Join() == nil && th.Err() == nil)
	}
	assert.Zero(t, failures.Load())
	require.Empty(t, jthread.All())
	return used / int64(n)
}

func subgroup(parent *jthread.Group) (child *jthread.Group) {
	jthread.Attach(func() { child = jthread.NewGroup("sub") }, jthread.WithGroup(parent))
	return child
}

func TestMillionExpiredWaitsLeaveNothing(t *testing.T) {
	const waiters = 4
	n := size(t, 1_000_000)
	// In fake time every wait really blocks, and none takes long.
	synctest.Test(t, func(t *testing.T) {
		var m monitor.Monitor
		lasting, stop := context.WithCancel(t.Context())
		defer stop()
		joined := jthread.Go(func() { locksupport.Park(nil) })
		waits := []func() bool{
			func() bool { m.Lock(); defer m.Unlock(); return outcomeOf(m.WaitTimeout(1)) == no },
			func() bool { return outcomeOf(joined.JoinTimeout(1)) == no },
			func() bool { return jthread.SleepContext(lasting, 1) == nil },
			func() bool { locksupport.ParkNanos(&m, 1); return true },
		}
		rare := []func() bool{ // A context costs ten times what a wait does.
			func() bool { m.Lock(); defer m.Unlock(); return within(1, m.WaitContext) != nil },
			func() bool { return within(1, joined.JoinContext) != nil },
		}
		batches := make(chan int)
		var expired atomic.Int64
		for range waiters {
			jthread.Go(func() {
				for count := range batches {
					for i := range count {
						wait := waits[i%len(waits)]
						if i%9 == 0 {
							wait = rare[i%len(rare)]
						}
						if wait() {
							expired.Add(1)
						}
					}
				}
			})
		}
		heapAfter := func(count int) int64 {
			for range waiters {
				batches <- count / waiters
			}
			time.Sleep(time.Hour)
			return liveHeap()
		}

		before := heapAfter(1000)
		grown := heapAfter(n) - before
		t.Logf("%d waits left %d B", n, grown)
		assert.EqualValues(t, 1000+n, expired.Load())
		assert.Less(t, grown, heapNoise)

		// No ghost of a waiter takes the one notification.
		waiter := jthread.Go(func() { m.Synchronized(func() { _ = m.Wait() }) })
		synctest.Wait()
		m.Synchronized(m.Notify)
		require.NoError(t, waiter.Join())
		close(batches)
		locksupport.Unpark(joined)
	})
}

func TestLongTimeoutsThatAreCutShortLeaveNoTimers(t *testing.T) {
	n := size(t, 100_000)
	var m monitor.Monitor
	var heaps []int64
	player := func(measures bool) {
		m.Lock()
		defer m.Unlock()
		defer m.Notify()
		for i := range n {
			if measures && (i == 100 || i == n-1) {
				heaps = append(heaps, liveHeap())
			}
			m.Notify()
			_, _ = m.WaitTimeout(time.Hour)
		}
	}
	other := jthread.Go(func() { player(false) })
	player(true)
	require.NoError(t, other.Join())
	assert.Less(t, heaps[1]-heaps[0], heapNoise)
}
