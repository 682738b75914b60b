//jvet:ignore waitloop These tests control when each wait ends.

package jthread_test

import (
	"context"
	"io"
	"iter"
	"net/http"
	"net/http/httptest"
	"runtime"
	"runtime/pprof"
	"slices"
	"testing"
	"testing/synctest"
	"time"
	"weak"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/internal/thread"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/locksupport"
	"github.com/jthreads/jthreads/monitor"
	"github.com/jthreads/jthreads/status"
)

// timeParked parks the caller, which is in a bubble, for at most a second.
func timeParked() time.Duration {
	start := time.Now()
	locksupport.ParkNanos(nil, time.Second)
	return time.Since(start)
}

func TestAdoptedGoroutineIsReclaimedOnlyAfterItExits(t *testing.T) {
	var m monitor.Monitor
	m.Lock() // before there is a record, which must then own the monitor
	defer m.Unlock()
	self := weak.Make(jthread.Current())
	jthread.Current().Interrupt()

	var exited weak.Pointer[jthread.Thread]
	runOnPlainGoroutine(func() { exited = weak.Make(jthread.Current()) })
	testkit.Collected(t, "the exited goroutine's thread", func() bool {
		for range 1000 { // Reclaiming is paid for by later adoptions.
			runOnPlainGoroutine(func() { jthread.Current() })
		}
		return exited.Value() == nil
	})

	assert.Same(t, self.Value(), jthread.Current())
	assert.Equal(t, status.WordRunnable, jthread.Current().Status())
	assert.True(t, jthread.Interrupted())
	assert.True(t, m.HoldsLock())
}

func TestLaterGoroutineInheritsNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var local jthread.Local[int]
		monitors := make([]monitor.Monitor, 100)
		for i := range monitors {
			go func() {
				assert.False(t, jthread.Interrupted())
				assert.Equal(t, time.Second, timeParked())
				assert.Zero(t, local.Get())
				for j := range i {
					assert.False(t, monitors[j].HoldsLock())
				}
				jthread.Current().Interrupt()
				local.Set(1)
				monitors[i].Lock()
			}()
			time.Sleep(time.Minute) // It has exited, so the runtime can reuse it.
		}
	})
}

func TestAdoptedGoroutineCannotBeJoined(t *testing.T) {
	adopted := jthread.Current()
	adopted.SetName("plain")
	joinAll(t, jthread.Go(func() {
		for _, misuse := range []func(){
			func() { _ = adopted.Join() },
			func() { _, _ = adopted.JoinTimeout(0) },
			func() { _ = adopted.JoinContext(t.Context()) },
			func() { adopted.Done() },
		} {
			testkit.Misuse(t, jthread.ErrIllegalThreadState, misuse, `"joiner"`, `"plain"`, "adopted goroutine")
		}
	}, jthread.WithName("joiner")))
	assert.True(t, adopted.IsAlive())
}

func TestErrgroupTasksAreThreadsOfTheirOwn(t *testing.T) {
	const tasks = 8
	var m monitor.Monitor
	g, ctx := errgroup.WithContext(t.Context())
	threads, errs := make(chan *jthread.Thread), make(chan error, tasks)
	for range tasks {
		g.Go(func() error {
			threads <- jthread.Current()
			m.Lock()
			defer m.Unlock()
			err := m.WaitContext(ctx)
			errs <- err
			return err
		})
	}
	var last *jthread.Thread
	for range tasks {
		th := <-threads
		require.NotSame(t, last, th)
		testkit.AwaitStatus(t, th, status.WordInObjectWait)
		last = th
	}
	last.Interrupt()
	require.ErrorIs(t, g.Wait(), jthread.ErrInterrupted)
	assert.Equal(t, jthread.ErrInterrupted, <-errs)
	for range tasks - 1 {
		assert.Equal(t, context.Canceled, <-errs)
	}
}

func fetchBody(server *httptest.Server) string {
	resp, err := server.Client().Get(server.URL)
	if err != nil {
		return err.Error()
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	if err != nil {
		return err.Error()
	}
	return string(body)
}

func TestHTTPHandlerCanBeWatchedAndInterrupted(t *testing.T) {
	handlers, bodies := make(chan *jthread.Thread), make(chan string)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		handlers <- jthread.Current()
		_, _ = io.WriteString(w, jthread.Sleep(time.Hour).Error())
	}))
	defer server.Close()
	go func() { bodies <- fetchBody(server) }()
	handler := <-handlers
	testkit.AwaitStatus(t, handler, status.WordSleeping)
	handler.Interrupt()
	assert.Equal(t, jthread.ErrInterrupted.Error(), <-bodies)
}

func TestAttachKeepsTheRequestsOfOneConnectionApart(t *testing.T) {
	connections := make(chan *jthread.Thread, 2)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		connections <- jthread.Current()
		jthread.Attach(func() {
			if !jthread.Interrupted() {
				_, _ = io.WriteString(w, "fresh")
			}
			jthread.Current().Interrupt()
		})
	}))
	defer server.Close()
	for range 2 {
		assert.Equal(t, "fresh", fetchBody(server))
	}
	first, second := <-connections, <-connections
	assert.Same(t, first, second, "one goroutine served both")
}

func TestProfilerLabelsNeitherChangeNorCarryTheThread(t *testing.T) {
	check := func() {
		var m monitor.Monitor
		self := jthread.Current()
		m.Lock()
		pprof.Do(t.Context(), pprof.Labels("job", "1"), func(context.Context) {
			runtime.GC()
			assert.Same(t, self, jthread.Current())
			assert.True(t, m.HoldsLock())
			runOnPlainGoroutine(func() { // It has the same labels.
				assert.NotSame(t, self, jthread.Current())
				assert.False(t, m.HoldsLock())
			})
		})
		assert.Same(t, self, jthread.Current())
		m.Unlock()
	}
	check()
	jthread.Attach(check)
	joinAll(t, jthread.Go(check))
}

// A synchroniser may report misuse while it holds its mutex.
func TestMisuseNamesAPlainGoroutineWithoutAdoptingIt(t *testing.T) {
	runOnPlainGoroutine(func() {
		var text string
		func() {
			defer func() { text = recover().(error).Error() }()
			jthread.WithPriority(0)
		}()
		assert.Nil(t, thread.Lookup())
		assert.Contains(t, text, `"`+jthread.Current().Name()+`"`)
	})
}

func TestBodyOfAPullIsAnotherThread(t *testing.T) {
	var m monitor.Monitor
	var local jthread.Local[bool]
	asCaller := func(yield func(bool) bool) { _ = yield(m.HoldsLock()) && yield(local.Get()) }
	runOnNewThread(t, func() {
		local.Set(true)
		m.Synchronized(func() {
			assert.Equal(t, []bool{true, true}, slices.Collect(asCaller))
			next, stop := iter.Pull(asCaller)
			defer stop()
			for range 2 {
				same, ok := next()
				assert.True(t, ok && !same)
			}
		})
	})
}
