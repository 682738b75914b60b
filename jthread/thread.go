package jthread

import (
	"context"
	"time"

	"github.com/jthreads/jthreads/internal/thread"
	"github.com/jthreads/jthreads/status"
)

// A Thread is a goroutine with a name, a state and an interrupt flag. Get one
// from [New], [Go] or [Current]. Any goroutine may call its methods.
//
// Java: Thread.
type Thread thread.Thread

func (t *Thread) impl() *thread.Thread { return (*thread.Thread)(t) }

func public(threads []*thread.Thread) []*Thread {
	out := make([]*Thread, len(threads))
	for i, t := range threads {
		out[i] = (*Thread)(t)
	}
	return out
}

// New returns a NEW thread that will call run, which may be nil. It takes its
// daemon status, priority, group and inheritable locals from the caller now.
//
// A panic in run ends only that thread; see [WithUncaughtHandler].
//
// Java: new Thread(Runnable).
func New(run func(), opts ...Option) *Thread {
	return (*Thread)(thread.New(run, thread.Configure(opts)))
}

// Go is [New] followed by [Thread.Start].
//
// Java: Thread.ofPlatform().start(Runnable).
func Go(run func(), opts ...Option) *Thread {
	t := New(run, opts...)
	t.Start()
	return t
}

// All returns the live threads that were started or attached, by ID. It omits
// adopted goroutines.
//
// Java: Thread.getAllStackTraces().keySet().
func All() []*Thread { return public(thread.All()) }

// Start makes t RUNNABLE and runs it on a new goroutine. It happens before t's
// body begins.
//
// It panics with [ErrIllegalThreadState] if t is not NEW.
//
// Java: Thread.start.
func (t *Thread) Start() { t.impl().Start() }

// GetState returns t's state, which is always Status().State(). It is for
// watching a thread, and orders no memory.
//
// Java: Thread.getState.
func (t *Thread) GetState() status.State { return t.Status().State() }

// Status returns t's status word, one of the nine that package status names.
//
// Java: Thread's threadStatus field.
func (t *Thread) Status() status.Word { return t.impl().Status() }

// JVMTIState returns [Thread.Status] with [status.BitInterrupted] while t's flag
// is set, and [status.BitInNative] while t is in [Interruptible].
//
// Java: JVMTI's GetThreadState.
func (t *Thread) JVMTIState() status.Word { return t.impl().JVMTIState() }

// Join waits for t to end, which happens before Join returns nil. It returns at
// once, keeping the caller's flag, if t is NEW or has ended. Otherwise an
// interrupt makes it return [ErrInterrupted].
//
// It panics with [ErrIllegalThreadState] if t is an adopted goroutine.
//
// Java: Thread.join().
func (t *Thread) Join() error {
	_, err := t.impl().Join(thread.Terms{})
	return err
}

// JoinTimeout is [Thread.Join] for at most d, and reports whether t has ended.
// If d is zero or less it only looks, and keeps the caller's flag.
//
// It also panics with [ErrIllegalThreadState] if t is NEW, where Java's other
// form, join(millis), returns at once.
//
// Java: Thread.join(Duration).
func (t *Thread) JoinTimeout(d time.Duration) (ended bool, err error) {
	return t.impl().Join(thread.After(d))
}

// JoinContext is [Thread.Join], but also ends with ctx and returns its error.
//
// Java: Thread.join(), with a second way to cancel it.
func (t *Thread) JoinContext(ctx context.Context) error {
	_, err := t.impl().Join(thread.Until(ctx, "JoinContext"))
	return err
}

// Done returns a channel that is closed when t has ended, for use in a select.
//
// It panics with [ErrIllegalThreadState] if t is an adopted goroutine.
//
// Java: none; compare Thread.join.
func (t *Thread) Done() <-chan struct{} { return t.impl().Done() }

// Err returns a *[PanicError] if t ended in a panic, [ErrGoexit] if it ended in
// [runtime.Goexit], and nil if it returned or has not ended.
//
// Java: none; compare UncaughtExceptionHandler.
func (t *Thread) Err() error { return t.impl().Err() }

// IsAlive reports whether t has started and not ended. Its end happens before a
// result of false. An adopted goroutine reads alive until it is reclaimed.
//
// Java: Thread.isAlive.
func (t *Thread) IsAlive() bool { return t.impl().IsAlive() }

// ID returns t's number, which is positive and never reused.
//
// Java: Thread.threadId.
func (t *Thread) ID() uint64 { return t.impl().ID() }

// Name returns t's name. The default is "Thread-N", where N is its ID, or
// "goroutine-N" for an adopted goroutine, where N is the runtime's number for it.
//
// Java: Thread.getName.
func (t *Thread) Name() string { return t.impl().Name() }

// SetName renames t, and under [WithOSThread] its OS thread too.
//
// Java: Thread.setName.
func (t *Thread) SetName(name string) { t.impl().SetName(name) }

// String returns t's ID, name, priority and group, as in "Thread[#7,worker,5,main]".
//
// Java: Thread.toString.
func (t *Thread) String() string { return t.impl().String() }

// IsDaemon reports whether [Main] can return while t is alive.
//
// Java: Thread.isDaemon.
func (t *Thread) IsDaemon() bool { return t.impl().IsDaemon() }

// SetDaemon sets what [Thread.IsDaemon] reports. It panics with
// [ErrIllegalThreadState] if t is alive.
//
// Java: Thread.setDaemon.
func (t *Thread) SetDaemon(on bool) { t.impl().SetDaemon(on) }

// Value returns what [WithValue] gave t, or nil. It orders no memory.
//
// Java: a cast of the Thread to the class that extends it.
func (t *Thread) Value() any { return t.impl().Value() }

// NativeID returns the id of the OS thread that t was given under
// [WithOSThread], on Linux and Windows. Otherwise, and before Start, it is 0.
//
// Java: the nid in a thread dump.
func (t *Thread) NativeID() int { return t.impl().NativeID() }
