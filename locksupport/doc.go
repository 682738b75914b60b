// Package locksupport provides the primitive that Java's locks are built on: a
// permit for each thread, which [Unpark] grants and [Park] waits for.
//
// A thread has at most one permit, and an interrupt also grants it. Wait,
// Sleep, Join and monitor entry neither use nor grant it. Unpark happens before
// the return of the Park that takes its permit.
package locksupport
