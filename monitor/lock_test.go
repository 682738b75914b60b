package monitor_test

import (
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/monitor"
	"github.com/jthreads/jthreads/status"
)

var _ sync.Locker = (*monitor.Monitor)(nil)

// settled starts a thread in a bubble, and lets it run until it blocks or ends.
func settled(body func()) *jthread.Thread {
	th := jthread.Go(body)
	synctest.Wait()
	return th
}

// finish joins threads, none of which may have panicked.
func finish(t *testing.T, threads ...*jthread.Thread) {
	t.Helper()
	for _, th := range threads {
		require.NoError(t, th.Join())
		require.NoError(t, th.Err())
	}
}

// isFree reports whether another goroutine can take m.
func isFree(m *monitor.Monitor) bool {
	free := make(chan bool)
	go func() {
		ok := m.TryLock()
		if ok {
			m.Unlock()
		}
		free <- ok
	}()
	return <-free
}

// unlockAll gives up the caller's holds on m, and returns how many there were.
func unlockAll(m *monitor.Monitor) (holds int) {
	for ; m.HoldsLock(); holds++ {
		m.Unlock()
	}
	return holds
}

func TestMonitorIsSmallEnoughToEmbedAnywhere(t *testing.T) {
	assert.LessOrEqual(t, unsafe.Sizeof(monitor.Monitor{}), uintptr(48))
}

func TestEveryHoldNeedsItsOwnUnlock(t *testing.T) {
	var m monitor.Monitor
	assert.False(t, m.HoldsLock())
	require.True(t, m.TryLock())
	m.Lock()
	require.True(t, m.TryLock())
	m.Synchronized(m.Lock)
	for range 4 {
		assert.True(t, m.HoldsLock())
		assert.False(t, isFree(&m))
		m.Unlock()
	}
	assert.False(t, m.HoldsLock())
	assert.True(t, isFree(&m))
}

func TestContenderIsBlockedAndIgnoresInterrupts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var m monitor.Monitor
		m.Lock()
		th := settled(func() {
			assert.False(t, m.HoldsLock())
			assert.False(t, m.TryLock())
			m.Lock()
			assert.Equal(t, status.WordRunnable, jthread.Current().Status())
			assert.True(t, jthread.Interrupted())
			assert.Equal(t, 1, unlockAll(&m))
		})
		assert.Equal(t, status.WordBlockedOnMonitorEnter, th.Status())
		th.Interrupt()
		synctest.Wait()
		assert.Equal(t, status.WordBlockedOnMonitorEnter, th.Status())
		m.Unlock()
		finish(t, th)
	})
}

func TestSynchronizedGivesUpOneHoldHoweverItsBodyEnds(t *testing.T) {
	boom := errors.New("boom")
	for name, tc := range map[string]struct {
		body func()
		want error
	}{
		"return": {func() {}, nil},
		"nil":    {nil, nil},
		"panic":  {func() { panic(boom) }, boom},
		"Goexit": {runtime.Goexit, jthread.ErrGoexit},
	} {
		t.Run(name, func(t *testing.T) {
			var m monitor.Monitor
			holds := 0
			th := jthread.Go(func() {
				m.Lock()
				defer func() { holds = unlockAll(&m) }()
				m.Synchronized(tc.body)
			}, jthread.WithUncaughtHandler(func(*jthread.Thread, error) {}))
			require.NoError(t, th.Join())
			require.ErrorIs(t, th.Err(), tc.want)
			assert.Equal(t, 1, holds)
		})
	}
}

func TestMonitorHeldWhenItsThreadEndsStaysLocked(t *testing.T) {
	for name, hold := range map[string]func(lock func()){
		"started":  func(lock func()) { finish(t, jthread.Go(lock)) },
		"attached": func(lock func()) { jthread.Attach(lock) },
		"adopted": func(lock func()) {
			var wg sync.WaitGroup
			wg.Go(lock)
			wg.Wait()
		},
	} {
		var m monitor.Monitor
		hold(m.Lock)
		assert.False(t, m.TryLock(), name)
		for range 100 { // Some of these reuse the owner's goroutine structure.
			require.False(t, isFree(&m), name)
		}
	}
}

func TestEveryKindOfThreadIsExcluded(t *testing.T) {
	const each, rounds = 3, 2000
	var (
		m     monitor.Monitor
		wg    sync.WaitGroup
		count int
	)
	work := func() {
		defer wg.Done()
		for i := range rounds {
			if i%3 != 0 || !m.TryLock() {
				m.Lock()
			}
			n := count
			if i%64 == 0 {
				jthread.Yield()
			}
			count = n + 1
			m.Unlock()
		}
	}
	wg.Add(3 * each)
	for range each {
		jthread.Go(work)
		go jthread.Attach(work)
		go work()
	}
	wg.Wait()
	assert.Equal(t, 3*each*rounds, count)
}

// The bargers yield only while they hold the monitor, so whenever a blocked
// thread gets to run it is likely to find the monitor taken again.
func TestBlockedThreadsGetPastBargers(t *testing.T) {
	var (
		m       monitor.Monitor
		stop    atomic.Bool
		threads []*jthread.Thread
	)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	m.Lock()
	for range 4 {
		th := jthread.Go(func() { m.Synchronized(nil) })
		testkit.AwaitStatus(t, th, status.WordBlockedOnMonitorEnter)
		threads = append(threads, th)
	}
	barger := jthread.Go(func() {
		for !stop.Load() {
			m.Synchronized(jthread.Yield)
		}
	})
	entries := 0
	for ; threads[3].IsAlive() && entries < 1000; entries++ {
		m.Unlock()
		m.Lock()
		jthread.Yield()
	}
	stop.Store(true)
	m.Unlock()
	finish(t, append(threads, barger)...)
	assert.Less(t, entries, 1000)
}
