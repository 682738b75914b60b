package jthread

import "github.com/jthreads/jthreads/internal/thread"

// WithUncaughtHandler has h called with a *[PanicError] if the body panics. It
// runs on the thread, which is still RUNNABLE, before joiners wake.
//
// Without one, the first handler there is runs: that of the thread's group, of
// each parent group in turn, or the default.
//
// Java: Thread.Builder.uncaughtExceptionHandler.
func WithUncaughtHandler(h func(*Thread, error)) Option {
	return func(c *thread.Config) { c.Handler = internalHandler(h) }
}

// SetUncaughtHandler replaces t's own handler, at any time; see
// [WithUncaughtHandler]. Nil removes it. The call happens before h runs.
//
// Java: Thread.setUncaughtExceptionHandler.
func (t *Thread) SetUncaughtHandler(h func(*Thread, error)) { t.impl().SetHandler(internalHandler(h)) }

// UncaughtHandler returns t's own handler, or nil if it has none or has ended.
//
// Java: Thread.getUncaughtExceptionHandler, which returns the group for none.
func (t *Thread) UncaughtHandler() func(*Thread, error) { return publicHandler(t.impl().Handler()) }

// SetDefaultUncaughtHandler sets the handler of threads that have no other; see
// [WithUncaughtHandler]. Nil restores printing the panic to standard error.
//
// Java: Thread.setDefaultUncaughtExceptionHandler.
func SetDefaultUncaughtHandler(h func(*Thread, error)) { thread.SetDefaultHandler(internalHandler(h)) }

// DefaultUncaughtHandler returns what [SetDefaultUncaughtHandler] set, or nil.
//
// Java: Thread.getDefaultUncaughtExceptionHandler.
func DefaultUncaughtHandler() func(*Thread, error) { return publicHandler(thread.DefaultHandler()) }

// A handler is a user's function as a [thread.Handler].
type handler func(*Thread, error)

func (h handler) Uncaught(t *thread.Thread, err error) { h((*Thread)(t), err) }

func internalHandler(h func(*Thread, error)) thread.Handler {
	if h == nil {
		return nil
	}
	return handler(h)
}

func publicHandler(h thread.Handler) func(*Thread, error) {
	f, _ := h.(handler)
	return f
}
