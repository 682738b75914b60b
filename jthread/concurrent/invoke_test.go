package concurrent_test

import (
	"context"
	"io"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/concurrent"
)

type intTasks = []func() (int, error)

// after returns a task that has the given results after d, unless it is interrupted.
func after(d time.Duration, v int, err error) func() (int, error) {
	return func() (int, error) {
		if interrupt := jthread.Sleep(d); interrupt != nil {
			return 0, interrupt
		}
		return v, err
	}
}

func TestInvokeAllReturnsEveryFutureInOrder(t *testing.T) {
	withPool(t, 3, func(t *testing.T, e *concurrent.Executor) {
		fs, err := concurrent.InvokeAll(e, intTasks{after(2, 1, nil), after(3, 0, io.EOF), after(1, 3, nil)})
		require.NoError(t, err)
		assert.Equal(t, []any{1, io.EOF, 3}, []any{valueOf(t, fs[0]), causeOf(t, fs[1]), valueOf(t, fs[2])})
		fs, err = concurrent.InvokeAll(e, intTasks{})
		assert.Equal(t, []any{0, nil}, []any{len(fs), err})
	})
}

func TestInvokeAllTimeoutCancelsWhatIsUnfinishedAndDispatchesNoMore(t *testing.T) {
	withPool(t, 1, func(t *testing.T, e *concurrent.Executor) {
		start := time.Now()
		fs, err := concurrent.InvokeAllTimeout(e, intTasks{after(time.Second, 1, nil), sleepFor(time.Hour), mustNotBeCalled(t)}, time.Minute)
		require.NoError(t, err)
		require.NoError(t, e.Close())
		assert.Equal(t, []any{1, true, true, time.Minute}, []any{valueOf(t, fs[0]), fs[1].IsCancelled(), fs[2].IsCancelled(), time.Since(start)})

		fs, err = concurrent.InvokeAllTimeout(inline, intTasks{sleepFor(time.Hour), mustNotBeCalled(t)}, time.Minute)
		require.NoError(t, err)
		assert.Equal(t, []any{42, true}, []any{valueOf(t, fs[0]), fs[1].IsCancelled()})
		fs, err = concurrent.InvokeAllTimeout(refusing, intTasks{answer}, 0)
		require.NoError(t, err)
		assert.True(t, fs[0].IsCancelled())
	})
}

func TestInvokeGivesUpAndCancelsEveryTask(t *testing.T) {
	for name, invoke := range map[string]func(context.Context, concurrent.Dispatcher, intTasks) error{
		"InvokeAll": func(ctx context.Context, d concurrent.Dispatcher, tasks intTasks) error {
			fs, err := concurrent.InvokeAllContext(ctx, d, tasks)
			assert.Nil(t, fs)
			return err
		},
		"InvokeAny": func(ctx context.Context, d concurrent.Dispatcher, tasks intTasks) error {
			_, err := concurrent.InvokeAnyContext(ctx, d, tasks)
			return err
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				e := concurrent.NewBoundedThreadPool(1, 1)
				start, tasks := time.Now(), intTasks{sleepFor(time.Hour), mustNotBeCalled(t), mustNotBeCalled(t)}
				assert.Same(t, concurrent.ErrQueueFull, invoke(t.Context(), e, tasks))
				synctest.Wait()
				time.AfterFunc(time.Second, jthread.Current().Interrupt)
				assert.Same(t, jthread.ErrInterrupted, invoke(t.Context(), e, tasks[:2]))
				synctest.Wait()
				ctx, cancel := context.WithTimeout(t.Context(), time.Second)
				defer cancel()
				assert.Equal(t, context.DeadlineExceeded, invoke(ctx, e, tasks[:2]))
				require.NoError(t, e.Close())
				assert.Equal(t, 2*time.Second, time.Since(start))

				jthread.Current().Interrupt()
				assert.Same(t, jthread.ErrInterrupted, invoke(ctx, inline, tasks[1:]), "on entry")
				assert.Equal(t, context.DeadlineExceeded, invoke(ctx, inline, tasks[1:]), "on entry")
				testkit.Misuse(t, jthread.ErrIllegalArgument, func() { _ = invoke(ctx, nil, tasks) }, "nil Dispatcher")
				testkit.Misuse(t, jthread.ErrIllegalArgument, func() { _ = invoke(t.Context(), inline, append(tasks[1:], nil)) }, "nil task")
			})
		})
	}
}

func TestInvokeAnyReturnsTheFirstSuccess(t *testing.T) {
	withPool(t, 3, func(t *testing.T, e *concurrent.Executor) {
		start := time.Now()
		v, err := concurrent.InvokeAny(e, intTasks{sleepFor(time.Hour), after(1, 0, io.EOF), after(2, 7, nil)})
		assert.Equal(t, []any{7, nil}, []any{v, err})
		v, err = concurrent.InvokeAny(inline, intTasks{after(0, 0, io.EOF), answer, mustNotBeCalled(t)})
		assert.Equal(t, []any{42, nil}, []any{v, err})

		_, done, err := concurrent.InvokeAnyTimeout(e, intTasks{after(1, 0, io.EOF), after(2, 0, io.EOF)}, time.Hour)
		assert.Equal(t, []any{true, &concurrent.ExecutionError{Err: io.EOF}}, []any{done, err})
		_, done, err = concurrent.InvokeAnyTimeout(e, intTasks{sleepFor(time.Hour)}, 1)
		assert.Equal(t, []any{false, nil}, []any{done, err})
		require.NoError(t, e.Close())
		assert.Equal(t, 5*time.Nanosecond, time.Since(start), "the others were interrupted")
		testkit.Misuse(t, jthread.ErrIllegalArgument, func() { _, _ = concurrent.InvokeAny(e, intTasks{}) }, "no tasks")
	})
}

// countingPool has the methods of its pool, so it passes for one unless types are compared.
type countingPool struct {
	*concurrent.Executor
	calls int
}

func (p *countingPool) Execute(task func()) error { p.calls++; return p.Executor.Execute(task) }

func TestEveryFutureEndsWhenAnExecutorDropsItsTask(t *testing.T) {
	withPool(t, 1, func(t *testing.T, e *concurrent.Executor) {
		occupy(e, time.Hour)
		futures := []*intFuture{concurrent.SupplyAsync(e, answer)}
		for _, then := range stageKinds {
			futures = append(futures, then(concurrent.CompletedFuture(1), answer, concurrent.Async(e)))
		}
		all := jthread.Go(func() {
			fs, err := concurrent.InvokeAll(e, intTasks{answer})
			assert.True(t, err == nil && fs[0].IsCancelled())
		})
		one := jthread.Go(func() {
			_, err := concurrent.InvokeAny(e, intTasks{answer})
			assert.Equal(t, &concurrent.ExecutionError{Err: concurrent.ErrCancelled}, err)
		})
		synctest.Wait()
		wrapper := &countingPool{Executor: e}
		wrapped := concurrent.SupplyAsync(wrapper, answer)
		closed := futures[0].WhenComplete(func(int, error) { assert.NoError(t, e.Close()) })

		tasks := e.ShutdownNow()
		for _, f := range futures {
			assert.True(t, f.IsCancelled())
		}
		require.NoError(t, all.Join())
		require.NoError(t, one.Join())
		assert.True(t, closed.IsDone() && e.IsTerminated(), "a stage may wait for termination")
		assert.False(t, wrapped.IsDone())
		tasks[len(tasks)-1]()
		assert.Equal(t, []int{1, 42}, []int{wrapper.calls, valueOf(t, wrapped)})
	})
}
