package jthread_test

import (
	"io"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/status"
)

// hookDelay adds a hook, and returns how long after now it began, or -1.
func hookDelay() *time.Duration {
	start, delay := time.Now(), time.Duration(-1)
	jthread.AddShutdownHook(jthread.New(func() { delay = time.Since(start) }))
	return &delay
}

// workFor returns a body that takes d, of a synctest bubble's time.
func workFor(d time.Duration) func() { return func() { time.Sleep(d) } }

func TestMainRunsAsAFreshThreadNamedMain(t *testing.T) {
	caller := heritage{true, 9, "caller"}
	runOnNewThread(t, func() {
		self := jthread.Current()
		var main *jthread.Thread
		jthread.Main(func() {
			main = jthread.Current()
			assert.Equal(t, "main", main.Name())
			assert.Equal(t, defaultHeritage, heritageOf(main))
			assert.Contains(t, memberIDs(jthread.All()...), main.ID())
		})
		assert.Equal(t, status.Terminated, main.GetState())
		assert.Same(t, self, jthread.Current())
	}, caller.options()...)
}

func TestMainWaitsForEveryNonDaemonThreadAndNoOther(t *testing.T) {
	daemon, user := jthread.WithDaemon(true), jthread.WithDaemon(false)
	var relay func(n int)
	relay = func(n int) {
		if n > 0 {
			jthread.Go(func() { time.Sleep(time.Second); relay(n - 1) })
		}
	}
	for name, c := range map[string]struct {
		run  func()
		want time.Duration
	}{
		"nil":             {nil, 0},
		"main itself":     {workFor(time.Second), time.Second},
		"the longest":     {func() { jthread.Go(workFor(time.Minute)); jthread.Go(workFor(time.Second)) }, time.Minute},
		"started later":   {func() { relay(20) }, 20 * time.Second},
		"own OS thread":   {func() { jthread.Go(workFor(time.Second), jthread.WithOSThread()) }, time.Second},
		"a daemon":        {func() { jthread.Go(workFor(time.Minute), daemon) }, 0},
		"never started":   {func() { jthread.New(workFor(time.Minute)) }, 0},
		"plain goroutine": {func() { go func() { _ = jthread.Sleep(time.Minute) }(); synctest.Wait() }, 0},
		"attached":        {func() { go jthread.Attach(workFor(time.Second)); synctest.Wait() }, time.Second},
		"attached daemon": {func() { go jthread.Attach(workFor(time.Second), daemon); synctest.Wait() }, 0},
		"started by a daemon": {func() {
			jthread.Go(workFor(2 * time.Second))
			jthread.Go(func() {
				time.Sleep(time.Second)
				jthread.Go(workFor(2*time.Second), user)
				jthread.Go(workFor(time.Minute))
			}, daemon)
		}, 3 * time.Second},
		"joins main": {func() {
			main := jthread.Current()
			jthread.Go(func() { _ = main.Join(); time.Sleep(time.Second) })
		}, time.Second},
		"main is interrupted": {func() { jthread.Go(workFor(time.Second)); jthread.Current().Interrupt() }, time.Second},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				delay := hookDelay()
				jthread.Main(c.run)
				assert.Equal(t, c.want, *delay)
				time.Sleep(time.Hour) // for the daemons
			})
		})
	}
}

func TestMainWaitsForEarlierThreadsButNotForItsOwnCaller(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		jthread.Go(workFor(time.Second))
		delay := hookDelay()
		runOnNewThread(t, func() { jthread.Attach(func() { jthread.Main(nil) }) })
		assert.Equal(t, time.Second, *delay)
	})
}

func TestMainMissesNoThreadOfARelay(t *testing.T) {
	const legs = 50
	for range 100 {
		ran := 0
		var leg func()
		leg = func() {
			if ran++; ran < legs {
				jthread.Go(leg)
			}
		}
		jthread.Main(leg)
		require.Equal(t, legs, ran)
	}
}

func TestInterruptingTheCallerOfMainOnlySetsItsFlag(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		caller, start := jthread.Current(), time.Now()
		pester := func() { time.Sleep(time.Second); caller.Interrupt(); time.Sleep(time.Second) }
		jthread.AddShutdownHook(jthread.New(pester))
		jthread.Main(func() { jthread.Go(pester) })
		assert.Equal(t, 4*time.Second, time.Since(start))
		assert.True(t, jthread.Interrupted())
	})
}

func TestHooksRunConcurrentlyAndOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var hooks []*jthread.Thread
		add := func(opts ...jthread.Option) {
			hook := jthread.New(workFor(time.Minute), opts...)
			jthread.AddShutdownHook(hook)
			hooks = append(hooks, hook)
		}
		add()
		start := time.Now()
		jthread.Main(func() {
			add(jthread.WithDaemon(true))
			jthread.Go(func() {
				time.Sleep(time.Second) // Main is waiting by then.
				add()
			})
		})
		for _, hook := range hooks {
			assert.Equal(t, status.Terminated, hook.GetState())
		}
		jthread.Main(nil)
		assert.Equal(t, time.Second+time.Minute, time.Since(start))
	})
}

func TestMainShutsDownWhenRunPanics(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start, told := time.Now(), 0
		jthread.SetDefaultUncaughtHandler(func(th *jthread.Thread, err error) {
			told++
			assert.Equal(t, "main", th.Name())
			require.ErrorIs(t, err, io.EOF)
			assert.Zero(t, time.Since(start))
		})
		defer jthread.SetDefaultUncaughtHandler(nil)
		delay := hookDelay()
		assert.PanicsWithValue(t, io.EOF, func() {
			jthread.Main(func() {
				jthread.Go(workFor(time.Second))
				panic(io.EOF)
			})
		})
		assert.Equal(t, time.Second, *delay)
		assert.Equal(t, 1, told)
		assert.NotPanics(t, func() { jthread.Main(nil) })
	})
}

func TestMainShutsDownWhenRunCallsGoexit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		delay := hookDelay()
		runOnPlainGoroutine(func() {
			jthread.Main(func() {
				jthread.Go(workFor(time.Second))
				runtime.Goexit()
			})
			t.Error("Main returned")
		})
		assert.Equal(t, time.Second, *delay)
		assert.NotPanics(t, func() { jthread.Main(nil) })
	})
}

func TestHookThatPanicsOrWasStartedEarlyStopsNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		failing := jthread.New(func() { panic(io.EOF) }, jthread.WithUncaughtHandler(func(*jthread.Thread, error) {}))
		early := jthread.New(nil)
		jthread.AddShutdownHook(failing)
		jthread.AddShutdownHook(early)
		delay := hookDelay()
		jthread.Main(early.Start)
		assert.Zero(t, *delay)
		assert.ErrorIs(t, failing.Err(), io.EOF)
	})
}

func TestBadHookPanicsAndIsNotAdded(t *testing.T) {
	runs := 0
	twice := jthread.New(func() { runs++ }, jthread.WithName("twice"))
	ended := runOnNewThread(t, nil, jthread.WithName("ended"))
	late := jthread.New(nil)
	adding := func(hook *jthread.Thread) func() { return func() { jthread.AddShutdownHook(hook) } }

	jthread.Main(func() {
		jthread.AddShutdownHook(twice)
		testkit.Misuse(t, jthread.ErrIllegalArgument, adding(twice), `"twice"`, "already a hook")
		testkit.Misuse(t, jthread.ErrIllegalArgument, adding(nil), `"main"`, "nil")
		testkit.Misuse(t, jthread.ErrIllegalArgument, adding(new(jthread.Thread)), "New")
		for _, kind := range []error{jthread.ErrIllegalArgument, jthread.ErrIllegalThreadState} {
			testkit.Misuse(t, kind, adding(jthread.Current()), `"main"`, "started")
			testkit.Misuse(t, kind, adding(ended), `"ended"`, "started")
		}
		jthread.AddShutdownHook(jthread.New(func() {
			testkit.Misuse(t, jthread.ErrIllegalThreadState, adding(late), "already running")
		}))
	})
	jthread.Main(nil)
	assert.Equal(t, 1, runs)
	assert.Equal(t, status.New, late.GetState())

	jthread.Main(adding(late))
	assert.Equal(t, status.Terminated, late.GetState(), "a refused hook can be added later")
}

func TestSecondMainPanicsAtEveryStageOfTheFirst(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		refusals := 0
		second := func() {
			time.Sleep(time.Second)
			testkit.Misuse(t, jthread.ErrIllegalThreadState, func() {
				jthread.Main(func() { t.Error("the second Main ran") })
			}, jthread.Current().Name(), "another Main")
			refusals++
		}
		jthread.AddShutdownHook(jthread.New(second))
		delay := hookDelay()
		jthread.Main(func() {
			second()
			jthread.Go(second)
		})
		assert.Equal(t, 3, refusals)
		assert.Equal(t, 2*time.Second, *delay)
	})
}

func TestHookThatRacesShutdownIsRefusedOrRunsOnce(t *testing.T) {
	var accepted, ran atomic.Int32
	for range 500 {
		var adder sync.WaitGroup
		jthread.Main(func() {
			jthread.AddShutdownHook(jthread.New(nil))
			adder.Go(func() {
				defer func() {
					if err, ok := recover().(error); ok {
						assert.ErrorIs(t, err, jthread.ErrIllegalThreadState)
					}
				}()
				jthread.AddShutdownHook(jthread.New(func() { ran.Add(1) }))
				accepted.Add(1)
			})
		})
		adder.Wait()
	}
	jthread.Main(nil) // for one that came after the last
	assert.Equal(t, accepted.Load(), ran.Load())
}

func TestShutdownIsOrderedAfterThreadsAndBeforeTheReturnOfMain(t *testing.T) {
	var byMain, byEarly, byLate, byAdder, byHook int
	jthread.Main(func() {
		testkit.AwaitStatus(t, jthread.Go(func() { byEarly = 1 }), status.WordTerminated)
		testkit.AwaitStatus(t, jthread.Go(func() {
			byAdder = 2
			jthread.AddShutdownHook(jthread.New(func() { byHook = byMain + byEarly + byLate + byAdder }))
		}, jthread.WithDaemon(true)), status.WordTerminated)
		main := jthread.Current()
		jthread.Go(func() { _ = main.Join(); byLate = 4 })
		byMain = 8
	})
	assert.Equal(t, 15, byHook)
}

func TestShutdownHidesNoRace(t *testing.T) {
	t.Run("between adders", func(t *testing.T) {
		raceSurvives(t, func() { jthread.AddShutdownHook(jthread.New(nil)) })
	})
	t.Run("between hooks", func(t *testing.T) {
		raceIsReported(t, func() {
			var shared int
			first := jthread.New(func() { shared++ })
			jthread.AddShutdownHook(first)
			jthread.AddShutdownHook(jthread.New(func() { testkit.AwaitStatus(t, first, status.WordTerminated); shared++ }))
			jthread.Main(nil)
		})
	})
	t.Run("with a daemon", func(t *testing.T) {
		raceIsReported(t, func() {
			var shared int
			jthread.Main(func() {
				testkit.AwaitStatus(t, jthread.Go(func() { shared++ }, jthread.WithDaemon(true)), status.WordTerminated)
			})
			shared++
		})
	})
}

func TestDaemonsAddNothingToEachOfMainsLooks(t *testing.T) {
	const daemons, legs = 2000, 50
	synctest.Test(t, func(t *testing.T) {
		group := jthread.NewGroup("daemons")
		defer group.Interrupt()
		for range daemons {
			jthread.Go(func() { _, _, _ = jthread.Recv[int](nil) }, jthread.WithDaemon(true), jthread.WithGroup(group))
		}
		synctest.Wait()
		ran := 0
		var leg func()
		leg = func() {
			if ran++; ran < legs {
				time.Sleep(time.Second)
				jthread.Go(leg)
			}
		}
		assert.Less(t, testkit.Allocated(func() { jthread.Main(leg) }), uint64(daemons*legs), "a byte for each daemon and leg")
	})
}
