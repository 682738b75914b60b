//go:build jthreads_explore

package explore_test

import (
	"context"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/explore"
	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/concurrent"
	"github.com/jthreads/jthreads/jthread/concurrent/locks"
)

// A quitter is a thread whose wait a rival tries to end while it is granted.
type quitter struct {
	*jthread.Thread
	r       *explore.Run
	rival   string
	ctx     context.Context
	cancel  func()
	prelude func() // runs once both threads wait, before the race
	ok      bool
	err     error
}

// againstEachRival explores body once for each way of giving up. Both the grant
// and the rival must win in some schedule.
func againstEachRival(t *testing.T, preemptions int, body func(*explore.Run, *quitter)) {
	for _, rival := range []string{"timeout", "interrupt", "cancel"} {
		t.Run(rival, func(t *testing.T) {
			explore.Check(t, explore.Scenario{Preemptions: preemptions, Outcomes: []string{"grant", rival}, Body: func(r *explore.Run) {
				q := &quitter{r: r, rival: rival}
				q.ctx, q.cancel = r.WithCancel()
				body(r, q)
			}})
		})
	}
}

// call makes whichever form of a call the rival can end, and reports success.
func (q *quitter) call(timed func(time.Duration) (bool, error), withContext func(context.Context) error) bool {
	if q.rival == "timeout" {
		q.ok, q.err = timed(time.Second)
	} else {
		q.err = withContext(q.ctx)
		q.ok = q.err == nil
	}
	return q.ok
}

// queueUp has q wait in body and a second thread behind it, and starts the rival.
func (q *quitter) queueUp(body, behind func()) (second *jthread.Thread) {
	q.r.Setup(func() {
		q.Thread = q.r.Thread("quitter", body)
		q.r.Settle()
		second = q.r.Thread("behind", behind)
		q.r.Settle()
		if q.prelude != nil {
			q.prelude()
		}
	})
	q.startRival()
	return second
}

// startRival begins the race. A timeout needs no help.
func (q *quitter) startRival() {
	switch q.rival {
	case "interrupt":
		q.r.Go("interrupter", q.Interrupt)
	case "cancel":
		q.r.Go("canceller", q.cancel)
	}
}

// granted checks, once all is still, how q's call ended.
func (q *quitter) granted() bool {
	q.r.Settle()
	require.False(q.r, q.IsAlive())
	require.Equal(q.r, q.ok && q.rival == "interrupt", q.IsInterrupted())
	if q.ok {
		q.r.Reach("grant")
		require.NoError(q.r, q.err)
	} else {
		q.r.Reach(q.rival)
		require.Equal(q.r, map[string]error{"interrupt": jthread.ErrInterrupted, "cancel": context.Canceled}[q.rival], q.err)
	}
	return q.ok
}

// A guardedCount is data that the explorer reports any unordered use of.
type guardedCount struct{ prim.Var[int] }

func (c *guardedCount) bumpAndUnlock(l sync.Locker) {
	c.Set(c.Get() + 1)
	l.Unlock()
}

func (c *guardedCount) readAndUnlock(l *locks.ReentrantRWLock) {
	c.Get()
	l.RUnlock()
}

func eachFairness(t *testing.T, test func(*testing.T, func() *locks.ReentrantLock)) {
	t.Run("unfair", func(t *testing.T) { test(t, func() *locks.ReentrantLock { return new(locks.ReentrantLock) }) })
	t.Run("fair", func(t *testing.T) { test(t, locks.NewFairLock) })
}

func requireIdle(r *explore.Run, l interface {
	QueueLength() int
	TryLock() bool
},
) {
	r.Wait()
	require.Zero(r, l.QueueLength())
	require.True(r, l.TryLock())
}

// The owner releases and barges back while the first of two waiters gives up.
func TestLockWaiterThatGivesUpStrandsNobody(t *testing.T) {
	eachFairness(t, func(t *testing.T, newLock func() *locks.ReentrantLock) {
		againstEachRival(t, 2, func(r *explore.Run, q *quitter) {
			l, count := newLock(), new(guardedCount)
			l.Lock()
			q.queueUp(func() {
				if q.call(l.TryLockTimeout, l.LockContext) {
					count.bumpAndUnlock(l)
				}
			}, func() { l.Lock(); count.bumpAndUnlock(l) })
			count.bumpAndUnlock(l)
			if l.TryLock() {
				count.bumpAndUnlock(l)
			}
			q.granted()
			requireIdle(r, l)
		})
	})
}

// A waiter that has lost too often is handed the lock just as it gives up.
func TestLockThatIsHandedOverIsNeverLost(t *testing.T) {
	againstEachRival(t, 2, func(r *explore.Run, q *quitter) {
		l, count := new(locks.ReentrantLock), new(guardedCount)
		l.Lock()
		q.prelude = func() {
			for range 3 {
				l.Unlock()
				require.True(r, l.TryLock())
				r.Settle()
			}
		}
		q.queueUp(func() {
			if q.call(l.TryLockTimeout, l.LockContext) {
				count.bumpAndUnlock(l)
			}
		}, func() { l.Lock(); count.bumpAndUnlock(l) })
		count.bumpAndUnlock(l)
		require.NotSame(r, jthread.Current(), l.Owner())
		q.granted()
		requireIdle(r, l)
	})
}

// Three threads arrive at a free lock, with nothing set up.
func TestLockExcludesNewcomers(t *testing.T) {
	eachFairness(t, func(t *testing.T, newLock func() *locks.ReentrantLock) {
		explore.Check(t, explore.Scenario{Preemptions: 2, Body: func(r *explore.Run) {
			l, count := newLock(), new(guardedCount)
			for _, name := range []string{"a", "b", "c"} {
				r.Thread(name, func() { l.Lock(); count.bumpAndUnlock(l) })
			}
			requireIdle(r, l)
			require.Equal(r, 3, count.Get())
			require.Same(r, jthread.Current(), l.Owner())
		}})
	})
}

func TestSignalIsNeverLost(t *testing.T) {
	eachFairness(t, func(t *testing.T, newLock func() *locks.ReentrantLock) {
		againstEachRival(t, 2, func(r *explore.Run, q *quitter) {
			l, count := newLock(), new(guardedCount)
			c := l.NewCondition()
			signal := func() { l.Lock(); c.Signal(); count.bumpAndUnlock(l) }
			second := q.queueUp(
				func() { l.Lock(); q.call(c.AwaitTimeout, c.AwaitContext); count.bumpAndUnlock(l) },
				func() { l.Lock(); c.AwaitUninterruptibly(); count.bumpAndUnlock(l) },
			)
			signal()
			require.Equal(r, q.granted(), second.IsAlive(), "the second waits on only if the first was signalled")
			r.Setup(func() { signal(); requireIdle(r, l) })
		})
	})
}

// The last reader leaves, and barges back, while the writer gives up.
func TestWriterThatGivesUpStrandsNoReader(t *testing.T) {
	againstEachRival(t, 2, func(r *explore.Run, q *quitter) {
		l, count := new(locks.ReentrantRWLock), new(guardedCount)
		l.RLock()
		q.queueUp(func() {
			if q.call(l.TryLockTimeout, l.LockContext) {
				count.bumpAndUnlock(l)
			}
		}, func() { l.RLock(); count.readAndUnlock(l) })
		count.readAndUnlock(l)
		if l.TryRLock() {
			count.readAndUnlock(l)
		}
		q.granted()
		requireIdle(r, l)
	})
}

// The writer downgrades while a reader gives up, with a writer behind it.
func TestReaderThatGivesUpIsNotCounted(t *testing.T) {
	againstEachRival(t, 2, func(r *explore.Run, q *quitter) {
		l, count := new(locks.ReentrantRWLock), new(guardedCount)
		l.Lock()
		l.RLock()
		q.queueUp(func() {
			if q.call(l.TryRLockTimeout, l.RLockContext) {
				count.readAndUnlock(l)
			}
		}, func() { l.Lock(); count.bumpAndUnlock(l) })
		count.bumpAndUnlock(l)
		count.readAndUnlock(l)
		q.granted()
		requireIdle(r, l)
	})
}

func TestPermitsAreNeverLost(t *testing.T) {
	againstEachRival(t, 3, func(r *explore.Run, q *quitter) {
		s := concurrent.NewSemaphore(0)
		second := q.queueUp(func() {
			q.call(func(d time.Duration) (bool, error) { return s.TryAcquireTimeout(2, d) },
				func(ctx context.Context) error { return s.AcquireContext(ctx, 2) })
		}, func() { require.NoError(r, s.Acquire(1)) })
		s.Release(1)
		s.Release(1)
		require.Equal(r, q.granted(), second.IsAlive())
		r.Setup(func() { s.Release(1); r.Wait() })
		require.Equal(r, map[bool]int{true: 0, false: 2}[q.ok], s.Available())
	})
}

// Acquire and Release meet on the word, with nobody queued at first.
func TestPermitReleasedAsItsWaiterArrivesIsFound(t *testing.T) {
	explore.Check(t, explore.Scenario{Preemptions: 2, Body: func(r *explore.Run) {
		s, count := concurrent.NewSemaphore(1), new(guardedCount)
		limited, _ := r.WithCancel() // A call with a limit queues without yielding first.
		for i, ctx := range []context.Context{context.Background(), context.Background(), limited} {
			r.Thread("abc"[i:i+1], func() {
				require.NoError(r, s.AcquireContext(ctx, 1))
				count.Set(count.Get() + 1)
				s.Release(1)
			})
		}
		r.Wait()
		require.Equal(r, []int{3, 1}, []int{count.Get(), s.Available()})
	}})
}

func TestItemGoesToExactlyOneTaker(t *testing.T) {
	againstEachRival(t, 3, func(r *explore.Run, q *quitter) {
		queue := concurrent.NewBlockingQueue[int](1)
		var first, second int
		q.queueUp(func() { first = q.take(queue) }, func() { second, _ = queue.Take() })
		require.True(r, queue.Offer(1))
		want := map[bool][]int{true: {1, 2, 0}, false: {0, 1, 1}}[q.granted()]
		r.Setup(func() { queue.Offer(2); r.Wait() })
		require.Equal(r, want, []int{first, second, queue.Len()})
	})
}

func TestRoomGoesToExactlyOnePutter(t *testing.T) {
	againstEachRival(t, 3, func(r *explore.Run, q *quitter) {
		queue := concurrent.NewBlockingQueue[int](1)
		queue.Offer(0)
		q.queueUp(func() { q.put(queue, 1) }, func() { require.NoError(r, queue.Put(2)) })
		queue.Poll()
		want := map[bool][]int{true: {1, 2}, false: {2}}[q.granted()]
		var got []int
		r.Setup(func() {
			for v, ok := queue.Poll(); ok; v, ok = queue.Poll() {
				got = append(got, v)
			}
			r.Wait()
		})
		require.Equal(r, want, got)
	})
}

func TestLatchOpensForWaitersOldAndNew(t *testing.T) {
	againstEachRival(t, 2, func(r *explore.Run, q *quitter) {
		l := concurrent.NewCountDownLatch(1)
		await := func() { require.NoError(r, l.Await()) }
		q.queueUp(func() { q.call(l.AwaitTimeout, l.AwaitContext) }, await)
		r.Thread("newcomer", await)
		l.CountDown()
		q.granted()
		r.Wait()
	})
}
