package concurrent

import (
	"github.com/jthreads/jthreads/internal/promise"
	"github.com/jthreads/jthreads/internal/thread"
)

// A Dispatcher has tasks run, or says why it will not. An *[Executor] is one.
//
// If an *Executor drops a task that it was given directly, by [Executor.ShutdownNow] or a
// policy, the task's future is cancelled. Behind another Dispatcher it sees only a function.
//
// Java: Executor.
type Dispatcher interface {
	Execute(task func()) error
}

// A DispatcherFunc is a function as a [Dispatcher].
//
// Java: a lambda as an Executor.
type DispatcherFunc func(task func()) error

// Execute calls d.
//
// Java: Executor.execute.
func (d DispatcherFunc) Execute(task func()) error { return d(task) }

// dispatchTo checks d, which was passed to the public call op.
func dispatchTo(op string, d Dispatcher) promise.Dispatch {
	switch d := d.(type) {
	case *Executor:
		return d.impl(op).Dispatch
	case DispatcherFunc:
		checkArgument(op, "DispatcherFunc", d == nil)
	}
	checkArgument(op, "Dispatcher", d == nil)
	return func(job promise.Job) error { return d.Execute(job.Run) }
}

// dispatchOrSpawn is dispatchTo, where nil stands for a daemon thread for each task.
func dispatchOrSpawn(op string, d Dispatcher) promise.Dispatch {
	if d != nil {
		return dispatchTo(op, d)
	}
	return func(job promise.Job) error {
		thread.New(job.Run, &thread.Config{Daemon: true, HasDaemon: true}).Start()
		return nil
	}
}

// SupplyAsync returns the future of task, which d runs, or a new daemon thread if d is
// nil. A refusal or panic of d fails the future. Cancel(true) does not interrupt the task.
//
// Java: CompletableFuture.supplyAsync.
func SupplyAsync[T any](d Dispatcher, task func() (T, error)) *Future[T] {
	const op = "SupplyAsync"
	checkArgument(op, "task", task == nil)
	return future(promise.Supply(dispatchOrSpawn(op, d), func() (T, error) {
		v, err := task()
		return v, cause(err)
	}))
}
