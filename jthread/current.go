package jthread

import (
	"context"
	"time"

	"github.com/jthreads/jthreads/internal/thread"
)

// Current returns the caller's thread.
//
// A plain goroutine is adopted: it gets a thread for the rest of its life, with
// normal priority and the root group, and is no daemon. Nothing can see its end,
// so it cannot be joined, and its memory is reclaimed as later ones are adopted.
// The body of an [iter.Pull] is a goroutine, and so a thread, of its own.
//
// Java: Thread.currentThread.
func Current() *Thread { return (*Thread)(thread.Current()) }

// Attach calls run on this goroutine as a fresh thread, which inherits as in
// [New] and ends when run does. Then the goroutine's previous identity returns,
// with its flag, permit, locals and monitors. A panic goes on to the caller, and
// to no uncaught handler.
//
// Use it where one goroutine serves many jobs, such as a keep-alive connection,
// so that none inherits another's state. [Main] waits for an attached thread as
// for any other, so make a request a daemon unless it should hold up the exit.
//
// Java: JNI's AttachCurrentThread and DetachCurrentThread.
func Attach(run func(), opts ...Option) { thread.New(run, thread.Configure(opts)).Attach(nil) }

// Sleep pauses the caller for d, keeping its monitors. It returns
// [ErrInterrupted] if the flag is or becomes set, even if d is zero. If d is
// negative it returns nil and keeps the flag.
//
// Java: Thread.sleep(Duration).
func Sleep(d time.Duration) error { return thread.Sleep(thread.Terms{}, d) }

// SleepContext is [Sleep], but also ends with ctx and returns its error.
//
// Java: Thread.sleep(Duration), with a second way to cancel it.
func SleepContext(ctx context.Context, d time.Duration) error {
	return thread.Sleep(thread.Until(ctx, "SleepContext"), d)
}

// Yield lets other goroutines run. The caller stays RUNNABLE.
//
// Java: Thread.yield.
func Yield() { thread.Yield() }
