package promise

import (
	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/thread"
)

// A Dispatch sees to it that a job is performed or cancelled, or says why not.
type Dispatch func(Job) error

// Supply returns the promise of fn, which it dispatches. A refusal or panic of the
// dispatcher fails it.
func Supply[T any](dispatch Dispatch, fn func() (T, error)) *Promise[T] {
	p := NewJob(fn, Plain)
	p.send(dispatch).Run()
	return p
}

// A sentJob is a job on its way through a dispatcher. One that runs or drops it on the
// spot would nest each stage of a chain inside the last. So what such a job makes
// ready is kept for its sender.
type sentJob[T any] struct {
	*Promise[T]
	sender prim.Uint64 // a thread.Key, until the dispatcher has returned
	kept   Ready
}

// send dispatches p, which is a job.
func (p *Promise[T]) send(dispatch Dispatch) Ready {
	j := &sentJob[T]{Promise: p}
	j.sender.Store(uint64(thread.CurrentKey()))
	err, exiting := thread.ErrGoexit, true
	sent := func() (ready Ready) {
		if j.sender.Store(0); err != nil {
			ready, _ = p.Fail(err)
		}
		return ready.Then(j.kept)
	}
	defer func() {
		if exiting {
			sent().Run()
		}
	}()
	call(func() (struct{}, error) { return struct{}{}, dispatch(j) }, new(struct{}), &err)
	exiting = false
	return sent()
}

func (j *sentJob[T]) keep(ready Ready) Ready {
	if ready.Empty() || j.sender.Load() != uint64(thread.CurrentKey()) {
		return ready
	}
	j.kept = ready
	return Ready{}
}

func (j *sentJob[T]) Run() {
	ready, _ := j.Perform(nil)
	ready.Run()
}

func (j *sentJob[T]) Perform(o Observer) (Ready, bool) {
	ready, _ := j.Promise.Perform(o)
	return j.keep(ready), false
}

func (j *sentJob[T]) Cancel(interrupt bool) (Ready, bool) {
	ready, won := j.Promise.Cancel(interrupt)
	return j.keep(ready), won
}
