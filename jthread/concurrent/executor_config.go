package concurrent

import (
	"cmp"
	"time"

	"github.com/jthreads/jthreads/internal/pool"
	"github.com/jthreads/jthreads/internal/thread"
	"github.com/jthreads/jthreads/jthread"
)

// A Runnable is a task as a pool's queue, hooks and policies see it. Those that the pool
// makes can be compared, and be keys of a map.
//
// If a pool or a policy drops one that has the method Cancel(interrupt bool) bool, it calls
// Cancel(false). The Runnable of a future has that method, and so has a struct that embeds
// a *[FutureTask]. A task that is refused with an error is not cancelled.
//
// Java: Runnable.
type Runnable interface{ Run() }

// A ThreadFactory returns a thread that will call run and has not been started, or nil to
// refuse. The task that needed the worker is then queued if the pool has another, and is
// otherwise refused with [ErrRejected]. A worker that could not be replaced is tried
// again at the next submission or shutdown. A panic reaches the submitter, and leaves the
// pool as it was.
//
// Java: ThreadFactory.
type ThreadFactory func(run func()) *jthread.Thread

// NewThreadFactory returns a factory of threads made with opts, which are named and have
// their defaults as the workers of [NewFixedThreadPool] do.
//
// Java: Executors.defaultThreadFactory and Thread.Builder.factory.
func NewThreadFactory(opts ...jthread.Option) ThreadFactory {
	factory := pool.NewFactory(thread.Configure(opts))
	return func(run func()) *jthread.Thread { return (*jthread.Thread)(factory(run)) }
}

// A TaskQueue is where a pool's tasks wait: a *[BlockingQueue] or *[BlockingDeque] of
// Runnable, or a wrapper of one. Idle workers wait in Take or PollTimeout, which an
// interrupt must end.
//
// Its user may add to it and take from it: [Executor.Shutdown] makes sure that a worker runs
// what is there, and [Executor.ShutdownNow] returns what Poll yields. A task that is
// cancelled keeps its place. A scheduled task is admitted when it falls due, and if the
// pool is full then, its future fails with [ErrQueueFull].
//
// Java: BlockingQueue<Runnable>.
type TaskQueue interface {
	Offer(Runnable) bool
	Poll() (Runnable, bool)
	PollTimeout(time.Duration) (Runnable, bool, error)
	Take() (Runnable, error)
	Len() int
}

// A taskQueue is a TaskQueue as a pool.Queue.
type taskQueue struct{ TaskQueue }

func (q taskQueue) Offer(r pool.Runnable) bool   { return q.TaskQueue.Offer(r) }
func (q taskQueue) Poll() (pool.Runnable, bool)  { return q.TaskQueue.Poll() }
func (q taskQueue) Take() (pool.Runnable, error) { return q.TaskQueue.Take() }

func (q taskQueue) PollTimeout(d time.Duration) (pool.Runnable, bool, error) {
	return q.TaskQueue.PollTimeout(d)
}

// A PoolConfig describes a pool. Every field may be left out. The pool holds no lock while
// it calls the queue, the factory or a function here, so they may use it.
//
// Java: the arguments of ThreadPoolExecutor's constructor, and its protected methods.
type PoolConfig struct {
	// A task goes to a new worker below CoreSize, or else to the queue, or else to a new
	// worker below MaxSize. A MaxSize of 0 means CoreSize, and at least 1.
	CoreSize, MaxSize int
	// KeepAlive is how long a worker beyond the core stays idle.
	KeepAlive time.Duration
	// Queue is where tasks wait. Nil means first in, first out, with no bound.
	Queue TaskQueue
	// Factory makes the workers. Nil means NewThreadFactory().
	Factory ThreadFactory

	// Rejected is called, on the submitter, for a task that finds the pool full, and its
	// result is that of Execute. It may block. It is not called after a shutdown. Nil means
	// returning ErrQueueFull.
	Rejected func(r Runnable, e *Executor) error

	// BeforeExecute is called on the worker before each task. If it panics, that ends the
	// worker, the task is dropped, and AfterExecute is not called.
	BeforeExecute func(r Runnable)
	// AfterExecute is called on the worker after each task, with its error, a
	// *jthread.PanicError or jthread.ErrGoexit, also if it has a future. err is nil for a
	// task that was cancelled, and for the failure of the user's own FutureTask. If it
	// panics, that ends the worker.
	AfterExecute func(r Runnable, err error)
	// Terminated is called once, before the pool counts as terminated: by the last worker,
	// or by whoever ends a pool that has none. If it panics, the pool still terminates.
	Terminated func()
}

// NewThreadPool returns the pool that c describes. It panics with
// jthread.ErrIllegalArgument if a size or KeepAlive is negative, or CoreSize is more than
// MaxSize.
//
// Java: new ThreadPoolExecutor.
func NewThreadPool(c PoolConfig) *Executor {
	sizes := pool.Sizes{Core: c.CoreSize, Max: cmp.Or(c.MaxSize, max(c.CoreSize, 1)), KeepAlive: c.KeepAlive}
	sizes.Check("NewThreadPool")
	if c.Factory == nil {
		c.Factory = NewThreadFactory()
	}
	e := new(Executor)
	config := pool.Config{
		Public: e, Backlog: Unbounded, Terminated: c.Terminated,
		Factory: func(run func()) *thread.Thread { return (*thread.Thread)(c.Factory(run)) },
	}
	if c.Queue != nil {
		config.Queue = taskQueue{c.Queue}
	}
	if c.Rejected != nil {
		config.Rejected = func(r pool.Runnable) error { return c.Rejected(r, e) }
	}
	if c.BeforeExecute != nil {
		config.BeforeExecute = func(r pool.Runnable) { c.BeforeExecute(r) }
	}
	if c.AfterExecute != nil {
		config.AfterExecute = func(r pool.Runnable, err error) { c.AfterExecute(r, err) }
	}
	e.pool = pool.New(sizes, config)
	return e
}
