//jvet:ignore waitloop These tests control when each wait ends.

package thread_test

import (
	"bytes"
	"context"
	"maps"
	"math"
	"runtime"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/goid"
	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/internal/thread"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/concurrent"
	"github.com/jthreads/jthreads/locksupport"
	"github.com/jthreads/jthreads/monitor"
	"github.com/jthreads/jthreads/status"
)

// A wait that ends under this option has ended while it was spinning.
var spinForEver = jthread.WithSpin(math.MaxInt64)

func useProcs(t *testing.T, n int) {
	if runtime.NumCPU() < n {
		t.Skip("needs more processors")
	}
	before := runtime.GOMAXPROCS(n)
	t.Cleanup(func() { runtime.GOMAXPROCS(before) })
}

func traceOf(th *jthread.Thread) []byte {
	return maps.Collect(goid.Stacks())[(*thread.Thread)(th).Goroutine()]
}

func awaitSpinning(t *testing.T, th *jthread.Thread, word status.Word) {
	t.Helper()
	testkit.Eventually(t, "it spins as "+word.String(), func() bool {
		return th.Status() == word && bytes.Contains(traceOf(th), []byte("thread.(*Thread).spin("))
	})
}

func awaitAsleep(t *testing.T, th *jthread.Thread) {
	t.Helper()
	testkit.Eventually(t, "it sleeps", func() bool { return bytes.Contains(traceOf(th), []byte(" [sync.Cond.Wait")) })
}

func park() { locksupport.Park(nil) }

func TestEveryWaitSpinsInItsUsualStateUntilItsEvent(t *testing.T) {
	useProcs(t, 2)
	eachWait(t, func(t *testing.T, _ string, w wait) {
		th := jthread.Go(func() { assert.NoError(t, w.call()) }, spinForEver)
		awaitSpinning(t, th, w.word)
		w.release(th)
		finish(t, th)
	})
}

func TestInterruptEndsASpinIfItWouldEndTheWait(t *testing.T) {
	useProcs(t, 2)
	eachWait(t, func(t *testing.T, name string, w wait) {
		th := jthread.Go(func() {
			if err := w.call(); err != nil {
				assert.ErrorIs(t, err, jthread.ErrInterrupted)
				assert.False(t, jthread.Interrupted())
			}
		}, spinForEver)
		awaitSpinning(t, th, w.word)
		if th.Interrupt(); uninterruptible[name] {
			awaitSpinning(t, th, w.word)
		} else {
			finish(t, th)
		}
		w.release(th)
		finish(t, th)
	})
}

func TestContextEndsASpin(t *testing.T) {
	useProcs(t, 2)
	var m monitor.Monitor
	for word, call := range map[status.Word]func(context.Context) error{
		status.WordSleeping:     func(ctx context.Context) error { return jthread.SleepContext(ctx, never) },
		status.WordParked:       concurrent.NewCountDownLatch(1).AwaitContext,
		status.WordInObjectWait: func(ctx context.Context) error { m.Lock(); defer m.Unlock(); return m.WaitContext(ctx) },
	} {
		ctx, cancel := context.WithCancel(t.Context())
		th := jthread.Go(func() { assert.ErrorIs(t, call(ctx), context.Canceled) }, spinForEver)
		awaitSpinning(t, th, word)
		cancel()
		finish(t, th)
	}
}

func TestTimeoutEndsASpinOrTheSleepAfterItAndNotEarly(t *testing.T) {
	useProcs(t, 2)
	const timeout = 2 * time.Millisecond
	var m monitor.Monitor
	for name, call := range map[string]func() (bool, error){
		"Sleep":       func() (bool, error) { return false, jthread.Sleep(timeout) },
		"ParkNanos":   func() (bool, error) { locksupport.ParkNanos(nil, timeout); return false, t.Context().Err() },
		"JoinTimeout": func() (bool, error) { return jthread.Current().JoinTimeout(timeout) },
		"WaitTimeout": func() (bool, error) { m.Lock(); defer m.Unlock(); return m.WaitTimeout(timeout) },
		"TryAcquire":  func() (bool, error) { return concurrent.NewSemaphore(0).TryAcquireTimeout(1, timeout) },
	} {
		for _, spin := range []jthread.Option{spinForEver, jthread.WithSpin(timeout / 2)} {
			finish(t, jthread.Go(func() {
				start := time.Now()
				ok, err := call()
				assert.GreaterOrEqual(t, time.Since(start), timeout, name)
				assert.False(t, ok, name)
				assert.NoError(t, err, name)
			}, spin))
		}
	}
}

func TestThreadSleepsOnceItsSpinIsOver(t *testing.T) {
	useProcs(t, 2)
	for _, d := range []time.Duration{math.MinInt64, 0, 1, time.Millisecond} {
		th := jthread.Go(park, spinForEver, jthread.WithSpin(d))
		awaitAsleep(t, th)
		assert.Equal(t, status.WordParked, th.Status())
		locksupport.Unpark(th)
		finish(t, th)
	}
}

func TestSpinIsNotInherited(t *testing.T) {
	useProcs(t, 2)
	jthread.Attach(func() {
		child := jthread.Go(park)
		awaitAsleep(t, child)
		locksupport.Unpark(child)
		finish(t, child)
	}, spinForEver)
}

func TestNobodySpinsOnOneProcessor(t *testing.T) {
	useProcs(t, 1)
	th := jthread.Go(park, spinForEver)
	awaitAsleep(t, th)
	locksupport.Unpark(th)
	finish(t, th)
}

func TestNobodySpinsInABubble(t *testing.T) {
	useProcs(t, 2)
	for name, setUp := range waits {
		synctest.Test(t, func(t *testing.T) {
			w := setUp(t)
			th := jthread.Go(func() { assert.NoError(t, w.call(), name) }, spinForEver)
			synctest.Wait()
			assert.Equal(t, w.word, th.Status(), name)
			w.release(th)
			require.NoError(t, th.Join())
		})
	}
}

func TestIdleWorkerOfAPoolSpins(t *testing.T) {
	useProcs(t, 2)
	pool := newPool(t, spinForEver)
	for range 3 {
		f, err := concurrent.Submit(pool, func() (*jthread.Thread, error) { return jthread.Current(), nil })
		require.NoError(t, err)
		worker, err := f.Get()
		require.NoError(t, err)
		awaitSpinning(t, worker, status.WordParked)
	}
}
