package concurrent_test

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/waitq"
	"github.com/jthreads/jthreads/internal/waitq/waitqtest"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/concurrent"
	"github.com/jthreads/jthreads/status"
)

func TestComparatorThatFailsChangesNothing(t *testing.T) {
	for name, call := range map[string]func(*intQueue){
		"Put":             func(q *intQueue) { _ = q.Put(0) },
		"Take":            func(q *intQueue) { _, _ = q.Take() },
		"Drain":           func(q *intQueue) { q.Drain(5) },
		"All":             func(q *intQueue) { _ = slices.Collect(q.All()) },
		"RemoveFunc":      func(q *intQueue) { q.RemoveFunc(isOdd) },
		"RemoveFirstFunc": func(q *intQueue) { q.RemoveFirstFunc(isOdd) },
	} {
		for _, fail := range []func(){func() { panic("comparator") }, runtime.Goexit} {
			for nth := 1; ; nth++ {
				fuse := 0
				q := filled(concurrent.NewPriorityQueue(func(a, b int) int {
					if fuse--; fuse == 0 {
						fail()
					}
					return a - b
				}), 6, 2, 7, 4, 8, 3, 5)
				fuse = nth
				caller := jthread.Go(func() { call(q) }, jthread.WithUncaughtHandler(func(*jthread.Thread, error) {}))
				if require.NoError(t, caller.Join()); fuse > 0 {
					require.Greater(t, nth, 1, name)
					break
				}
				require.Error(t, caller.Err(), name)
				require.Equal(t, []int{2, 3, 4, 5, 6, 7, 8}, drainQueue(q), "%s, comparison %d", name, nth)
			}
		}
	}
}

func TestDueThatBlocksOrPanicsHoldsNobodyUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := concurrent.NewDelayQueue(func(v int) time.Time { time.Sleep([]time.Duration{0, time.Hour}[v]); return longAgo(v) })
		slow, c := putting(q, 1), taking(q)
		require.Panics(t, func() { _ = q.Put(2) })
		filled(q, 0)
		c.gets(t, 0)
		require.NoError(t, slow.Join())
		require.Equal(t, []int{1}, drainQueue(q))
	})
}

// matching has a match function block in q, until the result is called.
func matching(q *intQueue) (release func()) {
	latch := concurrent.NewCountDownLatch(1)
	waitqtest.Do(func() { q.RemoveFunc(func(int) bool { return latch.Await() != nil }) })
	return latch.CountDown
}

func TestCallsWaitDurablyForAMatchThatBlocks(t *testing.T) {
	eachStoringQueue(t, func(t *testing.T, q *intQueue) {
		release := matching(filled(q, 1, 2, 3))
		ctx, cancel := context.WithCancel(t.Context())
		interrupted, cancelled := taking(q), waitqtest.Go(func() error { return q.PutContext(ctx, 9) })
		calls := []*waitqtest.Call{
			waitqtest.Go(func() error { _, ok := q.Poll(); return waitqtest.Outcome(ok, nil) }),
			waitqtest.Go(func() error { _, ok, err := q.PollTimeout(1); return waitqtest.Outcome(ok, err) }),
			putting(q, 4), waitqtest.Do(func() { q.Len() }),
		}
		interrupted.Interrupt()
		cancel()
		calls[0].Interrupt()
		interrupted.Returns(t, jthread.ErrInterrupted)
		cancelled.Returns(t, context.Canceled)
		time.Sleep(time.Hour)
		for _, c := range calls {
			c.Waits(t, status.WordParked, q)
		}

		release()
		for _, c := range calls {
			c.Returns(t, nil)
		}
		require.True(t, calls[0].IsInterrupted())
		require.Equal(t, []int{3, 4}, drainQueue(q))
	})
}

func TestWaitersCanGiveUpWhileAMatchBlocks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		full, early := filled(newBounded(), 1, 2, 3, 4), filled(newTimetable(), 1)
		putter, asleep, woken, patient := putting(full, 5), taking(early), taking(early), taking(early)
		releaseFull, releaseEarly := matching(full), matching(early)
		putter.Interrupt()
		putter.Returns(t, jthread.ErrInterrupted)
		time.Sleep(time.Hour)
		for _, c := range []*taker{asleep, woken} {
			c.Interrupt()
			c.Returns(t, jthread.ErrInterrupted)
		}
		releaseFull()
		releaseEarly()
		patient.gets(t, 1)
	})
}

func TestSlowComparatorStarvesNobody(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := filled(concurrent.NewPriorityQueue(func(a, b int) int { time.Sleep(time.Second); return cmp.Compare(a, b) }), 0)
		hog := waitqtest.Do(func() {
			for err := error(nil); err == nil; {
				err = q.Put(1)
			}
		})
		require.LessOrEqual(t, q.Len(), waitq.MaxLosses+2)
		hog.Interrupt()
		require.NoError(t, hog.Join())
	})
}
