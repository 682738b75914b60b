package jthread

import (
	"context"
	"time"

	"github.com/jthreads/jthreads/internal/thread"
)

// An Option configures a new thread. It can be used for any number of threads.
// A later option overrides an earlier one of its kind, and a nil one panics with
// [ErrIllegalArgument].
//
// Java: the methods of Thread.Builder.
type Option func(*thread.Config)

// WithName names the thread.
//
// Java: Thread.Builder.name.
func WithName(name string) Option {
	return func(c *thread.Config) { c.Name, c.HasName = name, true }
}

// WithDaemon says whether [Main] can return while the thread is alive. The
// default is the creator's status.
//
// Java: Thread.setDaemon.
func WithDaemon(on bool) Option {
	return func(c *thread.Config) { c.Daemon, c.HasDaemon = on, true }
}

// WithPriority sets the thread's priority as [Thread.SetPriority] does. The
// default is the creator's.
//
// Java: Thread.setPriority.
func WithPriority(p int) Option {
	thread.CheckPriority(p, "WithPriority")
	return func(c *thread.Config) { c.Priority = p }
}

// WithGroup puts the thread in g. The default, and the meaning of nil, is the
// creator's group.
//
// Java: new Thread(ThreadGroup, Runnable).
func WithGroup(g *Group) Option {
	return func(c *thread.Config) { c.Group = g.impl() }
}

// WithOSThread gives the thread an OS thread to itself, which ends with it. On
// Linux that bears the first 15 bytes of its name, in whole characters. Under
// [Attach] the OS thread is borrowed, and gets its old name back.
//
// Waking such a thread takes a system call, so it is far slower than another.
//
// Java: a platform thread.
func WithOSThread() Option {
	return func(c *thread.Config) { c.OSThread = true }
}

// WithInterruptOn interrupts the thread, once, when ctx is done: before its body
// begins if that is so at Start. Several of these options add up. A nil ctx
// panics with [ErrIllegalArgument].
//
// Java: none; it is the reverse of [InterruptContext].
func WithInterruptOn(ctx context.Context) Option {
	thread.CheckContext(ctx, "WithInterruptOn")
	return func(c *thread.Config) { c.InterruptOn = append(c.InterruptOn, ctx) }
}

// WithSpin has the thread busy-wait for up to d before it sleeps, in every kind
// of wait. While it spins it wakes in under a microsecond, where Go can take a
// hundred to put a sleeping goroutine on a core if its waker goes on running. The
// price is up to d of processor time for each wait.
//
// The thread shows the usual state meanwhile, and its waits end as usual. It does
// not spin on one processor, in a synctest bubble, or if d is zero or less; nor on
// an unbuffered channel, where a select at the other end would find nobody waiting.
// The option is not inherited. Given to a pool, it applies to each worker.
//
// Java: none; a loop around Thread.onSpinWait.
func WithSpin(d time.Duration) Option {
	return func(c *thread.Config) { c.Spin = max(d, 0) }
}

// WithValue sets what [Thread.Value] returns. It is not inherited.
//
// Java: the fields of a class that extends Thread.
func WithValue(v any) Option {
	return func(c *thread.Config) { c.Value = v }
}

// WithoutInheritedLocals starts the thread with no value of any [Local], and
// calls no child function of [NewInheritableLocal].
//
// Java: Thread.Builder.inheritInheritableThreadLocals(false).
func WithoutInheritedLocals() Option {
	return func(c *thread.Config) { c.NoLocals = true }
}
