// Package locks provides Java's explicit locks: [ReentrantLock],
// [ReentrantRWLock] and their [Condition]; and [Synchronizer], for making others.
//
// A lock is owned by a thread, and any goroutine is one. Unlike a monitor or a
// [sync.Mutex], it can be waited for with a timeout, an interrupt or a context.
// A thread that waits for it reads WAITING or TIMED_WAITING, never BLOCKED, and
// thread dumps and deadlock detection follow it to its owner.
//
// An interrupt ends an interruptible call with jthread.ErrInterrupted and clears
// the flag; a Context form also ends with its context, and returns that error.
// If the flag is set or the context done on entry, the call fails even though it
// could have succeeded at once. A timeout is reported as false, and one of zero
// or less means "do not wait".
//
// Misuse of a lock panics with an error that matches monitor.ErrIllegalMonitorState, and
// leaves the lock as it was.
//
// Releasing a lock happens before the next thread acquires it, except that
// readers are not ordered among themselves.
package locks
