package pool

import (
	"context"
	"runtime/pprof"
	"time"

	"github.com/jthreads/jthreads/internal/list"
	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/promise"
	"github.com/jthreads/jthreads/internal/race"
)

// A Runnable is a task as the user's queue, hooks and policies see it.
type Runnable interface{ Run() }

// A Task is some work and its place in a pool. That of a job is the job's
// [promise.Origin].
type Task struct {
	edge race.Edge // from its submission

	// Fixed before it is submitted.
	pool   prim.Var[*Pool]
	work   prim.Var[Runnable]
	kind   prim.Var[kind]
	timing prim.Var[timing]

	// Under the pool's mutex.
	withdrawn prim.Var[bool]  // its job is done, and it must not be queued
	position  prim.Var[int32] // in the schedule, from 1; or 0
	due       prim.Var[instant]
	seq       prim.Var[uint64]
	node      list.Node[Task]
}

// A kind says what a task's work is.
type kind uint8

const (
	ofRunnable kind = iota // the user's own
	ofFunc                 // a funcWork
	ofJob                  // a promise.Job
)

func (t *Task) init(p *Pool, work Runnable, kind kind) *Task {
	t.pool.Set(p)
	t.work.Set(work)
	t.kind.Set(kind)
	t.node.Init(t)
	t.edge.Release()
	return t
}

// runnable returns t as the user sees it, and orders the caller after its submission.
// What the pool makes is a pointer, so it can be compared or be a key.
func (t *Task) runnable() Runnable {
	t.edge.Acquire()
	switch t.kind.Get() {
	case ofFunc:
		return (*funcTask)(t)
	case ofJob:
		return (*jobTask)(t)
	}
	return t.work.Get()
}

func (t *Task) job() promise.Job { return t.work.Get().(promise.Job) }

// Withdraw implements [promise.Origin]. The pool cannot terminate until the job's
// outcome can be seen.
func (t *Task) Withdraw() bool {
	p := t.pool.Get()
	p.mu.Lock()
	defer p.mu.Unlock()
	t.withdrawn.Set(true)
	if !p.remove(t) {
		return false
	}
	add(&p.holds, 1)
	return true
}

// Release implements [promise.Origin].
func (t *Task) Release() { t.pool.Get().release() }

// Delay returns how long it is until t is due, if it is scheduled.
func (t *Task) Delay() time.Duration {
	if t.timing.Get() == immediate {
		return 0
	}
	p := t.pool.Get()
	p.mu.Lock()
	defer p.mu.Unlock()
	return t.remaining()
}

// remove takes t from where it waits, and reports whether it could. Locked.
func (p *Pool) remove(t *Task) bool { return p.schedule.remove(t) || p.source.remove(t) }

type funcWork func()

func (f funcWork) Run() { f() }

// A funcTask is the Runnable of a function.
type funcTask Task

func (t *funcTask) Run() { t.work.Get().Run() }

// A jobTask is the Runnable of a job. Any thread may run it.
type jobTask Task

func (t *jobTask) Run() { t.perform(nil) }

// Cancel cancels the job.
func (t *jobTask) Cancel(interrupt bool) bool {
	ready, won := (*Task)(t).job().Cancel(interrupt)
	ready.Run()
	return won
}

// perform runs t, for o if that is a worker.
func (t *jobTask) perform(o promise.Observer) {
	task := (*Task)(t)
	if task.timing.Get() == periodic && !task.beginRun() {
		t.Cancel(false)
		return
	}
	ready, again := task.job().Perform(o)
	if again && !task.repeat() {
		t.Cancel(false)
	}
	ready.Run()
}

// A contextJob is a job that does not begin once its context is done, and lends that
// context's profiler labels to its worker.
type contextJob[T any] struct {
	*promise.Promise[T]
	ctx context.Context
}

func (j *contextJob[T]) Perform(worker promise.Observer) (promise.Ready, bool) {
	if j.ctx.Err() != nil {
		return j.CancelIfWaiting(), false
	}
	if worker != nil { // Nobody could give another thread its own labels back.
		pprof.SetGoroutineLabels(j.ctx)
	}
	return j.Promise.Perform(worker)
}

// A canceller is a Runnable that can be told that it will not be run.
type canceller interface{ Cancel(interrupt bool) bool }

// Drop cancels r, if it can be.
func Drop(r Runnable) {
	if c, ok := r.(canceller); ok {
		c.Cancel(false)
	}
}
