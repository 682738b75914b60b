package concurrent

import (
	"runtime/debug"

	"github.com/jthreads/jthreads/internal/thread"
)

// A job is what a task does.
type job interface {
	run()
	future() *future // nil under Execute
	drop()           // lets go of the user's function
}

// A plainJob is the job of Execute. Only the pool refers to its task.
type plainJob func()

func (j plainJob) run()          { j() }
func (plainJob) future() *future { return nil }
func (plainJob) drop()           {}

// A futureJob is a Future as the job of its task.
type futureJob[T any] Future[T]

func (j *futureJob[T]) future() *future { return &j.impl }
func (j *futureJob[T]) drop()           { j.body.Set(nil) }

// run records a failure however it comes.
func (j *futureJob[T]) run() {
	if j.impl.settled() {
		return // It was cancelled on its way to the worker.
	}
	err := thread.ErrGoexit // unless the body returns or panics
	defer func() {
		if err != nil {
			if v := recover(); v != nil {
				err = &thread.PanicError{Value: v, Stack: debug.Stack()}
			}
			j.impl.failure = &ExecutionError{Err: err}
		}
	}()
	j.value, err = j.body.Get()()
}
