package concurrent_test

import (
	"cmp"
	"io"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/concurrent"
)

type periodicScheduler func(*concurrent.Executor, time.Duration, time.Duration, func() error) (*concurrent.Future[struct{}], error)

var periodicSchedulers = []periodicScheduler{concurrent.ScheduleAtFixedRate, concurrent.ScheduleWithFixedDelay}

func TestScheduledTasksRunByDueTimeThenSubmission(t *testing.T) {
	type run struct {
		id int
		at time.Duration
	}
	for seed := range uint64(20) {
		withPool(t, 1, func(t *testing.T, e *concurrent.Executor) {
			random, start := rand.New(rand.NewPCG(seed, 0)), time.Now()
			var want, got []run
			var doomed []*concurrent.Future[int]
			for id := range 300 {
				delay := time.Duration(random.IntN(20)-2) * time.Second
				task := func() { got = append(got, run{id, time.Since(start)}) }
				if delay == 0 {
					require.NoError(t, e.Execute(task))
				} else if f := accepted(concurrent.Schedule(e, delay, func() (int, error) { task(); return 0, nil })); delay > 0 && id%3 == 0 {
					doomed = append(doomed, f)
					continue
				}
				want = append(want, run{id, max(delay, 0)})
			}
			for _, f := range doomed {
				require.True(t, f.Cancel(false))
			}
			require.NoError(t, e.Close())
			slices.SortStableFunc(want, func(a, b run) int { return cmp.Compare(a.at, b.at) })
			require.Equal(t, want, got, "seed %d", seed)
		})
	}
}

func TestIdleWorkerTakesOverTheTimingFromABusyOne(t *testing.T) {
	withPool(t, 4, func(t *testing.T, e *concurrent.Executor) {
		start := time.Now()
		for _, delay := range []time.Duration{3 * time.Second, time.Second, time.Second, 0} {
			accepted(concurrent.Schedule(e, delay, func() (int, error) {
				assert.Equal(t, delay, time.Since(start))
				return 0, jthread.Sleep(time.Hour)
			}))
			synctest.Wait()
		}
		require.NoError(t, e.Close())
		assert.Equal(t, time.Hour+3*time.Second, time.Since(start))
	})
}

func TestScheduledTasksTakeNoBacklogSlot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e := concurrent.NewBoundedThreadPool(1, 0)
		defer e.Close()
		accepted(concurrent.Schedule(e, 0, sleepFor(time.Second)))
		occupy(e, time.Second)
		require.ErrorIs(t, e.Execute(func() {}), concurrent.ErrQueueFull)
		for _, schedule := range periodicSchedulers {
			accepted(schedule(e, 0, time.Second, func() error { return nil }))
		}
		v, err := accepted(concurrent.Schedule(e, 0, answer)).Get()
		assert.Equal(t, []any{42, nil}, []any{v, err})
		occupy(e, time.Second)
		require.ErrorIs(t, e.Execute(func() {}), concurrent.ErrQueueFull)
	})
}

func TestLongestDelaysDoNotOverflow(t *testing.T) {
	e := concurrent.NewFixedThreadPool(1) // on the real clock, which is past the epoch
	defer e.Close()
	accepted(concurrent.Schedule(e, math.MaxInt64, answer))
	runs := 0
	for _, schedule := range periodicSchedulers {
		accepted(schedule(e, math.MinInt64, math.MaxInt64, func() error { runs++; return nil }))
	}
	for range 3 {
		assert.Equal(t, 2, evaluate(t, e, func() int { return runs }))
	}
	assert.Len(t, e.ShutdownNow(), 3)
}

func TestLongestDelaysEndInOrderWhenABubblesClockDoes(t *testing.T) {
	withPool(t, 1, func(t *testing.T, e *concurrent.Executor) {
		var order []time.Duration
		for _, delay := range []time.Duration{math.MaxInt64, math.MaxInt64 - 1} {
			accepted(concurrent.Schedule(e, delay, func() (int, error) {
				order = append(order, delay)
				return 0, nil
			}))
		}
		require.NoError(t, e.Close())
		assert.Equal(t, []time.Duration{math.MaxInt64 - 1, math.MaxInt64}, order)
		assert.Equal(t, int64(math.MaxInt64), time.Now().UnixNano())
	})
}

func TestPeriodicRunsKeepTheirRhythmAndNeverOverlap(t *testing.T) {
	takes := []time.Duration{1, 35, 1, 1, 1, 1}
	for i, want := range [][]time.Duration{
		{5, 15, 50, 51, 52, 55}, // a fixed rate catches up
		{5, 16, 61, 72, 83, 94},
	} {
		withPool(t, 3, func(t *testing.T, e *concurrent.Executor) {
			for range 3 {
				occupy(e, 0)
			}
			start := time.Now()
			var began []time.Duration
			f := accepted(periodicSchedulers[i](e, 5, 10, func() error {
				began = append(began, time.Since(start))
				if time.Sleep(takes[len(began)-1]); len(began) == len(takes) {
					return io.EOF
				}
				return nil
			}))
			<-f.Done()
			assert.Equal(t, want, began)
		})
	}
}

func TestLateFixedRateGoesAheadOfWhatWasDueAfterIt(t *testing.T) {
	withPool(t, 1, func(t *testing.T, e *concurrent.Executor) {
		runs := 0
		accepted(concurrent.ScheduleAtFixedRate(e, 0, 10, func() error {
			if runs++; runs == 1 {
				time.Sleep(55 * time.Nanosecond)
			}
			return nil
		}))
		time.Sleep(25 * time.Nanosecond)
		assert.Equal(t, 3, evaluate(t, e, func() int { return runs }))
	})
}

func TestPeriodicSeriesEnds(t *testing.T) {
	type future = *concurrent.Future[struct{}]
	pass := func() error { return nil }
	shutdown := func(e *concurrent.Executor, _ future) { e.Shutdown() }
	shutdownNow := func(e *concurrent.Executor, _ future) { e.ShutdownNow() }
	cancel := func(_ *concurrent.Executor, f future) { f.Cancel(false) }
	// The second run lasts from 10 to 14.
	for _, c := range []struct {
		name       string
		second     func() error
		at, doneAt time.Duration
		act        func(*concurrent.Executor, future)
		want       error
	}{
		{"error", func() error { return io.EOF }, 0, 14, nil, io.EOF},
		{"panic", func() error { panic(io.EOF) }, 0, 14, nil, io.EOF},
		{"Goexit", func() error { runtime.Goexit(); return nil }, 0, 14, nil, jthread.ErrGoexit},
		{"Cancel in a run", pass, 12, 12, cancel, concurrent.ErrCancelled},
		{"Cancel between runs", pass, 16, 16, cancel, concurrent.ErrCancelled},
		{"Shutdown in a run", pass, 12, 14, shutdown, concurrent.ErrCancelled},
		{"Shutdown in a run that fails", func() error { return io.EOF }, 12, 14, shutdown, io.EOF},
		{"Shutdown between runs", pass, 16, 16, shutdown, concurrent.ErrCancelled},
		{"ShutdownNow in a run", pass, 12, 14, shutdownNow, concurrent.ErrCancelled},
	} {
		t.Run(c.name, func(t *testing.T) {
			for _, schedule := range periodicSchedulers {
				withPool(t, 1, func(t *testing.T, e *concurrent.Executor) {
					start, runs := time.Now(), 0
					f := accepted(schedule(e, 0, 10, func() error {
						if runs++; runs != 2 {
							return nil
						}
						time.Sleep(4 * time.Nanosecond)
						return c.second()
					}))
					if time.Sleep(c.at); c.act != nil {
						c.act(e, f)
					}
					_, err := f.Get()
					assert.Equal(t, c.doneAt, time.Since(start))
					require.ErrorIs(t, err, c.want)
					assert.Equal(t, c.want == concurrent.ErrCancelled, c.want == err, "only ErrCancelled is bare") //nolint:errorlint // Identity is the point.
					time.Sleep(100 * time.Nanosecond)
					require.NoError(t, e.Close())
					assert.Equal(t, 2, runs)
				})
			}
		})
	}
}

func TestPeriodicTaskBringsForwardAnotherWorkersAlarm(t *testing.T) {
	withPool(t, 2, func(t *testing.T, e *concurrent.Executor) {
		accepted(concurrent.Schedule(e, time.Hour, answer))
		start, runs := time.Now(), 0
		<-accepted(concurrent.ScheduleWithFixedDelay(e, 0, time.Second, func() error {
			if runs++; runs == 3 {
				return io.EOF
			}
			return jthread.Sleep(time.Second) // Meanwhile the other worker times the hour.
		})).Done()
		assert.Equal(t, 4*time.Second, time.Since(start))
	})
}

// Once nothing is scheduled, a task needs no due time to be in order. It must not then
// pass those that have one.
func TestTaskNeverPassesOlderOnesOnceTheLastScheduledTaskIsGone(t *testing.T) {
	for range 50 {
		withPool(t, 2, func(t *testing.T, e *concurrent.Executor) {
			occupy(e, 0)
			occupy(e, 0)
			start := time.Now()
			began := func() (time.Duration, error) { return time.Since(start), jthread.Sleep(time.Second) }
			scheduled := accepted(concurrent.Schedule(e, 0, answer))
			accepted(concurrent.Submit(e, began))
			accepted(concurrent.Submit(e, began))
			scheduled.Cancel(false)
			waited, err := accepted(concurrent.Submit(e, began)).Get()
			require.Equal(t, []any{time.Second, nil}, []any{waited, err})
		})
	}
}
