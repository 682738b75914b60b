package concurrent

import (
	"context"
	"time"

	"github.com/jthreads/jthreads/internal/thread"
	"github.com/jthreads/jthreads/status"
)

// Shutdown makes e refuse new tasks, and does not wait. Queued and delayed tasks
// still run. Periodic ones are cancelled, after their current run if any.
//
// Java: ExecutorService.shutdown.
func (e *Executor) Shutdown() {
	e.mu.Lock()
	defer e.unlock()
	if e.phase.Get() == accepting {
		e.enter(draining)
		for _, t := range e.queue.periodic() {
			e.withdraw(t)
		}
	}
}

// ShutdownNow is [Executor.Shutdown], but also interrupts the workers, and
// removes the waiting tasks, delayed ones too. It returns those in the order in
// which they would have run. One that has a future is cancelled, and its entry
// does nothing if called.
//
// Java: ExecutorService.shutdownNow, which leaves the futures pending.
func (e *Executor) ShutdownNow() []func() {
	e.mu.Lock()
	e.enter(stopping)
	var tasks []func()
	for t := e.queue.first(); t != nil; t = e.queue.first() {
		body := func() {}
		if job, ok := t.job.Get().(plainJob); ok {
			t.edge.Acquire()
			body = job
		}
		tasks = append(tasks, body)
		e.withdraw(t)
	}
	for w := range e.workers.All() {
		// An interrupt runs the user's code. Deferred, it does so outside the
		// mutex, and even if another panics.
		defer w.thread.Get().Interrupt()
	}
	e.unlock()
	return tasks
}

func (e *Executor) enter(phase poolPhase) {
	e.ended.Release()
	e.phase.Set(phase)
	e.vacancies.Store(0)
}

// withdraw cancels t, which is in the queue.
func (e *Executor) withdraw(t *task) {
	e.queue.remove(t)
	e.retire(t, cancelled)
}

// AwaitTermination waits at most d, and reports whether e has been shut down and
// all its workers are TERMINATED. An interrupt makes it return
// jthread.ErrInterrupted, unless e has terminated.
//
// Java: ExecutorService.awaitTermination.
func (e *Executor) AwaitTermination(d time.Duration) (bool, error) {
	return e.awaitTermination(thread.After(d))
}

// AwaitTerminationContext is [Executor.AwaitTermination] until ctx is done, when
// it returns that context's error.
//
// Java: ExecutorService.awaitTermination, with a second way to cancel it.
func (e *Executor) AwaitTerminationContext(ctx context.Context) error {
	_, err := e.awaitTermination(thread.Until(ctx, "AwaitTerminationContext"))
	return err
}

func (e *Executor) awaitTermination(terms thread.Terms) (bool, error) {
	if e.terminatedWithin(thread.After(0)) {
		return true, nil
	}
	if err := terms.Check(); err != nil {
		return false, err
	}
	if e.terminatedWithin(terms) {
		return true, nil
	}
	return false, terms.Check()
}

// terminatedWithin waits on terms, and reports whether e has terminated. That
// wins over any cause of giving up.
func (e *Executor) terminatedWithin(terms thread.Terms) bool {
	self := thread.Current()
	e.mu.Lock()
	defer e.mu.Unlock()
	if !e.terminated() {
		e.awaiting.Wait(self, &e.mu, thread.Reason{Blocker: e}, terms, struct{}{})
		if e.mu.Lock(); !e.terminated() {
			return false
		}
	}
	e.ended.Acquire()
	return true
}

// Close is [Executor.Shutdown], and then waits for termination. An interrupt adds
// [Executor.ShutdownNow], whose tasks are dropped, but does not end the wait; the
// flag is set on return. The error is always nil.
//
// Called by one of e's workers it could never return, so it shuts nothing down
// and panics with jthread.ErrIllegalThreadState.
//
// Java: ExecutorService.close.
func (e *Executor) Close() error {
	self := thread.Current()
	if e.employs(self) {
		panic(thread.Misuse(thread.ErrIllegalThreadState, "Close: a worker cannot wait for its own pool; use Shutdown"))
	}
	e.Shutdown()
	if !e.terminatedWithin(thread.Terms{}) {
		e.ShutdownNow()
		e.terminatedWithin(thread.Terms{}.Uninterruptible())
	}
	return nil
}

// employs reports whether t is a worker of e, or is attached to one's goroutine.
func (e *Executor) employs(t *thread.Thread) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	for w := range e.workers.All() {
		if w.thread.Get().Goroutine() == t.Goroutine() {
			return true
		}
	}
	return false
}

// drained reports whether no task waits for a worker, or ever will.
func (e *Executor) drained() bool { return e.phase.Get() != accepting && e.queue.empty() }

// terminated reports whether e is drained and every worker has ended.
func (e *Executor) terminated() bool {
	if !e.drained() {
		return false
	}
	// A worker leaves the list just after its end, which a user may have seen.
	for w := range e.workers.All() {
		t := w.thread.Get()
		if t.Status() != status.WordTerminated {
			return false
		}
		_, _ = t.Join(thread.Terms{}) // for its race edge; it neither waits nor fails
	}
	return true
}
