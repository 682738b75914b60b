package jthread

import "github.com/jthreads/jthreads/internal/thread"

// Main gives a program a Java program's lifetime. It calls run on this goroutine
// as a thread named "main", waits for every non-daemon thread, those started
// meanwhile included, and then runs the shutdown hooks and waits for them.
// Interrupts do not end the waiting. It does not wait for plain goroutines.
//
// If run panics, the uncaught handler is told at once, the rest happens as
// usual, and then the panic goes on to the caller.
//
// It panics with [ErrIllegalThreadState] if another Main is running.
//
// Java: the launcher's call of main, and DestroyJavaVM.
func Main(run func()) { thread.Main(run) }

// AddShutdownHook has the running or next [Main] start t at its end, at the same
// time as the other hooks. Nothing else runs hooks: neither [os.Exit] nor a signal.
//
// It panics with [ErrIllegalArgument] if t is nil or is a hook already, with
// [ErrIllegalThreadState] if the hooks are running, and with an error that
// matches both if t is not NEW.
//
// Java: Runtime.addShutdownHook.
func AddShutdownHook(t *Thread) { thread.AddShutdownHook(t.impl()) }

// RemoveShutdownHook undoes [AddShutdownHook], and reports whether t was a hook.
//
// It panics with [ErrIllegalArgument] if t is nil, and with
// [ErrIllegalThreadState] if the hooks are running.
//
// Java: Runtime.removeShutdownHook.
func RemoveShutdownHook(t *Thread) bool { return thread.RemoveShutdownHook(t.impl()) }
