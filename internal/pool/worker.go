package pool

import (
	"context"
	"runtime/debug"
	"runtime/pprof"

	"github.com/jthreads/jthreads/internal/list"
	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/thread"
)

// A worker is one thread of a pool. It fills two cache lines, and shares neither with
// a worker on another core.
type worker struct {
	pool  prim.Var[*Pool]
	steps prim.Uint64 // one for each task that it has got, and one for each that has ended

	// Set by whoever gives it a task, and then its own.
	task prim.Var[*Task]
	slot prim.Var[*prim.Uint64] // the count that its task is in, if any

	// Its own.
	self prim.Var[*thread.Thread] // differs from thread if the factory's body uses Attach
	err  prim.Var[error]          // of the job that it is running

	state prim.Uint32 // at a userQueue

	// Under the pool's mutex.
	began    prim.Var[bool]
	left     prim.Var[bool]    // it no longer counts in the pool's size
	busy     prim.Var[bool]    // it counts as such in an ownQueue
	idleNode list.Node[worker] // in an ownQueue
	node     list.Node[worker] // in hiring, and then in workers
	maker    prim.Var[thread.Key]
	thread   prim.Var[*thread.Thread] // from the factory; nil until then
}

// give makes t the next task of w.
func (w *worker) give(t *Task) {
	w.task.Set(t)
	w.steps.Add(1)
}

// given returns what w has been given, or nil.
func (w *worker) given() Runnable {
	t := w.task.Get()
	if t == nil {
		return nil
	}
	w.task.Set(nil)
	return t.runnable()
}

// work is the body of w's thread.
func (w *worker) work() {
	if !w.begin() {
		return
	}
	defer w.exit()
	w.self.Set(thread.Current())
	for source := w.pool.Get().source; ; {
		// A goroutine starts with its maker's labels, and a task can leave its own.
		pprof.SetGoroutineLabels(context.Background())
		w.self.Get().Relabel()
		r := w.given()
		if r == nil {
			if r = source.take(w); r == nil {
				return
			}
		}
		w.run(r)
	}
}

// begin reports whether the caller is the first to act for w, since w was hired.
func (w *worker) begin() bool {
	p := w.pool.Get()
	p.mu.Lock()
	defer p.mu.Unlock()
	if w.thread.Get() == nil || w.began.Get() {
		return false
	}
	w.began.Set(true)
	return true
}

// run runs r between the hooks.
func (w *worker) run(r Runnable) {
	p, self := w.pool.Get(), w.self.Get()

	// ShutdownNow and a context both end before they interrupt, so an interrupt of
	// theirs that is cleared here is made up for.
	self.ClearSignals()
	if p.phase() == stopping || w.thread.Get().ContextEnded() {
		self.InterruptTask()
	}
	if p.config.BeforeExecute != nil {
		w.before(r)
	}
	if p.config.AfterExecute != nil {
		w.performAndReport(r)
	} else {
		w.perform(r)
	}
	w.endTask()
}

func (w *worker) before(r Runnable) {
	returned := false
	defer func() {
		if !returned {
			w.freeSlot()
			Drop(r)
		}
	}()
	w.pool.Get().config.BeforeExecute(r)
	returned = true
}

func (w *worker) perform(r Runnable) {
	if t, ok := r.(*jobTask); ok {
		t.perform(w)
	} else {
		r.Run()
	}
}

// performAndReport tells AfterExecute how r has ended. A panic then goes on.
func (w *worker) performAndReport(r Runnable) {
	err := thread.ErrGoexit
	defer func() {
		if value := recover(); value != nil {
			err = &thread.PanicError{Value: value, Stack: debug.Stack()}
			w.pool.Get().config.AfterExecute(r, err)
			panic(value)
		}
		w.pool.Get().config.AfterExecute(r, err)
	}()
	w.perform(r)
	err = w.err.Get()
	if t, ok := r.(*jobTask); ok && err != nil && (*Task)(t).job().IsCancelled() {
		err = nil
	}
}

// Thread implements promise.Observer.
func (w *worker) Thread() *thread.Thread { return w.self.Get() }

// Returned implements promise.Observer. Whoever sees the outcome can count on the slot.
func (w *worker) Returned(err error) {
	w.err.Set(err)
	w.freeSlot()
}

func (w *worker) freeSlot() {
	if count := w.slot.Get(); count != nil {
		w.slot.Set(nil)
		count.Add(^uint64(0))
	}
}

func (w *worker) endTask() {
	w.freeSlot()
	w.err.Set(nil)
	w.steps.Add(1)
}

// leave takes w out of the pool's size. Locked.
func (w *worker) leave() {
	p := w.pool.Get()
	p.source.finish(w)
	w.left.Set(true)
	add(&p.size, -1)
}

// exit is the last that w does. If it has not left, a panic or Goexit is ending it.
func (w *worker) exit() {
	p := w.pool.Get()
	if w.left.Get() {
		w.self.Get().ClearSignals() // They were not for the last hook.
		p.stopWorking()
		return
	}
	if w.steps.Load()%2 == 1 {
		w.endTask()
	}
	returned := false
	defer func() {
		if returned {
			p.stopWorking()
			return
		}
		// The factory has failed, perhaps on one of w's inheritable locals. It gets another
		// try without those, and w's handler gets the panic that it was to have.
		_ = recover()
		aside(func() {
			defer p.stopWorking()
			p.startWorker(p.replace)
		})
	}()
	p.startWorker(func() *worker {
		w.leave()
		return p.replace()
	})
	returned = true
}

func (p *Pool) stopWorking() {
	p.ended.Release()
	p.mu.Lock()
	add(&p.working, -1)
	p.unlock()
}

// ended is called once w's thread is TERMINATED.
func (w *worker) ended() {
	p := w.pool.Get()
	if w.begin() {
		aside(w.abandon)
	}
	p.ended.Release()
	p.mu.Lock()
	p.workers.Remove(&w.node)
	add(&p.completed, int64(w.steps.Load()/2))
	p.wakeIfTerminated()
	p.mu.Unlock()
}

// abandon gives up on a worker whose thread has ended without calling work. The next
// would do no better, so only a submission or a shutdown tries again.
func (w *worker) abandon() {
	p := w.pool.Get()
	defer p.stopWorking()
	defer Drop(w.given())
	w.freeSlot()
	p.mu.Lock()
	defer p.unlock()
	if w.leave(); p.phase() != accepting {
		p.source.needsWorker() // lets it find that it is drained
	}
}
