package concurrent

import (
	"errors"
	"fmt"
)

var (
	// ErrRejected is returned for a task that an [Executor] refuses because it
	// has been shut down.
	//
	// Java: RejectedExecutionException.
	ErrRejected = errors.New("task rejected")

	// ErrQueueFull is returned for a task that a bounded pool has no room for.
	// It wraps [ErrRejected].
	//
	// Java: RejectedExecutionException.
	ErrQueueFull = fmt.Errorf("%w: the pool is full", ErrRejected)

	// ErrCancelled is the outcome of a [Future] that was cancelled.
	//
	// Java: CancellationException.
	ErrCancelled = errors.New("task cancelled")
)

// An ExecutionError is the outcome of a [Future] whose task failed. It tells the
// task's errors from the caller's own, which [Future.Get] returns bare.
//
// Java: ExecutionException.
type ExecutionError struct {
	Err error // the task's error, a *jthread.PanicError or jthread.ErrGoexit
}

// Error describes the task's failure.
//
// Java: Throwable.getMessage.
func (e *ExecutionError) Error() string { return fmt.Sprintf("task failed: %v", e.Err) }

// Unwrap returns Err.
//
// Java: Throwable.getCause.
func (e *ExecutionError) Unwrap() error { return e.Err }
