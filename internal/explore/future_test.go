//go:build jthreads_explore

package explore_test

import (
	"fmt"
	"io"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/explore"
	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/concurrent"
)

type intFuture = concurrent.Future[int]

// The outcome races whatever else can end a Get. The Get behind it is never
// stranded, and an interrupt is reported or kept.
func TestGetGivesUpOrGetsTheOutcome(t *testing.T) {
	for rival, timeout := range map[string]time.Duration{"timeout": time.Second, "interrupt": explore.Forever} {
		t.Run(rival, func(t *testing.T) {
			explore.Check(t, explore.Scenario{Preemptions: 3, Outcomes: []string{"outcome", rival}, Body: func(r *explore.Run) {
				var (
					f             = concurrent.NewFuture[int]()
					first, second *jthread.Thread
					v             int
					done          bool
					err, want     error
				)
				r.Setup(func() {
					first = r.Thread("first", func() { v, done, err = f.GetTimeout(timeout) })
					r.Settle()
					second = r.Thread("second", func() { _, _ = f.Get() })
					r.Settle()
				})
				if rival == "interrupt" {
					want = jthread.ErrInterrupted
					r.Go("interrupter", first.Interrupt)
				}
				f.Complete(42)
				r.Wait()
				require.False(r, second.IsAlive())
				require.Equal(r, done && rival == "interrupt", first.IsInterrupted())
				if done {
					r.Reach("outcome")
					require.Equal(r, []any{42, nil}, []any{v, err})
				} else {
					r.Reach(rival)
					require.Equal(r, []any{0, want}, []any{v, err})
				}
			}})
		})
	}
}

// A stage is added and cancelled while its sources complete. Its function runs at most
// once, its outcome agrees with Cancel, and the stages around it are not lost.
func TestStageRacesItsSourcesAndCancel(t *testing.T) {
	inline := concurrent.Async(concurrent.DispatcherFunc(func(task func()) error { task(); return nil }))
	for name, stage := range map[string]func(f, g *intFuture, fn func(int) (int, error)) *intFuture{
		"apply": func(f, _ *intFuture, fn func(int) (int, error)) *intFuture { return concurrent.ThenApply(f, fn) },
		"async": func(f, _ *intFuture, fn func(int) (int, error)) *intFuture {
			return concurrent.ThenApply(f, fn, inline)
		},
		"compose": func(f, g *intFuture, fn func(int) (int, error)) *intFuture {
			return concurrent.ThenCompose(f, func(v int) *intFuture { _, _ = fn(v); return g })
		},
		"combine": func(f, g *intFuture, fn func(int) (int, error)) *intFuture {
			return concurrent.ThenCombine(f, g, func(v, _ int) (int, error) { return fn(v) })
		},
		"any": func(f, g *intFuture, fn func(int) (int, error)) *intFuture {
			return concurrent.ThenApply(concurrent.AnyOf(g, f), fn)
		},
	} {
		t.Run(name, func(t *testing.T) {
			outcomes := []string{"cancelled true, 0 runs", "cancelled true, 1 runs", "cancelled false, 1 runs"}
			explore.Check(t, explore.Scenario{Preemptions: 3, Outcomes: outcomes, Body: func(r *explore.Run) {
				f, g := concurrent.NewFuture[int](), concurrent.NewFuture[int]()
				var runs prim.Uint32
				r.Go("completer", func() { f.Complete(7); g.Complete(7) })
				s := stage(f, g, func(v int) (int, error) { runs.Add(1); return v, nil })
				beside, after := concurrent.AllOf(f), concurrent.AllOf(s)
				cancelled := s.Cancel(false)
				r.Wait()
				r.Reach(fmt.Sprintf("cancelled %v, %d runs", cancelled, runs.Load()))
				require.True(r, beside.IsDone() && after.IsDone(), "a stage was lost")
				if v, err := s.GetNow(0); cancelled {
					require.Equal(r, concurrent.ErrCancelled, err)
				} else {
					require.Equal(r, []any{7, nil}, []any{v, err})
				}
			}})
		})
	}
}

// Two sources complete at once, while AllOf is still joining them.
func TestAllOfWaitsForBothAndFailsAsTheFirst(t *testing.T) {
	explore.Check(t, explore.Scenario{Preemptions: 2, Body: func(r *explore.Run) {
		f, g := concurrent.NewFuture[int](), concurrent.NewFuture[int]()
		r.Go("f", func() { f.CompleteExceptionally(io.EOF) })
		r.Go("g", func() { g.Cancel(false) })
		all := concurrent.AllOf(f, g)
		r.Wait()
		_, err := all.GetNow(struct{}{})
		require.ErrorIs(r, err, io.EOF)
	}})
}

// Cancel(true) races a task on its way into Attach. A lost interrupt is a deadlock.
func TestCancelRacesAttach(t *testing.T) {
	explore.Check(t, explore.Scenario{Preemptions: 2, Outcomes: []string{"ran", "skipped"}, Body: func(r *explore.Run) {
		fate := "skipped"
		task := concurrent.NewFutureTask(func() (int, error) {
			jthread.Attach(func() { require.Equal(r, jthread.ErrInterrupted, jthread.Sleep(explore.Forever)) })
			fate = "ran"
			return 0, nil
		})
		r.Thread("runner", task.Run)
		require.True(r, task.Cancel(true))
		r.Wait()
		r.Reach(fate)
	}})
}
