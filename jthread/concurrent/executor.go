package concurrent

import (
	"context"
	"math"
	"time"

	"github.com/jthreads/jthreads/internal/pool"
	"github.com/jthreads/jthreads/internal/thread"
	"github.com/jthreads/jthreads/jthread"
)

// An Executor is a pool of worker threads that run tasks, at once or on a schedule. Get
// one from [NewFixedThreadPool], [NewBoundedThreadPool], [NewCachedThreadPool] or
// [NewThreadPool], and end it with [Executor.Close]: until it is shut down its core
// workers stay alive.
//
// Below its core size, each task starts a worker. Workers are named "pool-N-thread-M",
// or "x-M" under jthread.WithName("x"). Unless the options say otherwise they are
// no daemons, have normal priority, and are in the group of the pool's maker.
//
// A task starts with no permit and no profiler labels. Its interrupt flag is clear,
// unless [Executor.ShutdownNow] has been called or the context of its worker's
// jthread.WithInterruptOn has ended. Its submission happens before it runs, and a run
// happens before the next run, the outcome and the pool's termination.
//
// Java: ThreadPoolExecutor and ScheduledExecutorService.
type Executor struct{ pool *pool.Pool }

// impl panics, naming the public call op, if e is nil or a zero value.
func (e *Executor) impl(op string) *pool.Pool {
	if e == nil || e.pool == nil {
		panic(thread.Misuse(thread.ErrIllegalArgument,
			"%s: the Executor is nil or was not made by NewFixedThreadPool, NewThreadPool or their like", op))
	}
	return e.pool
}

// forTask is impl for a call that also needs a task.
func (e *Executor) forTask(op string, noTask bool) *pool.Pool {
	p := e.impl(op)
	checkArgument(op, "task", noTask)
	return p
}

// NewFixedThreadPool returns a pool of n workers, made with opts, that is never
// full. It panics with jthread.ErrIllegalArgument if n is less than 1.
//
// Java: Executors.newFixedThreadPool and newScheduledThreadPool.
func NewFixedThreadPool(n int, opts ...jthread.Option) *Executor {
	return newSizedPool("NewFixedThreadPool", n, Unbounded, opts)
}

// NewBoundedThreadPool returns a pool of n workers, made with opts, that is full
// while n + backlog tasks from [Executor.Execute] and [Submit] are unfinished. It
// panics with jthread.ErrIllegalArgument if n is less than 1 or backlog is negative.
//
// Java: a ThreadPoolExecutor with an ArrayBlockingQueue and AbortPolicy.
func NewBoundedThreadPool(n, backlog int, opts ...jthread.Option) *Executor {
	return newSizedPool("NewBoundedThreadPool", n, backlog, opts)
}

func newSizedPool(op string, n, backlog int, opts []jthread.Option) *Executor {
	if n < 1 {
		panic(thread.Misuse(thread.ErrIllegalArgument, "%s: n is %d, and must be at least 1", op, n))
	}
	if backlog < 0 {
		panic(thread.Misuse(thread.ErrIllegalArgument, "%s: backlog is %d, and must not be negative", op, backlog))
	}
	return newExecutor(pool.Sizes{Core: n, Max: n}, backlog, opts)
}

// NewCachedThreadPool returns a pool that gives each task to the worker that has been idle
// for the shortest time, or else to a new one, made with opts. A worker ends once it has
// been idle for 60 seconds.
//
// Java: Executors.newCachedThreadPool.
func NewCachedThreadPool(opts ...jthread.Option) *Executor {
	return newExecutor(pool.Sizes{Max: math.MaxInt, KeepAlive: time.Minute}, 0, opts)
}

func newExecutor(sizes pool.Sizes, backlog int, opts []jthread.Option) *Executor {
	e := new(Executor)
	e.pool = pool.New(sizes, pool.Config{Public: e, Backlog: backlog, Factory: pool.NewFactory(thread.Configure(opts))})
	return e
}

// Execute has a worker run fn. It does not wait for one: it returns [ErrRejected] if e has
// been shut down, and [ErrQueueFull] if e is full, unless [PoolConfig] has another policy.
//
// A panic or runtime.Goexit in fn ends the worker as it would any thread, and
// another takes its place. A nil fn panics with jthread.ErrIllegalArgument.
//
// Java: Executor.execute.
func (e *Executor) Execute(fn func()) error { return e.forTask("Execute", fn == nil).Execute(fn) }

// ExecuteRunnable is [Executor.Execute] for a task that the queue, hooks and policies are
// to see as it is.
//
// Java: Executor.execute.
func (e *Executor) ExecuteRunnable(r Runnable) error {
	return e.forTask("ExecuteRunnable", r == nil).ExecuteRunnable(r)
}

// Submit has a worker of e run task, and returns its future. It is refused as
// [Executor.Execute] is.
//
// An error, a panic or runtime.Goexit in task goes to the future and to no uncaught
// handler. A nil task panics with jthread.ErrIllegalArgument.
//
// Java: ExecutorService.submit.
func Submit[T any](e *Executor, task func() (T, error)) (*Future[T], error) {
	return futureIfAccepted(pool.Submit(e.forTask("Submit", task == nil), task))
}

// SubmitContext is [Submit] for a task that takes a context. That has the values of ctx,
// and ends with ctx, with an interrupt of the task, as by Cancel(true) or
// [Executor.ShutdownNow], or when the task returns. Meanwhile the worker has the profiler
// labels of ctx.
//
// If ctx is done on entry, that is the error. If it ends before the task starts, the
// future is cancelled at once; after that, the task's own outcome stands.
//
// Java: ExecutorService.submit, with a second way to cancel it.
func SubmitContext[T any](ctx context.Context, e *Executor, task func(context.Context) (T, error)) (*Future[T], error) {
	const op = "SubmitContext"
	p := e.forTask(op, task == nil)
	if thread.CheckContext(ctx, op); ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return futureIfAccepted(pool.SubmitContext(ctx, p, func() (T, error) {
		ctx, cancel := thread.InterruptContext(ctx)
		defer cancel()
		return task(ctx)
	}))
}
