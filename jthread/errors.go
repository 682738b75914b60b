package jthread

import "github.com/jthreads/jthreads/internal/thread"

var (
	// ErrInterrupted is returned by a wait that an interrupt ended. The flag
	// has been cleared.
	//
	// Java: InterruptedException.
	ErrInterrupted = thread.ErrInterrupted

	// ErrClosedByInterrupt is returned by an [Interruptible] that an interrupt
	// ended. The flag is still set.
	//
	// Java: ClosedByInterruptException.
	ErrClosedByInterrupt = thread.ErrClosedByInterrupt

	// ErrGoexit is the [Thread.Err] of a thread that called [runtime.Goexit].
	ErrGoexit = thread.ErrGoexit

	// ErrIllegalThreadState is matched by the panic of a call that a thread's
	// state does not allow, such as a second Start.
	//
	// Java: IllegalThreadStateException.
	ErrIllegalThreadState = thread.ErrIllegalThreadState

	// ErrIllegalArgument is matched by the panic of a call with a bad argument,
	// such as a nil option or context.
	//
	// Java: IllegalArgumentException.
	ErrIllegalArgument = thread.ErrIllegalArgument
)

// A PanicError is the [Thread.Err] of a thread whose body panicked:
//
//	type PanicError struct {
//		Value any    // what was passed to panic
//		Stack []byte // the stack trace of the panicking goroutine
//	}
//
// A *PanicError is an error, and unwraps to Value when that is one.
//
// Java: the Throwable that an UncaughtExceptionHandler receives.
type PanicError = thread.PanicError
