// Package concurrent provides java.util.concurrent's latch, semaphore, barrier,
// blocking queues, thread pools and futures. Its locks are in package
// [github.com/jthreads/jthreads/jthread/concurrent/locks].
//
// A thread that waits here reads WAITING or TIMED_WAITING, and its
// locksupport.Blocker is the pointer whose method it called.
//
// An interrupt ends a wait with jthread.ErrInterrupted and clears the flag; a
// Context form also ends with its context, and returns that error. If the flag
// is set or the context done on entry, the call fails even though it could have
// succeeded at once. Only a finished future and a terminated executor answer
// anyway. A timeout is reported as false, and one of zero or less means "do not
// wait". A waiter that gives up takes nothing with it and strands nobody.
//
// A bad argument panics with an error that matches jthread.ErrIllegalArgument.
package concurrent
