package concurrent

import (
	"context"
	"time"

	"github.com/jthreads/jthreads/internal/thread"
)

// Shutdown makes e refuse new tasks, and does not wait. Queued and delayed tasks
// still run. Periodic ones are cancelled, after their current run if any. See also
// [Executor.SetRunDelayedAfterShutdown] and [Executor.SetRunPeriodicAfterShutdown].
//
// Java: ExecutorService.shutdown.
func (e *Executor) Shutdown() { e.impl("Shutdown").Shutdown() }

// ShutdownNow is [Executor.Shutdown], but also interrupts the workers, and
// removes the waiting tasks, delayed ones too. It returns those in the order in
// which they would have run. One that has a future, or a Cancel method as [Runnable]
// describes, is cancelled, and its entry does nothing if called.
//
// Java: ExecutorService.shutdownNow, which leaves the futures pending.
func (e *Executor) ShutdownNow() []func() { return e.impl("ShutdownNow").ShutdownNow() }

// SetRunDelayedAfterShutdown says whether tasks from [Schedule] that are not yet due still
// run after [Executor.Shutdown], as they do at first. Otherwise they are cancelled, at once
// if e has been shut down.
//
// Java: ScheduledThreadPoolExecutor.setExecuteExistingDelayedTasksAfterShutdownPolicy.
func (e *Executor) SetRunDelayedAfterShutdown(on bool) {
	e.impl("SetRunDelayedAfterShutdown").SetRunDelayed(on)
}

// SetRunPeriodicAfterShutdown is the same for periodic tasks, which at first do not.
//
// Java: ScheduledThreadPoolExecutor.setContinueExistingPeriodicTasksAfterShutdownPolicy.
func (e *Executor) SetRunPeriodicAfterShutdown(on bool) {
	e.impl("SetRunPeriodicAfterShutdown").SetRunPeriodic(on)
}

// IsShutdown reports whether e has been shut down. It leaves the interrupt flag alone.
//
// Java: ExecutorService.isShutdown.
func (e *Executor) IsShutdown() bool { return e.impl("IsShutdown").IsShutdown() }

// IsTerminated reports whether e has been shut down, has nothing left to run, and all its
// workers are TERMINATED. It leaves the interrupt flag alone.
//
// Java: ExecutorService.isTerminated.
func (e *Executor) IsTerminated() bool { return e.impl("IsTerminated").IsTerminated() }

// AwaitTermination waits at most d, and reports whether e has terminated. An interrupt
// makes it return jthread.ErrInterrupted, unless e has.
//
// Java: ExecutorService.awaitTermination.
func (e *Executor) AwaitTermination(d time.Duration) (bool, error) {
	return e.awaitTermination("AwaitTermination", thread.After(d))
}

// AwaitTerminationContext is [Executor.AwaitTermination] until ctx is done, when
// it returns that context's error.
//
// Java: ExecutorService.awaitTermination, with a second way to cancel it.
func (e *Executor) AwaitTerminationContext(ctx context.Context) error {
	const op = "AwaitTerminationContext"
	_, err := e.awaitTermination(op, thread.Until(ctx, op))
	return err
}

func (e *Executor) awaitTermination(op string, terms thread.Terms) (bool, error) {
	if e.impl(op).AwaitTermination(terms) {
		return true, nil
	}
	return false, terms.Check()
}

// Close is [Executor.Shutdown], and then waits for termination. An interrupt adds
// [Executor.ShutdownNow], whose tasks are dropped, but does not end the wait; the
// flag is set on return. The error is always nil.
//
// Called by one of e's workers, its factory or its Terminated hook, it could never return.
// So it shuts nothing down, and panics with jthread.ErrIllegalThreadState.
//
// Java: ExecutorService.close.
func (e *Executor) Close() error {
	p := e.impl("Close")
	if p.WaitsForCaller() {
		panic(thread.Misuse(thread.ErrIllegalThreadState, "Close: a worker or hook cannot wait for its own pool; use Shutdown"))
	}
	p.Shutdown()
	if !p.AwaitTermination(thread.Terms{}) {
		self := thread.Current()
		self.TakeInterrupt() // The stages that ShutdownNow runs must not use it up.
		defer self.Interrupt()
		p.ShutdownNow()
		p.AwaitTermination(thread.Terms{}.Uninterruptible())
	}
	return nil
}
