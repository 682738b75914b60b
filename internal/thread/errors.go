package thread

import (
	"context"
	"errors"
	"fmt"
)

// The sentinels that the public packages export and document.
var (
	ErrInterrupted         = errors.New("thread interrupted")
	ErrClosedByInterrupt   = errors.New("operation ended by interrupt")
	ErrGoexit              = errors.New("thread called runtime.Goexit")
	ErrIllegalThreadState  = errors.New("illegal thread state")
	ErrIllegalArgument     = errors.New("illegal argument")
	ErrIllegalMonitorState = errors.New("illegal monitor state")
)

// Misuse returns the value to panic with when the caller has broken a rule.
// It matches kind, and names the calling thread and the cause. It adopts nobody,
// so the caller may hold a mutex.
func Misuse(kind error, format string, args ...any) error {
	name := PlainName(currentID())
	if t := Lookup(); t != nil {
		name = t.Name()
	}
	return fmt.Errorf("jthreads: %w in thread %q: %s", kind, name, fmt.Sprintf(format, args...))
}

// CheckContext panics if the ctx passed to op is nil.
func CheckContext(ctx context.Context, op string) {
	if ctx == nil {
		panic(Misuse(ErrIllegalArgument, "%s: nil context", op))
	}
}

// A PanicError is a panic that ended a thread or a task.
type PanicError struct {
	Value any    // what was passed to panic
	Stack []byte // the stack trace of the panicking goroutine
}

// Error describes the panic's value.
func (e *PanicError) Error() string { return fmt.Sprintf("panic: %v", e.Value) }

// Unwrap returns Value if it is an error.
func (e *PanicError) Unwrap() error {
	err, _ := e.Value.(error)
	return err
}
