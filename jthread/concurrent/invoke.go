package concurrent

import (
	"context"
	"slices"
	"time"

	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/promise"
	"github.com/jthreads/jthreads/internal/thread"
)

// InvokeAll has d run tasks, and returns their futures, in the same order, once all are
// done. An interrupt, or a refusal of d, is the error, and cancels every task as
// Cancel(true) does. A nil d or task panics with jthread.ErrIllegalArgument.
//
// Java: ExecutorService.invokeAll(Collection).
func InvokeAll[T any](d Dispatcher, tasks []func() (T, error)) ([]*Future[T], error) {
	return invokeAll("InvokeAll", d, tasks, thread.Terms{})
}

// InvokeAllContext is [InvokeAll], but also gives up with ctx and returns its error.
//
// Java: ExecutorService.invokeAll(Collection), with a second way to cancel it.
func InvokeAllContext[T any](ctx context.Context, d Dispatcher, tasks []func() (T, error)) ([]*Future[T], error) {
	return invokeAll("InvokeAllContext", d, tasks, thread.Until(ctx, "InvokeAllContext"))
}

// InvokeAllTimeout is [InvokeAll] for at most timeout. It then dispatches nothing more,
// cancels what is unfinished, and returns all the futures.
//
// Java: ExecutorService.invokeAll(Collection, long, TimeUnit).
func InvokeAllTimeout[T any](d Dispatcher, tasks []func() (T, error), timeout time.Duration) ([]*Future[T], error) {
	return invokeAll("InvokeAllTimeout", d, tasks, thread.After(timeout))
}

func invokeAll[T any](op string, d Dispatcher, tasks []func() (T, error), terms thread.Terms) ([]*Future[T], error) {
	terms = terms.Start()
	b := newBatch(op, d, tasks)
	defer b.cancel()
	if err := b.start(terms, func() bool { return false }); err != nil {
		return nil, err
	}
	for _, f := range b.futures {
		if _, done, err := f.get(op, terms); !done {
			if err != nil {
				return nil, err
			}
			break
		}
	}
	return b.futures, nil
}

// InvokeAny has d run tasks, returns the value of the first to succeed, and cancels the
// rest; it dispatches none after that. If all fail, it returns the *[ExecutionError] of one.
// It gives up as [InvokeAll] does. An empty list panics with jthread.ErrIllegalArgument.
//
// Java: ExecutorService.invokeAny(Collection).
func InvokeAny[T any](d Dispatcher, tasks []func() (T, error)) (T, error) {
	v, _, err := invokeAny("InvokeAny", d, tasks, thread.Terms{})
	return v, err
}

// InvokeAnyContext is [InvokeAny], but also gives up with ctx and returns its error.
//
// Java: ExecutorService.invokeAny(Collection), with a second way to cancel it.
func InvokeAnyContext[T any](ctx context.Context, d Dispatcher, tasks []func() (T, error)) (T, error) {
	v, _, err := invokeAny("InvokeAnyContext", d, tasks, thread.Until(ctx, "InvokeAnyContext"))
	return v, err
}

// InvokeAnyTimeout is [InvokeAny] for at most timeout. done is true if one task has
// succeeded or all have failed. Otherwise err says why it gave up, or is nil for the timeout.
//
// Java: ExecutorService.invokeAny(Collection, long, TimeUnit).
func InvokeAnyTimeout[T any](d Dispatcher, tasks []func() (T, error), timeout time.Duration) (v T, done bool, err error) {
	return invokeAny("InvokeAnyTimeout", d, tasks, thread.After(timeout))
}

func invokeAny[T any](op string, d Dispatcher, tasks []func() (T, error), terms thread.Terms) (v T, done bool, err error) {
	if len(tasks) == 0 {
		panic(thread.Misuse(thread.ErrIllegalArgument, "%s: there are no tasks", op))
	}
	terms = terms.Start()
	b, first := newBatch(op, d, tasks), NewFuture[T]()
	defer b.cancel()
	var failures prim.Uint64
	note := func(v T, err error) {
		if err == nil {
			first.Complete(v)
		} else if failures.Add(1) == uint64(len(tasks)) {
			first.CompleteExceptionally(err)
		}
	}
	for _, f := range b.futures {
		f.WhenComplete(note)
	}
	if err := b.start(terms, first.IsDone); err != nil {
		return v, false, err
	}
	return first.get(op, terms)
}

// A batch is the tasks of one Invoke call.
type batch[T any] struct {
	op       string
	dispatch promise.Dispatch
	futures  []*Future[T]
}

func newBatch[T any](op string, d Dispatcher, tasks []func() (T, error)) batch[T] {
	b := batch[T]{op, dispatchTo(op, d), make([]*Future[T], len(tasks))}
	for i, task := range tasks {
		checkArgument(op, "task", task == nil)
		b.futures[i] = future(promise.NewJob(task, promise.Interruptible))
	}
	return b
}

// start dispatches the tasks until it has had enough or terms end. A timeout is no error.
func (b batch[T]) start(terms thread.Terms, enough func() bool) error {
	if err := terms.Check(); err != nil {
		return err
	}
	for i, f := range b.futures {
		if i > 0 { // The dispatcher may have taken its time, or have run the last task.
			if enough() {
				return nil
			}
			if err := terms.Check(); err != nil {
				return err
			}
		}
		if terms.Expired() {
			return nil
		}
		if err := b.dispatch(f.impl(b.op)); err != nil && !enough() {
			return err
		}
	}
	return nil
}

// cancel cancels what is unfinished. It begins at the end, so that a worker which it
// frees does not start one of the others.
func (b batch[T]) cancel() {
	for _, f := range slices.Backward(b.futures) {
		f.Cancel(true)
	}
}
