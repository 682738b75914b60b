//go:build jthreads_explore

package explore_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/explore"
	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/status"
)

func hasClosed(done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	default:
		return false
	}
}

func TestJoinSeesTheExit(t *testing.T) {
	explore.Check(t, explore.Scenario{Preemptions: 3, Body: func(r *explore.Run) {
		var result prim.Var[int]
		target := r.Watch(jthread.New(func() { result.Set(1) }))
		done := target.Done()
		join := func() {
			require.NoError(r, target.Join())
			require.True(r, hasClosed(done))
			require.Equal(r, status.WordTerminated, target.Status())
			require.Equal(r, 1, result.Get())
		}
		r.Setup(func() {
			target.Start()
			r.Thread("first", join)
			r.Thread("second", join)
		})
	}})
}

func TestDoneClosesOnlyAtTheExit(t *testing.T) {
	explore.Check(t, explore.Scenario{Preemptions: 4, Body: func(r *explore.Run) {
		target := r.Watch(jthread.Go(func() {}))
		done := target.Done()
		r.Invariant(func() { require.False(r, hasClosed(done) && target.IsAlive()) })
		r.Await(func() bool { return hasClosed(done) })
		require.Empty(r, jthread.All())
	}})
}

// Whatever ends the first join, the joiner is off the list before its next wait.
func TestJoinAgainstExitAndARival(t *testing.T) {
	for _, rival := range []string{"timeout", "interrupt", "cancel"} {
		t.Run(rival, func(t *testing.T) {
			explore.Check(t, explore.Scenario{Preemptions: 4, Outcomes: []string{"ended", rival}, Body: func(r *explore.Run) {
				ctx, cancel := r.WithCancel()
				next, release := r.WithCancel()
				target := r.Watch(jthread.New(func() {}))
				var ended, flagged bool
				var err, want error
				var joiner *jthread.Thread
				r.Setup(func() {
					target.Start()
					joiner = r.Thread("joiner", func() {
						if rival == "timeout" {
							ended, err = target.JoinTimeout(time.Second)
						} else {
							err = target.JoinContext(ctx)
							ended = err == nil
						}
						require.False(r, ended && target.IsAlive())
						if flagged = ended && rival == "interrupt"; !flagged {
							require.ErrorIs(r, jthread.SleepContext(next, explore.Forever), context.Canceled)
						}
					})
				})
				switch rival {
				case "interrupt":
					want = jthread.ErrInterrupted
					joiner.Interrupt()
				case "cancel":
					want = context.Canceled
					cancel()
				}
				r.Await(func() bool { return joiner.Status() == status.WordSleeping || !joiner.IsAlive() })
				r.Settle()
				r.Setup(func() { release(); r.Wait() })
				require.Equal(r, flagged, joiner.IsInterrupted())
				if ended {
					r.Reach("ended")
					require.NoError(r, err)
				} else {
					r.Reach(rival)
					require.Equal(r, want, err)
				}
			}})
		})
	}
}

func TestAnExitWinsOverALaterInterrupt(t *testing.T) {
	explore.Check(t, explore.Scenario{Preemptions: 4, Body: func(r *explore.Run) {
		target := r.Watch(jthread.Go(func() {}))
		joiner := r.Thread("joiner", func() { require.NoError(r, target.Join()) })
		r.AwaitStatus(target, status.WordTerminated)
		joiner.Interrupt()
	}})
}

func TestOneOfTwoStartsWins(t *testing.T) {
	explore.Check(t, explore.Scenario{Preemptions: 3, Body: func(r *explore.Run) {
		var runs, refusals prim.Uint32
		target := r.Watch(jthread.New(func() { runs.Add(1) }))
		start := func() {
			defer func() {
				require.NotEqual(r, status.WordNew, target.Status())
				if err, ok := recover().(error); ok {
					require.ErrorIs(r, err, jthread.ErrIllegalThreadState)
					refusals.Add(1)
				}
			}()
			target.Start()
		}
		r.Go("rival", start)
		r.Go("interrupter", target.Interrupt)
		start()
		r.Wait()
		require.Equal(r, []uint32{1, 1}, []uint32{runs.Load(), refusals.Load()})
		require.True(r, target.IsInterrupted())
	}})
}

func TestMainWaitsForAThreadStartedByOneThatEnds(t *testing.T) {
	explore.Check(t, explore.Scenario{Preemptions: 3, Body: func(r *explore.Run) {
		// The child is made first, so a listing meets it before its parent.
		var hookRan prim.Var[bool]
		child := r.Watch(jthread.New(func() {}))
		parent := r.Watch(jthread.New(child.Start))
		jthread.AddShutdownHook(jthread.New(func() {
			require.Equal(r, status.WordTerminated, child.Status())
			hookRan.Set(true)
		}))
		jthread.Main(parent.Start)
		require.True(r, hookRan.Get())
	}})
}
