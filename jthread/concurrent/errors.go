package concurrent

import (
	"errors"
	"fmt"

	"github.com/jthreads/jthreads/internal/pool"
	"github.com/jthreads/jthreads/internal/promise"
	"github.com/jthreads/jthreads/internal/thread"
)

var (
	// ErrRejected is returned for a task that an [Executor] refuses because it
	// has been shut down. The error of any other refusal wraps it.
	//
	// Java: RejectedExecutionException.
	ErrRejected = pool.ErrRejected

	// ErrQueueFull is returned for a task that a bounded pool has no room for.
	// It wraps [ErrRejected].
	//
	// Java: RejectedExecutionException.
	ErrQueueFull = pool.ErrFull

	// ErrCancelled is the outcome of a [Future] that was cancelled.
	//
	// Java: CancellationException.
	ErrCancelled = promise.ErrCancelled

	// ErrTimeout is the cause with which [Future.OrTimeout] fails a future.
	//
	// Java: TimeoutException.
	ErrTimeout = errors.New("future timed out")
)

// An ExecutionError is the outcome of a [Future] that failed. It tells the errors of
// a task or stage from the caller's own, which [Future.Get] returns bare.
//
// Java: ExecutionException and CompletionException.
type ExecutionError struct {
	Err error // the cause: a function's error, a *jthread.PanicError or jthread.ErrGoexit
}

// Error describes the task's failure.
//
// Java: Throwable.getMessage.
func (e *ExecutionError) Error() string { return fmt.Sprintf("task failed: %v", e.Err) }

// Unwrap returns Err.
//
// Java: Throwable.getCause.
func (e *ExecutionError) Unwrap() error { return e.Err }

// Format prints e as any error, except that %+v adds the stack of a panic.
//
// Java: Throwable.printStackTrace.
func (e *ExecutionError) Format(f fmt.State, verb rune) {
	switch {
	case verb == 'v' && f.Flag('#'):
		fmt.Fprintf(f, "&concurrent.ExecutionError{Err:%#v}", e.Err)
	case verb == 'v' && f.Flag('+'):
		fmt.Fprint(f, e.Error())
		if p, ok := errors.AsType[*thread.PanicError](e.Err); ok {
			fmt.Fprintf(f, "\n%s", p.Stack)
		}
	default:
		fmt.Fprintf(f, fmt.FormatString(f, verb), e.Error())
	}
}

// cause returns err without the ExecutionErrors around it, so that a chain of stages
// has only the one that Get adds.
func cause(err error) error {
	for {
		e, _ := err.(*ExecutionError) //nolint:errorlint // Any other wrapping is part of the cause.
		if e == nil || e.Err == nil {
			return err
		}
		err = e.Err
	}
}

// checkArgument panics if the argument of the public call op is nil.
func checkArgument(op, argument string, isNil bool) {
	if isNil {
		panic(thread.Misuse(thread.ErrIllegalArgument, "%s: nil %s", op, argument))
	}
}
