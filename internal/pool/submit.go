package pool

import (
	"context"
	"time"

	"github.com/jthreads/jthreads/internal/promise"
)

// Execute has a worker call fn.
func (p *Pool) Execute(fn func()) error { return p.submit(new(Task).init(p, funcWork(fn), ofFunc)) }

// ExecuteRunnable has a worker run r.
func (p *Pool) ExecuteRunnable(r Runnable) error { return p.submit(new(Task).init(p, r, ofRunnable)) }

// Dispatch is a [promise.Dispatch].
func (p *Pool) Dispatch(job promise.Job) error { return p.dispatch(job, immediate, 0) }

func (p *Pool) dispatch(job promise.Job, when timing, delay time.Duration) error {
	t := new(Task).init(p, job, ofJob)
	if t.timing.Set(when); !job.SetOrigin(t) {
		return nil
	}
	if when == immediate {
		return p.submit(t)
	}
	return p.submitLater(t, delay)
}

// newJob makes a job and its task in one allocation.
func newJob[T any](p *Pool, fn func() (T, error)) (*promise.Promise[T], *Task) {
	both := new(struct {
		job  promise.Promise[T]
		task Task
	})
	both.job.InitJob(fn, promise.Interruptible, &both.task)
	return &both.job, both.task.init(p, &both.job, ofJob)
}

// Submit has a worker call fn, for a promise.
func Submit[T any](p *Pool, fn func() (T, error)) (*promise.Promise[T], error) {
	job, t := newJob(p, fn)
	return job, p.submit(t)
}

// SubmitContext is Submit for a task that is cancelled if ctx ends before it begins.
func SubmitContext[T any](ctx context.Context, p *Pool, fn func() (T, error)) (*promise.Promise[T], error) {
	job := promise.NewJob(fn, promise.Interruptible)
	err := p.Dispatch(&contextJob[T]{job, ctx})
	if err == nil {
		job.CancelIfWaitingAfter(ctx)
	}
	return job, err
}

// Schedule is Submit for a task that is due after delay.
func Schedule[T any](p *Pool, delay time.Duration, fn func() (T, error)) (*promise.Promise[T], error) {
	job, t := newJob(p, fn)
	t.timing.Set(delayed)
	return job, p.submitLater(t, delay)
}

// Repeat is Schedule for a task that runs again until it fails.
func Repeat(p *Pool, first time.Duration, rhythm Rhythm, fn func() error) (*promise.Promise[struct{}], error) {
	job := promise.NewJob(func() (struct{}, error) { return struct{}{}, fn() }, promise.Periodic)
	return job, p.dispatch(&series{job, rhythm}, periodic, first)
}
