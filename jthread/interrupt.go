package jthread

import (
	"context"

	"github.com/jthreads/jthreads/internal/thread"
)

// Interrupt sets t's interrupt flag, in any state, and happens before whatever
// detects that. It ends a Sleep, Join, Wait, Park, [Recv] or [Send], cancels t's
// [InterruptContext]s, and calls the unblock function of its [Interruptible].
// It also grants a live thread its park permit.
//
// Java: Thread.interrupt.
func (t *Thread) Interrupt() { t.impl().Interrupt() }

// IsInterrupted reports whether t's interrupt flag is set.
//
// Java: Thread.isInterrupted.
func (t *Thread) IsInterrupted() bool { return t.impl().IsInterrupted() }

// Interrupted clears the caller's interrupt flag and reports whether it was set.
//
// Java: Thread.interrupted.
func Interrupted() bool { return thread.Interrupted() }

// InterruptContext returns a child of parent that is cancelled, with cause
// [ErrInterrupted], when the caller's flag is or becomes set. The flag stays
// set. Call cancel when done, as with [context.WithCancel].
//
// Java: none; it brings interrupts to calls that take a context.
func InterruptContext(parent context.Context) (ctx context.Context, cancel context.CancelFunc) {
	thread.CheckContext(parent, "InterruptContext")
	return thread.InterruptContext(parent)
}

// Recv receives from ch, as v, ok := <-ch does, reading as parked on ch while it
// waits. If the caller's flag is set on entry, or becomes set before a value
// arrives, it takes nothing and returns [ErrInterrupted].
//
// Java: BlockingQueue.take.
func Recv[T any](ch <-chan T) (v T, ok bool, err error) { return thread.Recv(ch) }

// Send sends v on ch, as ch <- v does, reading as parked on ch while it waits.
// If the caller's flag is set on entry, or becomes set before there is room, it
// sends nothing and returns [ErrInterrupted].
//
// Java: BlockingQueue.put.
func Send[T any](ch chan<- T, v T) error { return thread.Send(ch, v) }

// Interruptible runs op, a blocking call such as a read, RUNNABLE throughout.
// An interrupt calls unblock once, on the interrupter's goroutine, to make op
// return: by closing a connection, say, or setting its deadline. The result is
// then [ErrClosedByInterrupt], with the flag still set. If the flag is set on
// entry, only unblock runs.
//
// unblock must not wait for Interruptible to return, because Interruptible waits
// for it: it is never running or called afterwards. A nil op or unblock panics
// with [ErrIllegalArgument].
//
// Java: AbstractInterruptibleChannel's begin and end.
func Interruptible(op, unblock func()) error {
	if op == nil || unblock == nil {
		panic(thread.Misuse(ErrIllegalArgument, "Interruptible: op or unblock is nil"))
	}
	return thread.Interruptible(op, unblock)
}
