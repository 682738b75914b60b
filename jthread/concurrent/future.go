package concurrent

import (
	"context"
	"time"

	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/thread"
	"github.com/jthreads/jthreads/internal/waitq"
)

// A Future is the outcome of a task, which it gets exactly once: a value, a
// failure or cancellation. Get one from [Submit] or a Schedule function.
//
// Java: Future and ScheduledFuture.
type Future[T any] struct {
	impl  future
	body  prim.Var[func() (T, error)] // nil once its task is retired
	value T
}

// A future is the part of a Future that does not depend on its type.
type future struct {
	task    task
	failure *ExecutionError // written by a run, and read by others only once it is completed

	// The task's guard orders changes to the rest.
	state   prim.Uint32 // an outcome
	waiters waitq.Queue[struct{}]
	done    prim.Var[chan struct{}] // made on demand, and only while pending
}

type outcome uint32

const (
	pending   outcome = iota
	completed         // with a value or a failure
	cancelled
)

// Submit has a worker of e run task, and returns its future. It never waits, and
// is refused as [Executor.Execute] is.
//
// An error, a panic or runtime.Goexit in task goes to the future and nowhere
// else. A nil task panics with jthread.ErrIllegalArgument.
//
// Java: ExecutorService.submit.
func Submit[T any](e *Executor, task func() (T, error)) (*Future[T], error) {
	e.checkTask("Submit", task == nil)
	return newFuture(task).offer(e, immediate, 0)
}

func newFuture[T any](task func() (T, error)) *Future[T] {
	f := new(Future[T])
	f.body.Set(task)
	f.impl.task.job.Set((*futureJob[T])(f))
	return f
}

// offer returns f if e accepts its task.
func (f *Future[T]) offer(e *Executor, when timing, delay time.Duration) (*Future[T], error) {
	f.impl.task.timing.Set(when)
	if err := e.accept(&f.impl.task, delay); err != nil {
		return nil, err
	}
	return f, nil
}

// Get waits for the outcome. It returns the task's value, with an
// *[ExecutionError] if the task failed, or else a bare [ErrCancelled].
//
// An interrupt makes it return a bare jthread.ErrInterrupted, unless there is an
// outcome. errors.Is also matches a task that returned one of these errors, so
// test for *ExecutionError first.
//
// Java: Future.get().
func (f *Future[T]) Get() (T, error) {
	v, _, err := f.get(thread.Terms{})
	return v, err
}

// GetContext is [Future.Get], but also ends with ctx and returns its error, bare.
// The task goes on.
//
// Java: Future.get(), with a second way to cancel it.
func (f *Future[T]) GetContext(ctx context.Context) (T, error) {
	v, _, err := f.get(thread.Until(ctx, "GetContext"))
	return v, err
}

// GetTimeout is [Future.Get] for at most d. If done is true, v and err are the
// outcome. Otherwise err is jthread.ErrInterrupted, or nil for the timeout.
//
// Java: Future.get(long, TimeUnit).
func (f *Future[T]) GetTimeout(d time.Duration) (v T, done bool, err error) {
	return f.get(thread.After(d))
}

func (f *Future[T]) get(terms thread.Terms) (v T, done bool, err error) {
	p := &f.impl
	if err := p.await(f, terms); err != nil || !p.settled() {
		return v, false, err
	}
	p.task.edge.Acquire()
	switch {
	case p.outcome() == cancelled:
		return v, true, ErrCancelled
	case p.failure != nil:
		return f.value, true, p.failure
	}
	return f.value, true, nil
}

// Cancel makes [ErrCancelled] the outcome, and reports false if there is one
// already. A task that is waiting leaves the pool at once, and never runs. One
// that is running goes on, and Cancel does not wait for it; if interrupt is true
// its worker is interrupted, which no later task can see.
//
// Java: Future.cancel.
func (f *Future[T]) Cancel(interrupt bool) bool { return f.impl.cancel(interrupt) }

// Done returns a channel that is closed at the outcome, for use in a select.
//
// Java: Future.isDone.
func (f *Future[T]) Done() <-chan struct{} { return f.impl.doneChannel() }

func (f *future) outcome() outcome { return outcome(f.state.Load()) }
func (f *future) settled() bool    { return f.outcome() != pending }

// guard returns the guard of f's task.
func (f *future) guard() *guard {
	g := f.task.guard.Get()
	if g == nil {
		panic(thread.Misuse(thread.ErrIllegalArgument, "the Future was not made by Submit or a Schedule function"))
	}
	return g
}

// settle gives f, which is pending, its outcome.
func (f *future) settle(end outcome) {
	f.task.edge.Release()
	f.state.Store(uint32(end))
	f.waiters.GrantAll(&f.task.guard.Get().mu, struct{}{})
	if done := f.done.Get(); done != nil {
		f.task.edge.Acquire() // so that the channel passes on the earlier runs
		close(done)
	}
}

// await waits until f is settled, which wins over any other cause.
func (f *future) await(blocker any, terms thread.Terms) error {
	if !f.settled() {
		if err := terms.Check(); err != nil {
			return err
		}
	} else if f.done.Get() == nil {
		return nil // With a channel, taking the mutex waits for its close.
	}
	g, t := f.guard(), thread.Current()
	g.mu.Lock()
	if f.settled() {
		g.mu.Unlock()
		return nil
	}
	if f.waiters.Wait(t, &g.mu, thread.Reason{Blocker: blocker}, terms, struct{}{}); f.settled() {
		return nil
	}
	return t.Check(terms)
}

func (f *future) cancel(interrupt bool) bool {
	g, t := f.guard(), &f.task
	g.mu.Lock()
	if f.settled() {
		g.mu.Unlock()
		return false
	}
	w := t.worker.Get()
	if w == nil {
		e := g.pool.Get()
		e.withdraw(t)
		e.unlock()
		return true
	}
	if f.settle(cancelled); interrupt {
		w.held.Set(true)
		defer w.interruptHeld(g)
	}
	g.mu.Unlock()
	return true
}

func (f *future) doneChannel() <-chan struct{} {
	g := f.guard()
	g.mu.Lock()
	defer g.mu.Unlock()
	if f.done.Get() == nil {
		if f.settled() {
			f.task.edge.Acquire()
			return alreadyDone
		}
		f.done.Set(make(chan struct{}))
	}
	return f.done.Get()
}

// alreadyDone is the Done channel of futures that were settled without one. It
// belongs to no synctest bubble.
var alreadyDone = func() chan struct{} {
	c := make(chan struct{})
	close(c)
	return c
}()
