package concurrent_test

import (
	"io"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/concurrent"
	"github.com/jthreads/jthreads/status"
)

// warmPool returns a pool whose n workers are idle, so that starting them orders
// nothing that follows.
func warmPool(t *testing.T, n int) (*concurrent.Executor, []*jthread.Thread) {
	e := concurrent.NewFixedThreadPool(n)
	t.Cleanup(func() { e.Close() })
	var workers []*jthread.Thread
	for range n {
		workers = append(workers, evaluate(t, e, jthread.Current))
		testkit.AwaitStatus(t, workers[len(workers)-1], status.WordParked)
	}
	return e, workers
}

// awaitIdle waits, with no race edge, until worker has run what was submitted.
func awaitIdle(t *testing.T, worker *jthread.Thread) {
	testkit.AwaitStatus(t, worker, status.WordParked)
}

// Each way to learn of a task's end is the only thing that orders its write.
func TestPoolOrdersSubmissionRunAndResult(t *testing.T) {
	type future = *concurrent.Future[int]
	for name, await := range map[string]func(*concurrent.Executor, *jthread.Thread, future){
		"Get":        func(_ *concurrent.Executor, _ *jthread.Thread, f future) { _, _ = f.Get() },
		"late Get":   func(_ *concurrent.Executor, w *jthread.Thread, f future) { awaitIdle(t, w); _, _ = f.Get() },
		"GetTimeout": func(_ *concurrent.Executor, _ *jthread.Thread, f future) { _, _, _ = f.GetTimeout(time.Hour) },
		"Done":       func(_ *concurrent.Executor, _ *jthread.Thread, f future) { <-f.Done() },
		"late Done":  func(_ *concurrent.Executor, w *jthread.Thread, f future) { awaitIdle(t, w); <-f.Done() },
		"Close":      func(e *concurrent.Executor, _ *jthread.Thread, _ future) { e.Close() },
		"late Close": func(e *concurrent.Executor, w *jthread.Thread, _ future) {
			e.Shutdown()
			testkit.AwaitStatus(t, w, status.WordTerminated)
			e.Close()
		},
	} {
		t.Run(name, func(t *testing.T) {
			for range 20 {
				e, workers := warmPool(t, 1)
				shared := 1
				await(e, workers[0], accepted(concurrent.Submit(e, func() (int, error) { shared++; return 0, nil })))
				require.Equal(t, 2, shared)
			}
		})
	}
}

func TestPoolOrdersPeriodicRunsOnDifferentWorkers(t *testing.T) {
	e := concurrent.NewFixedThreadPool(2)
	defer e.Close()
	defer e.ShutdownNow()
	accepted(concurrent.Schedule(e, time.Hour, answer)) // to start a worker
	var first *jthread.Thread
	f := accepted(concurrent.ScheduleWithFixedDelay(e, 0, time.Microsecond, func() error {
		if first == nil {
			first = jthread.Current()
		} else if first != jthread.Current() {
			return io.EOF
		}
		// This worker takes that task before the next run is due, unless the
		// other is quicker.
		_, err := concurrent.Submit(e, func() (int, error) { return 0, jthread.Sleep(time.Millisecond) })
		return err
	}))
	_, err := f.Get()
	require.ErrorIs(t, err, io.EOF)
	assert.NotNil(t, first)
}

func TestShutdownNowOrdersSubmissionBeforeItsCaller(t *testing.T) {
	e := concurrent.NewFixedThreadPool(1)
	defer e.Close()
	accepted(concurrent.Submit(e, sleepFor(time.Hour)))
	shared := 0
	submitter := jthread.Go(func() {
		accepted(concurrent.Schedule(e, time.Hour, answer))
		shared++
		assert.NoError(t, e.Execute(func() { shared++ }))
	})
	testkit.AwaitStatus(t, submitter, status.WordTerminated)
	e.ShutdownNow()[0]()
	assert.Equal(t, 2, shared)
}

func TestPoolHidesNoRace(t *testing.T) {
	var shared int
	write := func() (int, error) { shared++; return answer() }
	writeAndWait := func() (int, error) { shared++; return 0, jthread.Sleep(time.Hour) }
	for name, program := range map[string]func(*testing.T){
		"a write after Submit": func(t *testing.T) {
			e, _ := warmPool(t, 1)
			f := accepted(concurrent.Submit(e, write))
			shared++
			<-f.Done()
		},
		"tasks on two workers": func(t *testing.T) {
			e, workers := warmPool(t, 2)
			defer e.ShutdownNow()
			for _, worker := range slices.Backward(workers) { // The latest sleeper wakes first.
				accepted(concurrent.Submit(e, writeAndWait))
				testkit.AwaitStatus(t, worker, status.WordSleeping)
			}
		},
		"two submitters": func(t *testing.T) {
			e, _ := warmPool(t, 1)
			other := jthread.Go(func() { shared++; accepted(concurrent.Submit(e, answer)) })
			testkit.AwaitStatus(t, other, status.WordTerminated)
			accepted(concurrent.Submit(e, answer))
			shared++
		},
		"a later submission": func(t *testing.T) {
			e, workers := warmPool(t, 1)
			accepted(concurrent.Submit(e, write))
			awaitIdle(t, workers[0])
			accepted(concurrent.Submit(e, answer))
			_, _ = e.AwaitTermination(0)
			shared++
		},
		"a submission between two others": func(t *testing.T) {
			e, workers := warmPool(t, 1)
			for _, task := range []func() (int, error){answer, write, answer} {
				accepted(concurrent.Submit(e, task))
				awaitIdle(t, workers[0])
			}
			shared++
		},
		"a timeout and Cancel": func(t *testing.T) {
			e, workers := warmPool(t, 1)
			defer e.ShutdownNow()
			f := accepted(concurrent.Submit(e, writeAndWait))
			testkit.AwaitStatus(t, workers[0], status.WordSleeping)
			_, _, _ = f.GetTimeout(1)
			f.Cancel(false)
			_, _ = f.Get()
			shared++
		},
	} {
		t.Run(name, func(t *testing.T) {
			if testing.Short() {
				t.Skip("runs a child process")
			}
			testkit.RaceReported(t, func() { program(t) })
		})
	}
}
