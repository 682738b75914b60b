//jvet:ignore waitloop These tests control when each wait ends.

package dump_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/dump"
	"github.com/jthreads/jthreads/monitor"
	"github.com/jthreads/jthreads/status"
)

const blocked = status.WordBlockedOnMonitorEnter

// ring deadlocks one thread for each lock: it holds that one and wants the next.
func ring(t *testing.T, name string, locks ...sync.Locker) []*jthread.Thread {
	var all sync.WaitGroup
	all.Add(len(locks))
	threads := make([]*jthread.Thread, len(locks))
	for i, l := range locks {
		threads[i] = jthread.Go(func() {
			l.Lock()
			all.Done()
			all.Wait()
			locks[(i+1)%len(locks)].Lock()
		}, jthread.WithName(fmt.Sprint(name, i)))
	}
	for _, th := range threads {
		testkit.Eventually(t, "the ring closes", func() bool { return th.GetState() != status.Runnable })
	}
	return threads
}

func monitors(n int) []sync.Locker {
	locks := make([]sync.Locker, n)
	for i := range locks {
		locks[i] = new(monitor.Monitor)
	}
	return locks
}

// ids makes cycles safe to compare and print: the threads are in use.
func ids(cycles ...[]*jthread.Thread) [][]uint64 {
	out := make([][]uint64, len(cycles))
	for i, cycle := range cycles {
		for _, th := range cycle {
			out[i] = append(out[i], th.ID())
		}
	}
	return out
}

func TestEachCycleIsFoundOnceWithoutItsTail(t *testing.T) {
	forEver(t, func(t *testing.T) {
		require.Nil(t, dump.FindDeadlocks())
		two, three := monitors(2), monitors(3)
		// The oldest thread leads into the middle of a cycle.
		closed := make(chan struct{})
		tail := strand(t, "tail", status.WordRunnable, func() { <-closed; three[2].Lock() })
		a, b := ring(t, "a", two...), ring(t, "b", three...)
		close(closed)
		testkit.AwaitStatus(t, tail, blocked)
		strand(t, "late tail", blocked, two[0].Lock)

		assert.ElementsMatch(t, ids(a, b), ids(dump.FindDeadlocks()...))
		s := dump.Take()
		assert.Contains(t, s.Deadlocks, []uint64{named(t, s, "a0").Goroutine, named(t, s, "a1").Goroutine})
		address := fmt.Sprintf("0x%016x", monitorObject(three[0].(*monitor.Monitor)).Address)
		assert.Contains(t, text(t, s), "\"b2\":\n  waiting to lock monitor "+address+" (object "+address+
			", a monitor.Monitor),\n  which is held by \"b0\"\n")
		assert.True(t, strings.HasSuffix(text(t, s), "Found 2 deadlocks.\n\n<EndOfDump>\n"))
	})
}

func TestLongCycleIsFoundWhole(t *testing.T) {
	forEver(t, func(t *testing.T) {
		want := ring(t, "r", monitors(1000)...)
		assert.Equal(t, ids(want), ids(dump.FindDeadlocks()...))
	})
}

func TestWaiterJoinsACycleOnlyOnceItWantsTheMonitorBack(t *testing.T) {
	forEver(t, func(t *testing.T) {
		var outer, inner monitor.Monitor
		waiter := strand(t, "waiter", status.WordInObjectWait, func() { outer.Lock(); inner.Lock(); _ = inner.Wait() })
		pass(&inner) // It reads WAITING just before it lets go, and the other must not block here.
		other := strand(t, "other", blocked, func() { inner.Lock(); outer.Lock() })
		require.Empty(t, dump.FindDeadlocks())
		waiter.Interrupt()
		assert.Equal(t, [][]uint64{{waiter.ID(), other.ID()}}, ids(dump.FindDeadlocks()...))
		assert.Contains(t, text(t, dump.Take()), " in Object.wait()\n   java.lang.Thread.State: BLOCKED (on object monitor)\n")
	})
}

func TestCycleThroughAGoroutineAndAttach(t *testing.T) {
	forEver(t, func(t *testing.T) {
		var (
			a, b monitor.Monitor
			both sync.WaitGroup
		)
		both.Add(2)
		meet := func() { both.Done(); both.Wait() }
		go func() { a.Lock(); meet(); jthread.Attach(b.Lock, jthread.WithName("attached")) }()
		go func() { b.Lock(); meet(); jthread.Current().SetName("adopted"); a.Lock() }()
		testkit.Eventually(t, "the cycle is found", func() bool { return len(dump.FindDeadlocks()) == 1 })
		cycle := dump.FindDeadlocks()[0]
		require.Len(t, cycle, 2)
		assert.ElementsMatch(t, []string{"attached", "adopted"}, []string{cycle[0].Name(), cycle[1].Name()})
		assert.Contains(t, text(t, dump.Take()), "  which is held by \"attached\"\n")
	})
}

func TestCycleThroughJoinIsOnlyInTheDump(t *testing.T) {
	for _, timed := range []bool{false, true} {
		t.Run(fmt.Sprint("timed=", timed), func(t *testing.T) {
			var m monitor.Monitor
			child := jthread.New(func() { pass(&m) }, jthread.WithName("child"))
			word, join := status.WordInObjectWait, func() { _ = child.Join() }
			if timed {
				word, join = status.WordInObjectWaitTimed, func() { _, _ = child.JoinTimeout(time.Hour) }
			}
			t.Cleanup(func() { require.NoError(t, child.Join()) })
			start(t, "parent", word, func() { holding(&m, func() { child.Start(); join() }) })
			testkit.AwaitStatus(t, child, blocked)

			s := dump.Take()
			assert.Empty(t, dump.FindDeadlocks())
			assert.Empty(t, s.Deadlocks)
			if timed {
				assert.Empty(t, s.JoinCycles)
				return
			}
			assert.Contains(t, text(t, s), "=\n  \"child\" waits for "+monitorObject(&m).String()+
				", which is held by \"parent\"\n  \"parent\" joins \"child\"\n\n")
		})
	}
}

func TestThreadThatJoinsItselfIsACycle(t *testing.T) {
	start(t, "self", status.WordInObjectWait, func() { _ = jthread.Current().Join() })
	assert.Contains(t, text(t, dump.Take()), "=\n  \"self\" joins \"self\"\n\n")
}
