//go:build jthreads_explore

package explore_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/explore"
	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/concurrent"
	"github.com/jthreads/jthreads/status"
)

// idlePool returns a pool whose n workers have started and are idle.
func idlePool(r *explore.Run, n int) *concurrent.Executor {
	var e *concurrent.Executor
	r.Setup(func() {
		e = concurrent.NewFixedThreadPool(n, jthread.WithName("worker"))
		for range n {
			runOne(r, e)
		}
	})
	return e
}

// familiarPool is idlePool, but the caller's next task takes the shortcut.
func familiarPool(r *explore.Run, n int) *concurrent.Executor {
	e := idlePool(r, n)
	r.Setup(func() { runOne(r, e) })
	return e
}

// runOne has e run an empty task. That starts a worker if e has a vacancy, and
// otherwise makes an idle one the caller's regular.
func runOne(r *explore.Run, e *concurrent.Executor) {
	require.NoError(r, e.Execute(func() {}))
	r.Settle()
}

// closePool ends a scenario whose race is over.
func closePool(r *explore.Run, e *concurrent.Executor) {
	r.Setup(func() {
		require.NoError(r, e.Close())
		r.Wait()
	})
}

func submitTo[T any](r *explore.Run, e *concurrent.Executor, task func() T) *concurrent.Future[T] {
	f, err := concurrent.Submit(e, func() (T, error) { return task(), nil })
	require.NoError(r, err)
	return f
}

// give has e accept task, as the "immediate" or the "scheduled" kind.
func give(r *explore.Run, e *concurrent.Executor, kind string, task func()) {
	if kind == "immediate" {
		require.NoError(r, e.Execute(task))
		return
	}
	_, err := concurrent.Schedule(e, time.Second, func() (int, error) { task(); return 0, nil })
	require.NoError(r, err)
}

// Cancel(true) races the start and the end of its task. The future agrees with
// Cancel, and the interrupt does not reach the next task.
func TestCancelRacesRunAndCompletion(t *testing.T) {
	for name, pool := range map[string]func(*explore.Run) *concurrent.Executor{
		"idle worker": func(r *explore.Run) *concurrent.Executor { return idlePool(r, 1) },
		"shortcut":    func(r *explore.Run) *concurrent.Executor { return familiarPool(r, 1) },
		"new worker":  func(*explore.Run) *concurrent.Executor { return concurrent.NewFixedThreadPool(1) },
	} {
		t.Run(name, func(t *testing.T) {
			outcomes := []string{"cancelled true, 0 runs", "cancelled true, 1 runs", "cancelled false, 1 runs"}
			explore.Check(t, explore.Scenario{Preemptions: 6, Outcomes: outcomes, Body: func(r *explore.Run) {
				var runs prim.Uint32
				e := pool(r)
				f := submitTo(r, e, func() uint32 { return runs.Add(1) })
				later := submitTo(r, e, jthread.Interrupted)
				cancelled := f.Cancel(true)
				closePool(r, e)

				r.Reach(fmt.Sprintf("cancelled %v, %d runs", cancelled, runs.Load()))
				if v, err := f.Get(); cancelled {
					require.Equal(r, concurrent.ErrCancelled, err)
				} else {
					require.Equal(r, []any{uint32(1), nil}, []any{v, err})
				}
				interrupted, err := later.Get()
				require.NoError(r, err)
				require.False(r, interrupted, "the interrupt reached a later task")
			}})
		})
	}
}

// The outcome races whatever else can end a Get. The Get behind it is never
// stranded, and an interrupt is reported or kept.
func TestGetGivesUpOrGetsTheOutcome(t *testing.T) {
	for _, c := range []struct {
		rival, way string
		pool       func(*explore.Run, int) *concurrent.Executor
	}{
		{"timeout", "pool", idlePool},
		{"interrupt", "pool", idlePool},
		{"timeout", "shortcut", familiarPool},
		{"interrupt", "shortcut", familiarPool},
	} {
		rival := c.rival
		t.Run(rival+", by the "+c.way, func(t *testing.T) {
			explore.Check(t, explore.Scenario{Preemptions: 4, Outcomes: []string{"outcome", rival}, Body: func(r *explore.Run) {
				var (
					e             = c.pool(r, 1)
					open          prim.Uint32
					first, second *jthread.Thread
					v             int
					done          bool
					err           error
				)
				r.Setup(func() {
					f := submitTo(r, e, func() int {
						r.Await(func() bool { return open.Load() == 1 })
						return 42
					})
					timeout := map[string]time.Duration{"timeout": time.Second, "interrupt": explore.Forever}[rival]
					first = r.Thread("first", func() { v, done, err = f.GetTimeout(timeout) })
					r.Settle()
					second = r.Thread("second", func() { _, _ = f.Get() })
					r.Settle()
				})
				open.Store(1)
				var want error
				if rival == "interrupt" {
					want = jthread.ErrInterrupted
					first.Interrupt()
				}
				r.Settle()
				require.False(r, first.IsAlive() || second.IsAlive())
				require.Equal(r, done && rival == "interrupt", first.IsInterrupted())
				if done {
					r.Reach("outcome")
					require.Equal(r, []any{42, nil}, []any{v, err})
				} else {
					r.Reach(rival)
					require.Equal(r, []any{0, want}, []any{v, err})
				}
				closePool(r, e)
			}})
		})
	}
}

// A task that races a shutdown is refused, run or returned: exactly one of them,
// and before the pool has terminated.
func TestShutdownRacesExecute(t *testing.T) {
	for _, c := range []struct {
		now      bool
		worker   string
		outcomes []string
	}{
		{false, "new", []string{"refused", "run"}},
		{false, "idle", []string{"refused", "run"}},
		{false, "regular", []string{"refused", "run"}},
		{false, "busy", []string{"refused", "run"}},
		{true, "new", []string{"refused", "run"}},
		{true, "idle", []string{"refused", "run"}},
		{true, "regular", []string{"refused", "run"}},
		{true, "busy", []string{"refused", "run", "returned"}},
	} {
		t.Run(fmt.Sprintf("now %v, %s worker", c.now, c.worker), func(t *testing.T) {
			explore.Check(t, explore.Scenario{Preemptions: 3, Outcomes: c.outcomes, Body: func(r *explore.Run) {
				e := concurrent.NewFixedThreadPool(1)
				switch c.worker {
				case "idle":
					e = idlePool(r, 1)
				case "regular":
					e = familiarPool(r, 1)
				case "busy":
					e = idlePool(r, 1)
					require.NoError(r, e.Execute(func() {}))
				}
				var (
					worker   prim.Pointer[jthread.Thread]
					returned []func()
					ran      bool
				)
				r.Go("closer", func() {
					if c.now {
						returned = e.ShutdownNow()
					}
					require.NoError(r, e.Close())
					ran = worker.Load() != nil
					require.True(r, !ran || worker.Load().GetState() == status.Terminated)
				})
				err := e.Execute(func() {
					worker.Store(jthread.Current())
					if c.now { // A lost interrupt is a deadlock.
						require.Equal(r, jthread.ErrInterrupted, jthread.Sleep(explore.Forever))
					}
				})

				r.Wait()
				require.Equal(r, ran, worker.Load() != nil, "the task ran after termination")
				var fates []string
				for i, met := range []bool{err != nil, ran, len(returned) > 0} {
					if met {
						fates = append(fates, []string{"refused", "run", "returned"}[i])
					}
				}
				require.Len(r, fates, 1)
				r.Reach(fates[0])
			}})
		})
	}
}

// Two tasks that need each other race two workers on their way to sleep. A lost
// summons is a deadlock.
func TestIdleWorkersRaceNewTasks(t *testing.T) {
	for _, kind := range []string{"immediate", "scheduled"} {
		t.Run(kind, func(t *testing.T) {
			explore.Check(t, explore.Scenario{Preemptions: 3, Body: func(r *explore.Run) {
				e := idlePool(r, 2)
				var begun prim.Uint32
				both := func() bool { return begun.Load() == 2 }
				meet := func() { begun.Add(1); r.Await(both) }
				require.NoError(r, e.Execute(func() {}))
				give(r, e, kind, meet)
				require.NoError(r, e.Execute(meet))
				r.Await(both)
				closePool(r, e)
			}})
		})
	}
}

// A task that must queue races a worker's return from one that took the shortcut.
// It is not stranded, and the task after it does not pass it.
func TestShortcutStrandsAndPassesNoTask(t *testing.T) {
	explore.Check(t, explore.Scenario{Preemptions: 4, Body: func(r *explore.Run) {
		e := familiarPool(r, 1)
		var runs prim.Uint32
		for turn := range uint32(3) {
			require.NoError(r, e.Execute(func() { require.Equal(r, turn+1, runs.Add(1)) }))
		}
		r.Await(func() bool { return runs.Load() == 3 })
		closePool(r, e)
	}})
}

// The shortcut and the pool race for the one sleeper, and each task runs once.
func TestShortcutRacesThePoolForAWorker(t *testing.T) {
	for _, kind := range []string{"immediate", "scheduled"} {
		t.Run(kind, func(t *testing.T) {
			explore.Check(t, explore.Scenario{Preemptions: 3, Body: func(r *explore.Run) {
				e := familiarPool(r, 1)
				var runs prim.Uint32
				count := func() { runs.Add(1) }
				r.Go("stranger", func() { give(r, e, kind, count) })
				require.NoError(r, e.Execute(count))
				r.Await(func() bool { return runs.Load() == 2 })
				closePool(r, e)
				require.EqualValues(r, 2, runs.Load())
			}})
		})
	}
}

// ShutdownNow rouses one sleeper at a time, so another can finish its task and lie
// down again. A task that reached that one would never be interrupted: a deadlock.
func TestShutdownNowRacesTheShortcut(t *testing.T) {
	outcomes := []string{"accepted true", "accepted false"}
	explore.Check(t, explore.Scenario{Preemptions: 2, Outcomes: outcomes, Body: func(r *explore.Run) {
		e := idlePool(r, 2)
		sleep := func() { require.Equal(r, jthread.ErrInterrupted, jthread.Sleep(explore.Forever)) }
		r.Setup(func() { // The regular worker is lent, and is not the latest sleeper.
			var open prim.Uint32
			require.NoError(r, e.Execute(func() { r.Await(func() bool { return open.Load() == 1 }) }))
			r.Settle()
			runOne(r, e)
			open.Store(1)
			r.Settle()
			require.NoError(r, e.Execute(sleep))
			r.Settle()
		})
		r.Go("closer", func() {
			e.ShutdownNow()
			require.NoError(r, e.Close())
		})
		r.Reach(fmt.Sprint("accepted ", e.Execute(sleep) == nil))
		r.Wait()
	}})
}

// Shutdown races the runs of a periodic task, and ends the series wherever it is.
func TestShutdownRacesAPeriodicTask(t *testing.T) {
	explore.Check(t, explore.Scenario{Preemptions: 4, Outcomes: []string{"0", "1", "2"}, Body: func(r *explore.Run) {
		e := idlePool(r, 1)
		var runs prim.Uint32
		f, err := concurrent.ScheduleWithFixedDelay(e, 0, time.Second, func() error { runs.Add(1); return nil })
		require.NoError(r, err)
		require.NoError(r, e.Close())
		r.Reach(fmt.Sprint(min(runs.Load(), 2)))
		_, done, err := f.GetTimeout(0)
		require.Equal(r, []any{true, concurrent.ErrCancelled}, []any{done, err})
	}})
}
