package concurrent

import (
	"context"
	"time"

	"github.com/jthreads/jthreads/internal/promise"
	"github.com/jthreads/jthreads/internal/thread"
)

// A Future gets an outcome exactly once: a value, a failure or cancellation. That comes
// from a task, as with [Submit] and [SupplyAsync]; from a stage, such as [ThenApply]; or
// by hand, as with [NewFuture]. The first outcome wins.
//
// The outcome happens before each stage that follows it, and before each Get, Join,
// GetNow or IsDone that sees it.
//
// Java: Future, ScheduledFuture and CompletableFuture.
type Future[T any] promise.Promise[T]

func future[T any](p *promise.Promise[T]) *Future[T] { return (*Future[T])(p) }

// futureIfAccepted returns the future of a task, unless that was refused.
func futureIfAccepted[T any](p *promise.Promise[T], refusal error) (*Future[T], error) {
	if refusal != nil {
		return nil, refusal
	}
	return future(p), nil
}

// impl panics, naming the public call op, if f is nil or a zero value.
func (f *Future[T]) impl(op string) *promise.Promise[T] { return (*promise.Promise[T])(f).Checked(op) }

// NewFuture returns a future that is pending until it is completed or cancelled.
//
// Java: new CompletableFuture.
func NewFuture[T any]() *Future[T] { return future(promise.New[T]()) }

// CompletedFuture returns a future whose value is v.
//
// Java: CompletableFuture.completedFuture.
func CompletedFuture[T any](v T) *Future[T] {
	f := NewFuture[T]()
	f.Complete(v)
	return f
}

// FailedFuture returns a future that has failed with err, which must not be nil.
//
// Java: CompletableFuture.failedFuture.
func FailedFuture[T any](err error) *Future[T] {
	checkArgument("FailedFuture", "error", err == nil)
	f := NewFuture[T]()
	f.CompleteExceptionally(err)
	return f
}

// Complete makes v the outcome and runs f's stages. It reports false if there is an
// outcome already. A task that has not started then never runs, and a periodic series
// ends; nobody is interrupted.
//
// Java: CompletableFuture.complete.
func (f *Future[T]) Complete(v T) bool { return runStages(f.impl("Complete").Complete(v, nil)) }

// CompleteExceptionally is [Future.Complete] with the failure err, which must not be
// nil. It never cancels f, whatever err is.
//
// Java: CompletableFuture.completeExceptionally.
func (f *Future[T]) CompleteExceptionally(err error) bool {
	const op = "CompleteExceptionally"
	checkArgument(op, "error", err == nil)
	return runStages(f.impl(op).Fail(cause(err)))
}

// Cancel makes [ErrCancelled] the outcome, and reports false if there is one
// already. A task that is waiting never runs, and leaves its pool's own queue at once.
// One that is running goes on, and Cancel does not wait for it; if interrupt is true
// its worker is interrupted, which no later task can see. That does not apply to
// [SupplyAsync] or a stage.
//
// The stages after f fail with the cause ErrCancelled. The futures before it are not
// affected.
//
// Java: Future.cancel.
func (f *Future[T]) Cancel(interrupt bool) bool { return runStages(f.impl("Cancel").Cancel(interrupt)) }

func runStages(stages promise.Ready, won bool) bool {
	stages.Run()
	return won
}

// OrTimeout returns f, which fails with the cause [ErrTimeout] unless it is done within
// d. Its stages then run on a goroutine of their own, or on the caller if d is zero or
// less. As with [Future.Complete], nobody is interrupted.
//
// Java: CompletableFuture.orTimeout.
func (f *Future[T]) OrTimeout(d time.Duration) *Future[T] {
	var zero T
	f.impl("OrTimeout").CompleteAfter(d, zero, ErrTimeout)
	return f
}

// CompleteOnTimeout is [Future.OrTimeout], but makes v the outcome.
//
// Java: CompletableFuture.completeOnTimeout.
func (f *Future[T]) CompleteOnTimeout(v T, d time.Duration) *Future[T] {
	f.impl("CompleteOnTimeout").CompleteAfter(d, v, nil)
	return f
}

// Get waits for the outcome. It returns the value, with an *[ExecutionError] if f
// failed, or else a bare [ErrCancelled].
//
// An interrupt makes it return a bare jthread.ErrInterrupted, unless there is an
// outcome. errors.Is also matches a task that returned one of these errors, so
// test for *ExecutionError first.
//
// Java: Future.get().
func (f *Future[T]) Get() (v T, err error) {
	v, _, err = (*promise.Promise[T])(f).Get("Get", f, thread.Terms{}, describeFailure) // so that this is inlined
	return
}

// GetContext is [Future.Get], but also ends with ctx and returns its error, bare.
// The task goes on.
//
// Java: Future.get(), with a second way to cancel it.
func (f *Future[T]) GetContext(ctx context.Context) (T, error) {
	v, _, err := f.get("GetContext", thread.Until(ctx, "GetContext"))
	return v, err
}

// GetTimeout is [Future.Get] for at most d. If done is true, v and err are the
// outcome. Otherwise err is jthread.ErrInterrupted, or nil for the timeout.
//
// Java: Future.get(long, TimeUnit).
func (f *Future[T]) GetTimeout(d time.Duration) (v T, done bool, err error) {
	return f.get("GetTimeout", thread.After(d))
}

// Join is [Future.Get], except that an interrupt does not end it, and stays set.
//
// Java: CompletableFuture.join.
func (f *Future[T]) Join() (T, error) {
	v, _, err := f.get("Join", thread.Terms{}.Uninterruptible())
	return v, err
}

// GetNow returns what [Future.Get] would if f is done, and otherwise absent and nil.
//
// Java: CompletableFuture.getNow.
func (f *Future[T]) GetNow(absent T) (T, error) {
	v, done, err := f.get("GetNow", thread.After(0).Uninterruptible())
	if !done {
		return absent, nil
	}
	return v, err
}

func (f *Future[T]) get(op string, terms thread.Terms) (v T, done bool, err error) {
	return (*promise.Promise[T])(f).Get(op, f, terms, describeFailure)
}

func describeFailure(failure *promise.Failure) error {
	if failure == promise.Cancellation {
		return ErrCancelled
	}
	return (*ExecutionError)(failure)
}

// Done returns a channel that is closed at the outcome, for use in a select.
//
// Java: Future.isDone.
func (f *Future[T]) Done() <-chan struct{} { return f.core("Done").Done() }

// IsDone reports whether f has an outcome.
//
// Java: Future.isDone.
func (f *Future[T]) IsDone() bool { return f.core("IsDone").IsDone() }

// IsCancelled reports whether f itself was cancelled, by [Future.Cancel] or by its pool.
//
// Java: Future.isCancelled.
func (f *Future[T]) IsCancelled() bool { return f.impl("IsCancelled").IsCancelled() }

// Delay returns how long it is until the next run of a scheduled task. Otherwise it
// returns zero.
//
// Java: Delayed.getDelay.
func (f *Future[T]) Delay() time.Duration { return f.impl("Delay").Delay() }

// A FutureTask is a task and its future, for whoever is to run it. Get one from
// [NewFutureTask].
//
// Java: FutureTask.
type FutureTask[T any] struct{ *Future[T] }

// NewFutureTask returns a task that has not been run.
//
// Java: new FutureTask.
func NewFutureTask[T any](task func() (T, error)) *FutureTask[T] {
	checkArgument("NewFutureTask", "task", task == nil)
	return &FutureTask[T]{future(promise.NewJob(task, promise.Interruptible))}
}

// Run calls the task and gives the future its result, unless that has been done or the
// future has an outcome. Meanwhile Cancel(true) interrupts the caller, whose flag is
// left set.
//
// Java: FutureTask.run.
func (t *FutureTask[T]) Run() { t.impl("Run").Run() }
