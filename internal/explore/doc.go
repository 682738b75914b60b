// Package explore runs the library's own code through every interleaving of a
// small scenario, up to a bound on preemptions. It needs the jthreads_explore
// build tag, under which each operation of package prim is a step at which the
// scheduler may switch goroutines. See docs/explorer.md.
//
// A schedule fails on a failed assertion or invariant, a panic, a deadlock, a
// livelock, or two accesses to a prim.Var that nothing orders.
//
// # Writing a scenario
//
// Its body runs once for each schedule, makes all that it uses, and must end
// every thread that it starts. It passes its [Run] to testify in place of a
// *testing.T. It must be deterministic: no random numbers and no map order.
//
// A state that has been seen is not explored again, and the explorer knows a
// state by the steps that led to it. So threads share a scenario's variables
// under a lock, as prim atomics, or right after [Run.Step]; results that are
// read after [Run.Wait] need nothing. A counter that a lock is meant to guard is
// best a prim.Var, since the explorer then reports any access that is unordered.
//
// Goroutines start and block only through package prim or the Run. That rules
// out the go statement, a blocking channel operation, context.AfterFunc,
// context.WithTimeout, WithInterruptOn and WithOSThread. Use [Run.WithCancel]
// for a context, and [Run.Await] to wait for a channel's close.
//
// # Time
//
// The clock is virtual, with no hook in the library: schedules run in a synctest
// bubble, so time.Now stands still until the scheduler lets a timed wait expire,
// and then jumps to that wait's deadline. Only differences between times are
// the same in each schedule.
//
// A timed wait can expire at any step, however long it is, unless it is for
// [Forever]. A goroutine's first expiry is free. A later one costs a preemption
// if anything else could have happened first, so periodic work stays finite.
package explore
