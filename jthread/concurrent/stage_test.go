package concurrent_test

import (
	"fmt"
	"io"
	"runtime"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/concurrent"
	"github.com/jthreads/jthreads/locksupport"
	"github.com/jthreads/jthreads/status"
)

type intFuture = concurrent.Future[int]

var (
	inline   = concurrent.DispatcherFunc(func(task func()) error { task(); return nil })
	refusing = concurrent.DispatcherFunc(func(func()) error { return io.ErrClosedPipe })
)

// causeOf returns the cause with which f has failed already.
func causeOf[T any](t *testing.T, f *concurrent.Future[T]) error {
	t.Helper()
	var zero T
	_, err := f.GetNow(zero)
	failure, failed := err.(*concurrent.ExecutionError) //nolint:errorlint // It must be the outermost.
	require.True(t, failed && !f.IsCancelled(), "the error is %v", err)
	return failure.Err
}

// valueOf returns the value that f has already.
func valueOf[T any](t *testing.T, f *concurrent.Future[T]) T {
	t.Helper()
	v, done, err := f.GetTimeout(0)
	require.True(t, done, "the future is pending")
	require.NoError(t, err)
	return v
}

// A stageMaker adds one kind of stage to f, whose function calls fn once f has a value.
type stageMaker func(f *intFuture, fn func() (int, error), opts ...concurrent.StageOption) *intFuture

var stageKinds = map[string]stageMaker{
	"ThenApply": func(f *intFuture, fn func() (int, error), opts ...concurrent.StageOption) *intFuture {
		return concurrent.ThenApply(f, func(int) (int, error) { return fn() }, opts...)
	},
	"ThenCompose": func(f *intFuture, fn func() (int, error), opts ...concurrent.StageOption) *intFuture {
		return concurrent.ThenCompose(f, func(int) *intFuture {
			v, err := fn()
			if err != nil {
				return concurrent.FailedFuture[int](err)
			}
			return concurrent.CompletedFuture(v)
		}, opts...)
	},
	"ThenCombine": func(f *intFuture, fn func() (int, error), opts ...concurrent.StageOption) *intFuture {
		return concurrent.ThenCombine(concurrent.CompletedFuture(""), f, func(string, int) (int, error) { return fn() }, opts...)
	},
	"Handle": func(f *intFuture, fn func() (int, error), opts ...concurrent.StageOption) *intFuture {
		return concurrent.Handle(f, func(_ int, err error) (int, error) {
			if err != nil {
				return 0, err
			}
			return fn()
		}, opts...)
	},
}

// forEachStage runs test in a bubble for each kind of stage, with and without Async.
func forEachStage(t *testing.T, test func(t *testing.T, then func(*intFuture, func() (int, error)) *intFuture)) {
	for name, maker := range stageKinds {
		for how, opts := range map[string][]concurrent.StageOption{"": nil, "Async": {concurrent.Async(inline)}} {
			t.Run(name+how, func(t *testing.T) {
				synctest.Test(t, func(t *testing.T) {
					test(t, func(f *intFuture, fn func() (int, error)) *intFuture { return maker(f, fn, opts...) })
				})
			})
		}
	}
}

func mustNotBeCalled(t *testing.T) func() (int, error) {
	return func() (int, error) { t.Error("the function was called"); return 0, nil }
}

func TestFutureKeepsItsFirstOutcome(t *testing.T) {
	f := concurrent.NewFuture[int]()
	v, err := f.GetNow(7)
	assert.Equal(t, []any{7, nil, false, false}, []any{v, err, f.IsDone(), f.IsCancelled()})
	assert.Zero(t, f.Delay())
	assert.True(t, f.Complete(1))
	assert.False(t, f.Complete(2) || f.CompleteExceptionally(io.EOF) || f.Cancel(true) || f.IsCancelled())
	assert.Equal(t, 1, valueOf(t, f))

	assert.Same(t, concurrent.ErrCancelled, causeOf(t, concurrent.FailedFuture[int](concurrent.ErrCancelled)), "it is not cancelled")
}

func TestJoinOutlastsAnInterruptAndKeepsIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := concurrent.NewFuture[int]()
		joiner := jthread.Go(func() {
			v, err := f.Join()
			assert.Equal(t, []any{42, nil, true}, []any{v, err, jthread.Interrupted()})
		})
		for range 2 {
			joiner.Interrupt()
			synctest.Wait()
			assert.Equal(t, status.WordParked, joiner.Status())
			assert.Same(t, f, locksupport.Blocker(joiner))
		}
		f.Complete(42)
		require.NoError(t, joiner.Join())
	})
}

func TestFuturesRefuseBadArguments(t *testing.T) {
	f := concurrent.NewFuture[int]()
	same := func(v int) (int, error) { return v, nil }
	add := func(a, b int) (int, error) { return a + b, nil }
	for words, call := range map[string]func(){
		"FailedFuture: nil error":          func() { concurrent.FailedFuture[int](nil) },
		"CompleteExceptionally: nil error": func() { f.CompleteExceptionally(nil) },
		"ThenApply: nil function":          func() { concurrent.ThenApply[int, int](f, nil) },
		"ThenApply: the Future is nil":     func() { concurrent.ThenApply(nil, same) },
		"ThenApply: nil option":            func() { concurrent.ThenApply(f, same, nil) },
		"ThenCompose: nil function":        func() { concurrent.ThenCompose[int, int](f, nil) },
		"ThenCombine: nil function":        func() { concurrent.ThenCombine[int, int, int](f, f, nil) },
		"ThenCombine: the Future is nil":   func() { concurrent.ThenCombine(f, nil, add) },
		"Handle: nil function":             func() { concurrent.Handle[int, int](f, nil) },
		"ThenAccept: nil function":         func() { f.ThenAccept(nil) },
		"Exceptionally: nil function":      func() { f.Exceptionally(nil) },
		"WhenComplete: nil function":       func() { f.WhenComplete(nil) },
		"AllOf: the Future is nil":         func() { concurrent.AllOf(f, nil) },
		"AllOf: the Future is nil, or":     func() { concurrent.AllOf[concurrent.Stage](f, nil) },
		"AnyOf: the Future is nil":         func() { concurrent.AnyOf(f, nil) },
		"Async: the Executor is nil":       func() { concurrent.Async((*concurrent.Executor)(nil)) },
		"Async: nil DispatcherFunc":        func() { concurrent.Async(concurrent.DispatcherFunc(nil)) },
		"SupplyAsync: nil task":            func() { concurrent.SupplyAsync[int](nil, nil) },
		"NewFutureTask: nil task":          func() { concurrent.NewFutureTask[int](nil) },
		"Run: the Future is nil":           new(concurrent.FutureTask[int]).Run,
	} {
		t.Run(words, func(t *testing.T) { testkit.Misuse(t, jthread.ErrIllegalArgument, call, words) })
	}
	composed := concurrent.ThenCompose(concurrent.CompletedFuture(1), func(int) *intFuture { return nil })
	require.ErrorIs(t, causeOf(t, composed), jthread.ErrIllegalArgument)
}

func TestChainHasOneExecutionErrorAndStagesGetTheCause(t *testing.T) {
	forEachStage(t, func(t *testing.T, then func(*intFuture, func() (int, error)) *intFuture) {
		f := concurrent.NewFuture[int]()
		returnsOne := then(f, concurrent.FailedFuture[int](io.EOF).Get)
		last := then(then(returnsOne, mustNotBeCalled(t)), mustNotBeCalled(t))
		var seen []error
		last.WhenComplete(func(_ int, err error) { seen = append(seen, err) })
		recovered := last.Exceptionally(func(err error) (int, error) { seen = append(seen, err); return 7, nil })
		accepted := last.ThenAccept(func(int) error { t.Error("it was called"); return nil })
		f.Complete(1)
		assert.Equal(t, []error{io.EOF, io.EOF, io.EOF, io.EOF, io.EOF},
			append(seen, causeOf(t, returnsOne), causeOf(t, last), causeOf(t, accepted)))
		assert.Equal(t, 7, valueOf(t, recovered))
	})
}

func TestCancellingGoesDownstreamAsAFailureAndNeverUp(t *testing.T) {
	forEachStage(t, func(t *testing.T, then func(*intFuture, func() (int, error)) *intFuture) {
		f := concurrent.NewFuture[int]()
		cancelled, completed := then(f, mustNotBeCalled(t)), then(f, mustNotBeCalled(t))
		after := then(cancelled, mustNotBeCalled(t))
		require.True(t, cancelled.Cancel(true) && completed.Complete(7))
		assert.Same(t, concurrent.ErrCancelled, causeOf(t, after))
		require.True(t, f.Complete(1))
		_, err := cancelled.Join()
		assert.Same(t, concurrent.ErrCancelled, err)
		assert.Equal(t, 7, valueOf(t, completed))
	})
	inner := concurrent.NewFuture[int]()
	concurrent.ThenCompose(concurrent.CompletedFuture(1), func(int) *intFuture { return inner }).Cancel(true)
	concurrent.AllOf(inner).Cancel(true)
	concurrent.AnyOf(inner).Cancel(true)
	assert.False(t, inner.IsDone())
}

func TestPanicOrGoexitFailsItsStageAndTheOthersRun(t *testing.T) {
	forEachStage(t, func(t *testing.T, then func(*intFuture, func() (int, error)) *intFuture) {
		f := concurrent.NewFuture[int]()
		exit := func() (int, error) { runtime.Goexit(); return 0, nil }
		panicked, exited, again, fine := then(f, func() (int, error) { panic(io.EOF) }), then(f, exit), then(f, exit), then(f, answer)
		after := exited.Exceptionally(func(error) (int, error) { return 7, nil })
		completer := jthread.Go(func() { f.Complete(1) })
		require.NoError(t, completer.Join())

		assert.Same(t, jthread.ErrGoexit, completer.Err())
		var p *jthread.PanicError
		require.ErrorAs(t, causeOf(t, panicked), &p)
		assert.Equal(t, []any{io.EOF, jthread.ErrGoexit, jthread.ErrGoexit, 42, 7},
			[]any{p.Value, causeOf(t, exited), causeOf(t, again), valueOf(t, fine), valueOf(t, after)})
	})
}

func TestWhenCompleteLetsItsSourcesFailureWin(t *testing.T) {
	for _, opts := range [][]concurrent.StageOption{nil, {concurrent.Async(inline)}} {
		for _, fail := range []func(){func() { panic(io.ErrClosedPipe) }, runtime.Goexit} {
			f := concurrent.NewFuture[int]()
			stage := f.WhenComplete(func(int, error) { fail() }, opts...)
			require.NoError(t, jthread.Go(func() { f.CompleteExceptionally(io.EOF) }).Join())
			assert.Same(t, io.EOF, causeOf(t, stage))
		}
		stage := concurrent.CompletedFuture(1).WhenComplete(func(int, error) { panic(io.EOF) }, opts...)
		require.ErrorIs(t, causeOf(t, stage), io.EOF)
	}
}

func TestStagesRunOnTheCompleterInOrderDepthFirst(t *testing.T) {
	forEachStage(t, func(t *testing.T, then func(*intFuture, func() (int, error)) *intFuture) {
		var order []string
		note := func(name string) func() (int, error) {
			return func() (int, error) { order = append(order, name+" on "+jthread.Current().Name()); return 0, nil }
		}
		f := concurrent.NewFuture[int]()
		a, b := then(f, note("a")), then(f, note("b"))
		then(b, note("b1"))
		then(then(a, note("a1")), note("a11"))
		then(a, note("a2"))
		jthread.Attach(func() { f.Complete(1) }, jthread.WithName("x"))
		jthread.Attach(func() { then(f, note("late")) }, jthread.WithName("y"))
		assert.Equal(t, []string{"a on x", "a1 on x", "a11 on x", "a2 on x", "b on x", "b1 on x", "late on y"}, order)
	})
}

func TestStageOfATaskRunsAfterGettersWakeAndTheSlotIsFree(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e := concurrent.NewBoundedThreadPool(1, 0)
		defer e.Close()
		f := occupy(e, time.Second)
		getter := jthread.Go(func() { _, _ = f.Get() })
		_, err := f.ThenAccept(func(int) error {
			require.NoError(t, getter.Join())
			assert.Equal(t, 1, e.Stats().ActiveCount, "its worker is not idle yet")
			return e.Execute(func() {})
		}).Get()
		require.NoError(t, err)
		synctest.Wait()

		ended := make(chan struct{})
		f = accepted(concurrent.Submit(e, func() (int, error) { defer close(ended); return 0, jthread.Sleep(time.Hour) }))
		synctest.Wait()
		start := time.Now()
		f.WhenComplete(func(int, error) { <-ended })
		f.Cancel(true)
		assert.Zero(t, time.Since(start), "the interrupt comes before the stages")
	})
}

func TestStageOfACachedPoolsTaskCanWaitForThatPool(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e := concurrent.NewCachedThreadPool()
		defer e.Close()
		v, err := concurrent.ThenApply(occupy(e, time.Second), func(int) (int, error) {
			return accepted(concurrent.Submit(e, answer)).Get()
		}).Get()
		assert.Equal(t, []any{42, nil}, []any{v, err})
	})
}

func TestAsyncStageFailsWithItsDispatcherUnlessAFailureSkipsIt(t *testing.T) {
	panicking := concurrent.DispatcherFunc(func(func()) error { panic(io.ErrClosedPipe) })
	for _, d := range []concurrent.Dispatcher{refusing, panicking} {
		require.ErrorIs(t, causeOf(t, concurrent.SupplyAsync(d, mustNotBeCalled(t))), io.ErrClosedPipe)
		for name, then := range stageKinds {
			require.ErrorIs(t, causeOf(t, then(concurrent.CompletedFuture(1), mustNotBeCalled(t), concurrent.Async(d))), io.ErrClosedPipe)
			want := io.EOF
			if name == "Handle" {
				want = io.ErrClosedPipe
			}
			require.ErrorIs(t, causeOf(t, then(concurrent.FailedFuture[int](io.EOF), mustNotBeCalled(t), concurrent.Async(d))), want)
		}
	}
}

func TestNilDispatcherStartsADaemonThatCancelDoesNotInterrupt(t *testing.T) {
	for name, start := range map[string]func(func() (int, error)) *intFuture{
		"SupplyAsync": func(fn func() (int, error)) *intFuture { return concurrent.SupplyAsync(nil, fn) },
		"Async": func(fn func() (int, error)) *intFuture {
			return stageKinds["ThenApply"](concurrent.CompletedFuture(1), fn, concurrent.Async(nil))
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				runner := make(chan *jthread.Thread, 1)
				f := start(func() (int, error) {
					runner <- jthread.Current()
					assert.NoError(t, jthread.Sleep(time.Hour))
					return 0, nil
				})
				thread := <-runner
				assert.True(t, thread.IsDaemon() && f.Cancel(true))
				require.NoError(t, thread.Join())
			})
		})
	}
}

func TestCombineAndAllOfWaitForAllAndFailAsTheFirst(t *testing.T) {
	f, g, h := concurrent.NewFuture[int](), concurrent.NewFuture[string](), concurrent.NewFuture[int]()
	combined := concurrent.ThenCombine(f, g, func(int, string) (int, error) { return mustNotBeCalled(t)() })
	all := concurrent.AllOf[concurrent.Stage](h, f, g)
	g.Cancel(false)
	assert.False(t, combined.IsDone())
	f.CompleteExceptionally(io.EOF)
	assert.False(t, all.IsDone())
	h.Complete(1)
	assert.Equal(t, []error{io.EOF, io.EOF}, []error{causeOf(t, combined), causeOf(t, all)})
	assert.True(t, concurrent.AllOf[*intFuture]().IsDone())
}

func TestAnyOfHasTheFirstOutcome(t *testing.T) {
	f, g := concurrent.NewFuture[int](), concurrent.NewFuture[int]()
	first := concurrent.AnyOf(f, g, g)
	g.Cancel(false)
	f.Complete(1)
	assert.Same(t, concurrent.ErrCancelled, causeOf(t, first))
	assert.Equal(t, 1, valueOf(t, concurrent.AnyOf(f, g)))
	assert.False(t, concurrent.AnyOf[int]().IsDone())
}

func TestTimeoutsEndAFutureOnTimeAndDelayNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start, f := time.Now(), concurrent.NewFuture[int]()
		assert.Same(t, f, f.OrTimeout(time.Second))
		slow := f.WhenComplete(func(int, error) { time.Sleep(time.Hour) })
		v, err := concurrent.NewFuture[int]().CompleteOnTimeout(7, time.Minute).Get()
		assert.Equal(t, []any{7, nil, time.Minute}, []any{v, err, time.Since(start)})
		assert.Same(t, concurrent.ErrTimeout, causeOf(t, f))
		<-slow.Done()

		assert.Same(t, concurrent.ErrTimeout, causeOf(t, concurrent.NewFuture[int]().OrTimeout(0)))
		assert.Equal(t, 1, valueOf(t, concurrent.CompletedFuture(1).OrTimeout(-1)))
	})
}

func TestEarlyOutcomeDequeuesATaskAndEndsASeriesButInterruptsNobody(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e := concurrent.NewFixedThreadPool(1)
		start, running := time.Now(), occupy(e, time.Minute)
		queued, supplied := accepted(concurrent.Submit(e, mustNotBeCalled(t))), concurrent.SupplyAsync(e, mustNotBeCalled(t))
		composed := stageKinds["ThenCompose"](concurrent.CompletedFuture(1), mustNotBeCalled(t), concurrent.Async(e))
		series := accepted(concurrent.ScheduleAtFixedRate(e, time.Hour, time.Hour, func() error { panic("ran") }))
		assert.Equal(t, 4, e.Stats().Queued)
		assert.True(t, running.Complete(1) && queued.Complete(2) && composed.Cancel(true) && series.Complete(struct{}{}))
		<-supplied.OrTimeout(time.Second).Done()
		assert.Zero(t, e.Stats().Queued)
		require.NoError(t, e.Close())
		assert.Equal(t, []any{1, time.Minute}, []any{valueOf(t, running), time.Since(start)})
	})
}

func TestDelayIsTheTimeUntilTheNextRun(t *testing.T) {
	withPool(t, 1, func(t *testing.T, e *concurrent.Executor) {
		once := accepted(concurrent.Schedule(e, time.Minute, answer))
		series := accepted(concurrent.ScheduleAtFixedRate(e, time.Second, time.Hour, func() error { return nil }))
		time.Sleep(2 * time.Second)
		assert.Equal(t, []time.Duration{58 * time.Second, time.Hour - time.Second}, []time.Duration{once.Delay(), series.Delay()})
		once.Cancel(false)
		assert.Zero(t, once.Delay())
		assert.Zero(t, occupy(e, time.Second).Delay())
	})
}

func TestFutureTaskRunsOnceAndCancelInterruptsItsCallerOnlyMeanwhile(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		runs := 0
		task := concurrent.NewFutureTask(func() (int, error) { runs++; time.Sleep(time.Second); return runs, nil })
		runner := jthread.Go(func() {
			task.Run()
			assert.True(t, jthread.Current().IsInterrupted(), "the flag stays")
			jthread.Attach(func() { assert.False(t, jthread.Interrupted()) })
		})
		synctest.Wait()
		task.Run()
		assert.True(t, task.Cancel(true))
		require.NoError(t, runner.Join())
		task.Run()
		assert.Equal(t, 1, runs)

		task = concurrent.NewFutureTask(answer)
		task.Run()
		assert.False(t, task.Cancel(true) || jthread.Interrupted())
		assert.Equal(t, 42, valueOf(t, task.Future))
	})
}

func TestExecutionErrorShowsAPanicsStackOnlyWhenAsked(t *testing.T) {
	_, err := concurrent.SupplyAsync(inline, func() (int, error) { panic("boom") }).Get()
	const text = "task failed: panic: boom"
	assert.Equal(t, text+"|"+text+`|"`+text+`"|task`, fmt.Sprintf("%v|%[1]s|%[1]q|%.4[1]s", err))
	assert.Regexp(t, `(?s)^`+text+`\ngoroutine .*stage_test\.go`, fmt.Sprintf("%+v", err))
	plain := &concurrent.ExecutionError{Err: io.EOF}
	assert.Equal(t, `task failed: EOF|&concurrent.ExecutionError{Err:&errors.errorString{s:"EOF"}}`, fmt.Sprintf("%+v|%#[1]v", plain))
}

func TestComposeThatIsSeenToBeCancelledDoesNotCallItsFunction(t *testing.T) {
	for range 5000 {
		source, called := concurrent.NewFuture[int](), false
		f := concurrent.ThenCompose(source, func(int) *concurrent.Future[int] { called = true; return source })
		go f.Cancel(false)
		testkit.SpinUntil(f.IsCancelled)
		source.Complete(1)
		require.False(t, called)
	}
}
