//go:build jthreads_explore

package explore

import (
	"fmt"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/internal/thread"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/monitor"
)

func lostUpdate(r *Run) {
	var n prim.Uint32
	for _, name := range []string{"left", "right"} {
		r.Go(name, func() { n.Store(n.Load() + 1) })
	}
	r.Wait()
	if n.Load() != 2 {
		r.Errorf("an update was lost")
	}
}

func TestSearchReportsEachKindOfFailure(t *testing.T) {
	runs := 0
	for name, c := range map[string]struct {
		body func(*Run)
		want string // a regular expression
	}{
		"assertion": {lostUpdate, `right +Store +v0 <- 0x1 +search_test.go:\d+(?s:.*)failed: an update was lost`},
		"deadlock": {func(r *Run) {
			var a, b monitor.Monitor
			r.Thread("ab", func() { a.Synchronized(func() { b.Synchronized(nil) }) })
			r.Thread("ba", func() { b.Synchronized(func() { a.Synchronized(nil) }) })
		}, `deadlock\n  ab is in Cond.Wait at portable.go:\d+ .* < search_test.go:\d+\n  ba is in`},
		"data race": {func(r *Run) {
			var v prim.Var[int]
			r.Go("writer", func() { v.Set(1) })
			v.Get()
		}, `data race\n  read by main at search_test.go:\d+\n  write by writer at search_test.go:\d+`},
		"panic":             {func(r *Run) { r.Go("g", func() { panic("boom") }) }, "panic: boom"},
		"panic in a thread": {func(r *Run) { r.Thread("t", func() { panic("boom") }) }, "uncaught in thread .* boom"},
		"livelock": {func(*Run) {
			for {
				jthread.Yield()
			}
		}, "livelock"},
		"livelock without a step": {func(*Run) {
			var v prim.Var[bool]
			for !v.Get() {
				continue
			}
		}, `livelock.* search_test.go:\d+`},
		"invariant": {func(r *Run) {
			var n prim.Uint32
			r.Invariant(func() { require.Zero(r, n.Load(), "for one step") })
			n.Store(1)
			n.Store(0)
		}, "for one step"},
		"transition": {func(r *Run) {
			self := (*thread.Thread)(r.Watch(jthread.Current()))
			self.Prepare(thread.Reason{}, thread.Terms{})
			self.Prepare(thread.Reason{Kind: thread.Entering}, thread.Terms{})
		}, "illegal transition .*PARKED to .*BLOCKED"},
		"nondeterminism": {func(r *Run) {
			var n prim.Uint32
			runs++
			n.Store(uint32(runs))
			r.Go("g", func() { n.Load() })
			n.Load()
		}, notDeterministic},
	} {
		t.Run(name, func(t *testing.T) {
			rep := newSearch(Scenario{Body: c.body}).run(t)
			require.NotNil(t, rep)
			require.Regexp(t, c.want, rep.String())
		})
	}
}

func TestReplayGivesTheSameSteps(t *testing.T) {
	s := Scenario{Body: lostUpdate}
	found := newSearch(s).run(t)
	turns, err := parseSchedule(found.schedule.String())
	require.NoError(t, err)
	require.Equal(t, found.String(), replay(t, s, turns).String())
	require.Empty(t, replay(t, s, nil).failure)

	for _, misfit := range []turn{{n: 1, pick: 9}, {n: 999}} {
		require.Contains(t, replay(t, s, schedule{&misfit}).failure, "does not fit")
	}
	for _, text := range []string{"", "1", "1:2,", "1:2x", "1:99999999999"} {
		_, err := parseSchedule(text)
		require.Error(t, err, text)
	}
}

// To see 1 and then 2, the reader must interrupt the writer twice and be
// interrupted once.
func TestABugIsFoundAtItsBoundAndNotBelow(t *testing.T) {
	for preemptions, found := range map[int]bool{2: false, 3: true} {
		rep := newSearch(Scenario{Preemptions: preemptions, Body: func(r *Run) {
			var n prim.Uint32
			r.Go("writer", func() { n.Store(1); n.Store(2); n.Store(0) })
			r.Go("reader", func() { require.NotEqual(r, [2]uint32{1, 2}, [2]uint32{n.Load(), n.Load()}) })
		}}).run(t)
		require.Equal(t, found, rep != nil, preemptions)
	}
}

func TestEveryInterleavingIsRun(t *testing.T) {
	x := newSearch(Scenario{Preemptions: 4, Body: func(r *Run) {
		var order string
		for _, name := range []string{"a", "b", "c"} {
			r.Go(name, func() {
				for range 2 {
					r.Step("append")
					order += name
				}
			})
		}
		r.Wait()
		r.Reach(order)
	}})
	require.Nil(t, x.run(t))
	require.Len(t, x.reached, 6*5*4*3*2/(2*2*2))
}

// The outcome is all that three users of a monitor can tell about the order.
func TestSearchIsRepeatableAndPruningLosesNoOutcome(t *testing.T) {
	explore := func(unpruned bool) *search {
		x := newSearch(Scenario{Body: func(r *Run) {
			var m monitor.Monitor
			var log string
			waiter := r.Thread("waiter", func() {
				m.Synchronized(func() {
					log += "wait "
					notified, err := m.WaitTimeout(time.Second)
					log += fmt.Sprint(notified, err, " ")
				})
			})
			r.Go("interrupter", waiter.Interrupt)
			m.Synchronized(func() { m.Notify(); log += fmt.Sprint(waiter.GetState(), " ") })
			r.Wait()
			r.Reach(log)
		}})
		x.unpruned = unpruned
		require.Nil(t, x.run(t))
		return x
	}
	first, second, full := explore(false), explore(false), explore(true)
	require.Equal(t, first.schedules, second.schedules)
	require.Equal(t, first.seen, second.seen)
	require.Equal(t, full.reached, first.reached)
	require.Less(t, first.schedules, full.schedules)
}

func TestAScheduleLeavesNoTrace(t *testing.T) {
	var global prim.Uint32
	global.Store(7)
	id := jthread.New(nil).ID()
	rep := newSearch(Scenario{Body: func(r *Run) {
		require.Equal(r, uint32(8), global.Add(1))
		require.Equal(r, id+1, r.Thread("stuck", func() { r.Await(func() bool { return false }) }).ID())
	}}).run(t)
	require.Contains(t, rep.failure, "deadlock")
	require.Equal(t, uint32(7), global.Load())
	require.Empty(t, jthread.All())
}

// The schedules sleep for more centuries, together, than one bubble's clock has.
func TestTheClockMovesOnlyWithAnExpiry(t *testing.T) {
	const nap = Forever / 2
	x := newSearch(Scenario{Preemptions: 4, Body: func(r *Run) {
		start := time.Now()
		var n prim.Uint32
		for range 3 {
			r.Go("noise", func() { n.Add(1); n.Add(1) })
		}
		require.Zero(r, time.Since(start))
		require.NoError(r, jthread.Sleep(nap))
		require.Equal(r, nap, time.Since(start))
	}})
	require.Nil(t, x.run(t))
	require.Greater(t, x.schedules, 1000)
}

func TestPollingPeriodicWorkAndGoexitEnd(t *testing.T) {
	Check(t, Scenario{Body: func(r *Run) {
		var stop prim.Uint32
		r.Go("poller", func() {
			for stop.Load() == 0 {
				jthread.Yield()
			}
		})
		ticker := r.Thread("ticker", func() {
			for stop.Load() == 0 {
				require.NoError(r, jthread.Sleep(time.Second))
			}
			runtime.Goexit()
		})
		r.Go("stopper", func() { stop.Store(1) })
		r.Wait()
		require.ErrorIs(r, ticker.Err(), jthread.ErrGoexit)
	}})
}

func TestAForeignGoroutineIsRefused(t *testing.T) {
	Check(t, Scenario{Body: func(r *Run) {
		refusal := make(chan any)
		go func() {
			defer func() { refusal <- recover() }()
			new(prim.Uint32).Load()
		}()
		require.Contains(r, <-refusal, "the explorer did not start")
	}})
}

func TestCheckFailsItsTest(t *testing.T) {
	failing := newSearch(Scenario{Body: lostUpdate}).run(t).schedule.String()
	for name, c := range map[string]struct {
		scenario       Scenario
		schedule, want string
	}{
		"search":  {Scenario{Body: lostUpdate}, "", "replay: " + scheduleVariable + "=" + failing},
		"replay":  {Scenario{Body: lostUpdate}, failing, "an update was lost"},
		"outcome": {Scenario{Outcomes: []string{"unreached"}, Body: func(*Run) {}}, "", "unreached"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv(scheduleVariable, c.schedule)
			out, err := testkit.InChild(t, func() { Check(t, c.scenario) })
			require.Error(t, err, out)
			require.Contains(t, out, c.want)
		})
	}
}
