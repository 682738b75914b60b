package jthread_test

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
	"weak"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/locksupport"
	"github.com/jthreads/jthreads/monitor"
	"github.com/jthreads/jthreads/status"
)

// joinAll joins threads, none of which may have panicked.
func joinAll(t *testing.T, threads ...*jthread.Thread) {
	t.Helper()
	for _, th := range threads {
		require.NoError(t, th.Join())
		require.NoError(t, th.Err())
	}
}

// startHeld starts a thread that is RUNNABLE until release, which joins it.
func startHeld(t *testing.T) (th *jthread.Thread, release func()) {
	gate := make(chan struct{})
	th = jthread.Go(func() { <-gate })
	return th, func() {
		close(gate)
		<-th.Done()
		require.NoError(t, th.Err())
	}
}

func TestThreadIsNewThenRunnableThenTerminated(t *testing.T) {
	gate := make(chan struct{})
	var self *jthread.Thread
	th := jthread.New(func() {
		self = jthread.Current()
		<-gate
	})
	is := func(word status.Word, state status.State, alive bool) {
		t.Helper()
		assert.Equal(t, word, th.Status())
		assert.Equal(t, state, th.GetState())
		assert.Equal(t, alive, th.IsAlive())
		assert.Equal(t, alive, slices.Contains(jthread.All(), th))
		assert.NoError(t, th.Err())
	}
	is(status.WordNew, status.New, false)
	th.Start()
	is(status.WordRunnable, status.Runnable, true)
	close(gate)
	joinAll(t, th)
	is(status.WordTerminated, status.Terminated, false)
	assert.Same(t, th, self)
}

func TestNilBodyIsAnEmptyThread(t *testing.T) {
	th := jthread.Go(nil)
	joinAll(t, th)
	assert.Equal(t, status.Terminated, th.GetState())
	assert.NotPanics(t, func() { jthread.Attach(nil) })
}

func TestSecondStartPanicsInEveryStateAndChangesNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		jthread.Current().SetName("starter")
		runs := 0
		th := jthread.Go(func() {
			runs++
			time.Sleep(time.Second)
			locksupport.Park(nil)
		}, jthread.WithName("worker"))
		refused := func(word status.Word) {
			testkit.Misuse(t, jthread.ErrIllegalThreadState, th.Start, `"starter"`, `"worker"`, "already been started")
			assert.Equal(t, word, th.Status())
		}
		refused(status.WordRunnable)
		time.Sleep(time.Minute)
		refused(status.WordParked)
		locksupport.Unpark(th)
		joinAll(t, th)
		refused(status.WordTerminated)
		assert.Equal(t, 1, runs)

		testkit.Misuse(t, jthread.ErrIllegalThreadState, jthread.Current().Start, "already been started")
		testkit.Misuse(t, jthread.ErrIllegalThreadState, new(jthread.Thread).Start, "not made by New")
	})
}

func TestOneOfSeveralRacingStartsWins(t *testing.T) {
	for range 100 {
		var runs, refusals atomic.Int32
		th := jthread.New(func() { runs.Add(1) })
		var wg sync.WaitGroup
		for range 4 {
			wg.Go(func() {
				defer func() {
					if recover() != nil {
						refusals.Add(1)
					}
				}()
				th.Start()
			})
		}
		wg.Wait()
		joinAll(t, th)
		require.EqualValues(t, 1, runs.Load())
		require.EqualValues(t, 3, refusals.Load())
	}
}

func TestNilOptionOrContextPanicsAndChangesNothing(t *testing.T) {
	other, release := startHeld(t)
	defer release()
	var ctx context.Context
	body := func() { t.Error("the body ran") }
	for _, tc := range []struct {
		call  func()
		cause string
	}{
		{func() { jthread.New(body, nil) }, "option 1 of 1 is nil"},
		{func() { jthread.Go(body, jthread.WithName("x"), nil) }, "option 2 of 2 is nil"},
		{func() { jthread.Attach(body, nil) }, "option 1 of 1 is nil"},
		{func() { _ = other.JoinContext(ctx) }, "JoinContext: nil context"},
		{func() { _ = jthread.SleepContext(ctx, -1) }, "SleepContext: nil context"},
	} {
		jthread.Attach(func() {
			self, threads := jthread.Current(), jthread.All()
			self.Interrupt()
			testkit.Misuse(t, jthread.ErrIllegalArgument, tc.call, `"careless"`, tc.cause)
			assert.Same(t, self, jthread.Current())
			assert.Subset(t, threadIDs(threads), threadIDs(jthread.All()))
			assert.Equal(t, status.WordRunnable, self.Status())
			assert.True(t, jthread.Interrupted())
		}, jthread.WithName("careless"))
	}
}

func threadIDs(threads []*jthread.Thread) (ids []uint64) {
	for _, th := range threads {
		ids = append(ids, th.ID())
	}
	return ids
}

func TestThreadIsNamedByDefaultByOptionOrLater(t *testing.T) {
	first, second := jthread.New(nil), jthread.New(nil)
	assert.Regexp(t, `^Thread-\d+$`, first.Name())
	assert.NotEqual(t, first.Name(), second.Name())

	for _, name := range []string{"worker", "", "100%s \"线程\"\n\xff"} {
		assert.Equal(t, name, jthread.New(nil, jthread.WithName("overridden"), jthread.WithName(name)).Name())
		first.SetName(name)
		assert.Equal(t, name, first.Name())
		assert.Equal(t, fmt.Sprintf("Thread[#%d,%s,5,main]", first.ID(), name), first.String())
		jthread.Attach(func() {
			testkit.Misuse(t, jthread.ErrIllegalThreadState, jthread.Current().Start, strconv.Quote(name))
		}, jthread.WithName(name))
	}
}

func TestIDsArePositiveAndNeverReused(t *testing.T) {
	const workers, rounds = 4, 200
	ids := make([][]uint64, workers)
	var wg sync.WaitGroup
	for i := range ids {
		wg.Go(func() {
			note := func() { ids[i] = append(ids[i], jthread.Current().ID()) }
			for range rounds {
				<-jthread.Go(note).Done()
				jthread.Attach(note)
				runOnPlainGoroutine(note)
			}
		})
	}
	wg.Wait()
	distinct := slices.Compact(slices.Sorted(slices.Values(slices.Concat(ids...))))
	assert.Len(t, distinct, 3*workers*rounds)
	assert.Positive(t, distinct[0])
}

func TestAllListsStartedAndAttachedThreadsByID(t *testing.T) {
	gate := make(chan struct{})
	var threads []*jthread.Thread
	for range 50 {
		threads = append(threads, jthread.New(func() { <-gate }))
	}
	unstarted, adopted := jthread.New(nil), jthread.Current()
	for _, th := range slices.Backward(threads) {
		th.Start()
	}
	jthread.Attach(func() {
		all := jthread.All()
		assert.True(t, slices.IsSortedFunc(all, func(a, b *jthread.Thread) int { return cmp.Compare(a.ID(), b.ID()) }))
		assert.Subset(t, threadIDs(all), append(threadIDs(threads), jthread.Current().ID()))
		assert.NotContains(t, threadIDs(all), unstarted.ID())
		assert.NotContains(t, threadIDs(all), adopted.ID())
	})
	close(gate)
	joinAll(t, threads...)
}

func TestThreadBlockedInGoStaysRunnable(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var wg sync.WaitGroup
		wg.Add(1)
		ch := make(chan int)
		r, w := io.Pipe()
		threads := []*jthread.Thread{
			jthread.Go(func() { <-ch }),
			jthread.Go(wg.Wait),
			jthread.Go(func() { _, _ = io.ReadAll(r) }),
			jthread.Go(func() { time.Sleep(time.Hour) }),
		}
		synctest.Wait()
		for _, th := range threads {
			th.Interrupt()
			synctest.Wait()
			assert.Equal(t, status.WordRunnable, th.Status())
		}
		close(ch)
		wg.Done()
		w.Close()
		joinAll(t, threads...)
	})
}

func TestStatusIsAlwaysOneOfTheNineWords(t *testing.T) {
	var m monitor.Monitor
	th := jthread.New(func() {
		for range 100 {
			_ = jthread.Sleep(time.Microsecond)
			locksupport.ParkNanos(nil, time.Microsecond)
			locksupport.Park(nil)
			_ = jthread.Go(nil).Join()
			m.Synchronized(func() {
				_, _ = m.WaitTimeout(time.Microsecond)
				_ = m.Wait()
			})
		}
	})
	nine := []status.Word{0x0, 0x5, 0xe1, 0x191, 0x1a1, 0x291, 0x2a1, 0x401, 0x2}
	look := func() {
		if w := th.Status(); !slices.Contains(nine, w) {
			t.Errorf("Status is %#x", uint32(w))
		}
	}
	th.Interrupt()
	look()
	th.Start()
	for th.IsAlive() {
		for _, disturb := range []func(){th.Interrupt, func() { locksupport.Unpark(th) }, func() { m.Synchronized(m.Notify) }} {
			jthread.Yield()
			look()
			disturb()
			look()
		}
	}
	joinAll(t, th)
}

func TestEndedThreadHoldsNothingAndIsCollected(t *testing.T) {
	payload := new([64]byte)
	payloadRef := weak.Make(payload)
	th := jthread.Go(func(p *[64]byte) func() { return func() { p[0]++ } }(payload))
	joinAll(t, th)
	testkit.Collected(t, "what the body used", func() bool { return payloadRef.Value() == nil })

	threadRef := weak.Make(th)
	testkit.Collected(t, "the thread", func() bool { return threadRef.Value() == nil })
}
