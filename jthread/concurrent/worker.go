package concurrent

import (
	"strconv"

	"github.com/jthreads/jthreads/internal/list"
	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/thread"
	"github.com/jthreads/jthreads/internal/waitq"
)

// A worker is one thread of a pool.
type worker struct {
	guard
	duty   prim.Var[duty]
	thread prim.Var[*thread.Thread]

	node, sleepNode list.Node[worker] // under the pool's mutex

	// The rest is under its task's guard.
	task prim.Var[*task] // nil while it is idle

	// Cancel interrupts outside the mutex, since that runs the user's code. It
	// holds the worker meanwhile, so that the interrupt reaches no later task.
	held     prim.Var[bool]
	released waitq.Queue[struct{}]
}

// newWorker returns a worker that is not yet part of e, and may be discarded.
func (e *Executor) newWorker() *worker {
	w := new(worker)
	w.pool.Set(e)
	w.node.Init(w)
	w.sleepNode.Init(w)
	config := e.config
	config.AfterEnd = w.ended
	w.thread.Set(thread.New(w.work, &config))
	return w
}

// unlockAndStart adds w to its pool, whose mutex the caller holds.
func (w *worker) unlockAndStart() {
	e := w.pool.Get()
	number := e.lastWorker.Get() + 1
	e.lastWorker.Set(number)
	e.workers.Push(&w.node)
	e.unlock()

	t := w.thread.Get()
	t.SetName(e.config.Name + "-" + strconv.FormatUint(number, 10))
	t.Start()
}

// work is the body of w's thread.
func (w *worker) work() {
	failed := true
	defer func() {
		if failed {
			w.abandon()
		}
	}()
	t := w.task.Get() // the one that started w, if any
	if t == nil {
		t = w.next()
	}
	for ; t != nil; t = w.next() {
		w.clearInterrupt()
		t.edge.Acquire()
		t.job.Get().run()
	}
	failed = false
}

// clearInterrupt clears the flag before a run. ShutdownNow and Cancel change
// their state before they interrupt, so the first's interrupt is never cleared,
// and the second's only for a task that will not run.
func (w *worker) clearInterrupt() {
	if self, e := w.thread.Get(), w.pool.Get(); self.IsInterrupted() {
		e.mu.Lock()
		if e.phase.Get() != stopping {
			self.TakeInterrupt()
		}
		e.mu.Unlock()
	}
}

func (w *worker) assign(t *task) {
	w.task.Set(t)
	t.worker.Set(w)
}

func (w *worker) unassign() *task {
	t := w.task.Get()
	t.worker.Set(nil)
	w.task.Set(nil)
	return t
}

// finish deals with the end of a run, under its guard g. The outcome and the free
// slot appear in one step, so a bounded pool has room for whoever has seen the outcome.
func (w *worker) finish(g *guard) {
	e := w.pool.Get()
	if w.held.Get() {
		w.released.Wait(w.thread.Get(), &g.mu, thread.Reason{Blocker: e}, thread.Terms{}.Uninterruptible(), struct{}{})
		g.mu.Lock()
	}
	t := w.unassign()
	switch f := t.job.Get().future(); {
	case g == &w.guard:
		t.end(completed)
	case !t.periodic() || f.failure != nil || f.settled():
		e.retire(t, completed)
	case e.phase.Get() != accepting:
		e.retire(t, cancelled)
	default:
		t.edge.Release()
		t.advance()
		e.queue.push(t)
	}
}

// interruptHeld interrupts w, which the caller has held under g, and lets it go.
func (w *worker) interruptHeld(g *guard) {
	defer func() {
		g.mu.Lock()
		w.held.Set(false)
		w.released.GrantAll(&g.mu, struct{}{})
		g.mu.Unlock()
	}()
	w.thread.Get().Interrupt()
}

// abandon finishes the task that is ending w's thread, and replaces w.
func (w *worker) abandon() {
	e, g := w.pool.Get(), w.task.Get().guard.Get()
	g.mu.Lock()
	w.finish(g)
	g.mu.Unlock()

	replaced := false
	defer func() {
		// One of w's inheritable locals has panicked. A new goroutine has none.
		if !replaced {
			prim.Go(replacer{e})
		}
	}()
	replacer{e}.Run()
	replaced = true
}

// A replacer starts a worker in the place of one that has failed.
type replacer struct{ pool *Executor }

// Run implements prim.Runner.
func (r replacer) Run() {
	e := r.pool
	w := e.newWorker()
	e.mu.Lock()
	if e.drained() {
		e.mu.Unlock()
		return
	}
	w.unlockAndStart()
}

// ended is called once w's thread is TERMINATED.
func (w *worker) ended() {
	e := w.pool.Get()
	e.ended.Release()
	e.mu.Lock()
	e.workers.Remove(&w.node)
	e.idle.sleepers.Remove(&w.sleepNode) // if it failed while lent
	w.thread.Set(nil)                    // The shortcut and old futures may still point to w.
	e.unlock()
}
