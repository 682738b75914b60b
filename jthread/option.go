package jthread

import (
	"context"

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

// WithUncaughtHandler has h called with a *[PanicError] if the body panics. It
// runs on the thread, which is still RUNNABLE, before joiners wake.
//
// Without one, the first handler there is runs: that of the thread's group, of
// each parent group in turn, or the default.
//
// Java: Thread.setUncaughtExceptionHandler.
func WithUncaughtHandler(h func(*Thread, error)) Option {
	handler := internalHandler(h)
	return func(c *thread.Config) { c.Handler = handler }
}

// SetDefaultUncaughtHandler sets the handler of threads that have no other; see
// [WithUncaughtHandler]. Nil restores printing the panic to standard error.
//
// Java: Thread.setDefaultUncaughtExceptionHandler.
func SetDefaultUncaughtHandler(h func(*Thread, error)) { thread.SetDefaultHandler(internalHandler(h)) }

func internalHandler(h func(*Thread, error)) thread.Handler {
	if h == nil {
		return nil
	}
	return func(t *thread.Thread, err error) { h((*Thread)(t), err) }
}
