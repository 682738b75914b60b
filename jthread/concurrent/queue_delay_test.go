package concurrent_test

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/waitq"
	"github.com/jthreads/jthreads/internal/waitq/waitqtest"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/concurrent"
	"github.com/jthreads/jthreads/status"
)

// newTimetable returns a delay queue whose item v is due v seconds from now.
func newTimetable() *intQueue {
	start := time.Now()
	return concurrent.NewDelayQueue(func(v int) time.Time { return start.Add(time.Duration(v) * time.Second) })
}

// getsAfter checks that c is given want after exactly d.
func (c *taker) getsAfter(t *testing.T, d time.Duration, want int) {
	t.Helper()
	time.Sleep(d - 1)
	synctest.Wait()
	require.True(t, c.IsAlive(), "it returned early")
	time.Sleep(time.Nanosecond)
	c.gets(t, want)
}

func TestDelayQueueShowsEveryItemAndReleasesThoseDue(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := filled(newTimetable(), 4, 1, 3, 2, 9)
		first, _ := q.Peek()
		require.Equal(t, []int{1, 5}, []int{first, q.Len()})
		require.Equal(t, []int{1, 2, 3, 4, 9}, slices.Collect(q.All()))
		require.Empty(t, append(q.Drain(9), drainQueue(q)...))
		require.ErrorIs(t, func() error { _, ok, err := q.PollTimeout(time.Second - 1); return waitqtest.Outcome(ok, err) }(), waitqtest.ErrTimedOut)

		v, _, _ := q.PollTimeout(1) // The item wins against the timeout.
		require.Equal(t, 1, v)
		time.Sleep(2 * time.Second)
		require.Equal(t, []int{2, 3}, q.Drain(9))
		require.Equal(t, 1, q.RemoveFunc(isOdd))
		q.Clear()
		require.Zero(t, q.Len())
	})
}

func TestDelayQueueAsksOnceWhenAnItemIsDue(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		asked := 0
		q := concurrent.NewDelayQueue(func(v int) time.Time { asked++; return time.Now().Add(time.Duration(v)) })
		c := taking(filled(q, 30, 20, 10))
		require.Len(t, slices.Collect(q.All()), 3)
		c.getsAfter(t, 10, 10)
		require.Equal(t, 3, asked)
	})
}

func TestDelayQueueTakesAnyTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := filled(concurrent.NewDelayQueue(func(year int) time.Time { return time.Time{}.AddDate(year, 0, 0) }), 9000, 0)
		taking(q).gets(t, 0)
		c := taking(q)
		time.Sleep(100 * 365 * 24 * time.Hour)
		c.Waits(t, status.WordParkedTimed, q)
		c.Interrupt()
	})
}

func TestConsumersWakeOnTimeAndInOrder(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*intQueue)
		want   [2]int
	}{
		"with no change":          {func(*intQueue) {}, [2]int{10, 20}},
		"for a new earliest item": {func(q *intQueue) { filled(q, 5) }, [2]int{5, 10}},
		"for two":                 {func(q *intQueue) { filled(q, 5, 7) }, [2]int{5, 7}},
		"for a new second item":   {func(q *intQueue) { filled(q, 15) }, [2]int{10, 15}},
		"after a removal":         {func(q *intQueue) { q.RemoveFirstFunc(func(int) bool { return true }) }, [2]int{20, 30}},
		"after Clear":             {func(q *intQueue) { q.Clear(); filled(q, 40, 50) }, [2]int{40, 50}},
	} {
		waitqtest.Bubble(t, name, func(t *testing.T) {
			q := filled(newTimetable(), 10, 20, 30)
			first, second := taking(q), taking(q)
			c.change(q)
			require.Equal(t, 2, q.WaitingConsumers())
			first.Waits(t, status.WordParkedTimed, q)
			second.Waits(t, status.WordParked, q)
			first.getsAfter(t, time.Duration(c.want[0])*time.Second, c.want[0])
			second.getsAfter(t, time.Duration(c.want[1]-c.want[0])*time.Second, c.want[1])
		})
	}
}

func TestConsumerWakesOnTimeWhenTheOneAheadHasLeft(t *testing.T) {
	for name, leave := range map[string]func(*intQueue, *waitqtest.Call){
		"timed out":     func(*intQueue, *waitqtest.Call) {},
		"interrupted":   func(_ *intQueue, c *waitqtest.Call) { c.Interrupt() },
		"with an item":  func(q *intQueue, _ *waitqtest.Call) { filled(q, 0) },
		"by a transfer": func(q *intQueue, _ *waitqtest.Call) { _ = q.TryTransfer(0) },
	} {
		waitqtest.Bubble(t, name, func(t *testing.T) {
			q := filled(newTimetable(), 10)
			first := waitqtest.Do(func() { _, _, _ = q.PollTimeout(time.Second) })
			second := taking(q)
			leave(q, first)
			second.getsAfter(t, 10*time.Second, 10)
		})
	}
}

func TestDelayQueueTransfersOnlyWhatIsDue(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := newTimetable()
		c := taking(q)
		require.False(t, q.TryTransfer(1))
		require.True(t, filled(q, 2).TryTransfer(0), "though the consumer was woken for the earlier item")
		c.gets(t, 0)
		require.Equal(t, []int{2}, slices.Collect(q.All()))
	})
}

// Consumers that give up all the time leave no item a moment late.
func TestEveryItemLeavesAtItsDueTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const consumers, items = 5, 400
		q := concurrent.NewDelayQueue(func(due time.Time) time.Time { return due })
		left := concurrent.NewCountDownLatch(items)
		var wg sync.WaitGroup
		var threads []*jthread.Thread
		for i := range consumers {
			wg.Add(1)
			threads = append(threads, jthread.Go(func() {
				defer wg.Done()
				for left.Count() > 0 {
					if due, ok, _ := q.PollTimeout([]time.Duration{3, 7, math.MaxInt64}[i%3]); ok {
						assert.Zero(t, time.Since(due))
						left.CountDown()
					}
				}
			}))
		}
		random := rand.New(rand.NewPCG(1, 2))
		for range items {
			require.NoError(t, q.Put(time.Now().Add(time.Duration(random.IntN(20)))))
			threads[random.IntN(consumers)].Interrupt()
			time.Sleep(time.Duration(random.IntN(6)))
		}
		require.NoError(t, left.Await())
		for _, consumer := range threads {
			consumer.Interrupt()
		}
		wg.Wait()
	})
}

// A consumer that has lost the gate often enough is handed it, and then must do what was put off meanwhile.
func TestTimekeeperThatLeavesBehindAClosedGateIsReplaced(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	for losses := range 2 * waitq.MaxLosses {
		synctest.Test(t, func(t *testing.T) {
			q := newTimetable()
			require.NoError(t, q.Put(60))
			var consumers []*jthread.Thread
			consume := func() {
				consumers = append(consumers, jthread.Go(func() { _, _ = q.Take() }))
				synctest.Wait()
			}
			consume()
			consume()
			q.RemoveFunc(func(int) bool { consume(); return false })
			for range losses {
				q.RemoveFunc(func(int) bool { synctest.Wait(); return false })
			}
			consumers[0].Interrupt()
			time.Sleep(time.Hour)
			assert.Zero(t, q.Len(), "after %d losses", losses)
			for _, th := range consumers {
				th.Interrupt()
			}
		})
	}
}
