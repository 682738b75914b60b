// Package jthread provides Java's threads on goroutines: start, join, interrupt
// and a state that other threads can read.
//
// The current thread is implicit. A plain goroutine is adopted as a thread when
// it first needs to be one; see [Current] and [Attach].
//
// Where Java throws a checked exception, a call returns an error. Where Java
// throws an unchecked one, it panics with an error that names the thread and the
// cause and that [errors.Is] matches to a sentinel; nothing has changed then.
//
// A timeout of zero or less means "do not wait". When several things end a wait
// at once, the awaited event wins, then an interrupt, then a context, then the
// timeout.
//
// The race detector sees Java's happens-before edges and no others, and every
// wait is durably blocking in a [testing/synctest] bubble.
package jthread
