// Package pool implements thread pools: workers and their termination, over a source
// of tasks. The source is the pool's own queue, or one of the user's.
//
// A method that says "locked" is called with the pool's mutex held, and returns with
// it held, also if it panics. One that says "may unlock" lets go of it meanwhile, to
// wait or to run the user's code.
package pool

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/jthreads/jthreads/internal/list"
	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/race"
	"github.com/jthreads/jthreads/internal/thread"
	"github.com/jthreads/jthreads/internal/waitq"
)

// The reasons for refusing a task.
var (
	ErrRejected = errors.New("task rejected")
	ErrFull     = fmt.Errorf("%w: the pool is full", ErrRejected)
	errNoWorker = fmt.Errorf("%w: the pool has no worker, and its factory made none", ErrRejected)
)

// A Config is what does not change about a pool.
type Config struct {
	Public  any   // what the pool's waiters are parked on
	Queue   Queue // if nil, the pool has its own
	Backlog int   // how many tasks may wait in its own queue
	Factory Factory

	// These may be nil.
	Rejected      func(Runnable) error
	BeforeExecute func(Runnable)
	AfterExecute  func(Runnable, error)
	Terminated    func()
}

// A Pool runs tasks on worker threads.
type Pool struct {
	// The mutex guards the source, and the fields from core on; see unlock. It fills a
	// cache line with the part of own that each task changes, and others stay off that.
	mu  waitq.Mutex
	own ownQueue // the source, unless the user has given a queue

	closed race.Edge // from the shutdown
	ended  race.Edge // from the shutdown, each worker and the last hook, to termination

	config Config
	source source

	// Changed under the mutex, and read for each task without it.
	phaseBits prim.Uint32
	idleBits  prim.Uint64 // see idleLimit

	core, max   prim.Var[int]
	size        prim.Var[int] // workers that take tasks, or are about to
	reserved    prim.Var[int] // the length of hiring
	keepAlive   prim.Var[time.Duration]
	coreExpires prim.Var[bool]

	schedule                schedule
	runDelayed, runPeriodic prim.Var[bool] // after Shutdown

	hiring    list.List[worker]    // those whose threads the factory is making
	workers   list.List[worker]    // those whose threads have yet to end
	founder   prim.Var[thread.Key] // who has hired the only worker, and has yet to start it
	largest   prim.Var[int]
	completed prim.Var[int64] // by workers that have ended

	// The pool finishes once it is shut down and drained, and these are 0.
	working prim.Var[int] // workers that can still run the user's code
	holds   prim.Var[int] // others who are ending its tasks

	finisher prim.Var[thread.Key] // who runs the last hook, once that has begun
	finished prim.Var[bool]

	hired    waitq.Queue[struct{}] // for the end of a hiring
	released waitq.Queue[struct{}] // for the end of the holds
	awaiting waitq.Queue[struct{}] // for termination
}

// A source is where tasks wait for workers, and idle workers for tasks. Its methods are
// called locked, except for offerQuickly and take.
type source interface {
	// offerQuickly is admit for the usual case, where nothing else needs doing.
	offerQuickly(t *Task) (tried, ok bool)
	// full reports whether a task must be refused, though a worker could be added.
	full() bool
	// offer queues t, or reports that it needs a new worker. It may unlock.
	offer(t *Task) bool
	// bypassed reports whether a task goes straight to the worker that was hired for it.
	bypassed(belowCore bool) bool
	// assign makes t, which was not queued, the first task of w.
	assign(w *worker, t *Task)
	// replaceOldest polls, and if that yields a task offers t. It may unlock.
	replaceOldest(t *Task, oldest *Runnable) (ok bool)
	// remove takes t out of the queue, if it is there and can leave early.
	remove(t *Task) bool
	// periodic returns the periodic tasks that are due and queued.
	periodic() []*Task
	// drain adds the waiting tasks, scheduled ones too, to a list. It may unlock.
	drain(to *[]Runnable)
	// len returns the number of queued tasks. It may unlock.
	len() int

	// take returns w's next task, or nil once w has left.
	take(w *worker) Runnable
	// finish notes that w has no task.
	finish(w *worker)

	// closing reports whether idle workers should see if they can leave, after a shutdown.
	closing() bool
	// needsWorker reports whether anything is left to run, after a shutdown. It may unlock.
	needsWorker() bool
	// drained reports whether nothing is known to be.
	drained() bool

	// wakeIdle wakes the idle workers that have something to do, or all. What it cannot
	// do under the mutex it returns, or else nil.
	wakeIdle(all bool) (later func())
}

// New returns a pool with no workers yet.
func New(sizes Sizes, c Config) *Pool {
	p := &Pool{config: c}
	p.setSizes(sizes)
	p.runDelayed.Set(true)
	p.idleBits.Store(uint64(forever))
	if c.Queue != nil {
		p.source = &userQueue{pool: p, queue: c.Queue}
	} else {
		p.own.pool, p.own.backlog = p, c.Backlog
		p.source = &p.own
	}
	return p
}

// The values of idleLimit that are no keep-alive.
const (
	forever time.Duration = math.MaxInt64
	noWait  time.Duration = -1 // the worker may have to leave
)

// idleLimit returns how long an idle worker waits for a task.
func (p *Pool) idleLimit() time.Duration { return time.Duration(p.idleBits.Load()) }

// currentIdleLimit works out idleLimit. Locked.
func (p *Pool) currentIdleLimit() time.Duration {
	switch {
	case p.surplus() || p.phase() != accepting && p.source.closing():
		return noWait
	case p.expires():
		return min(p.keepAlive.Get(), forever-1)
	}
	return forever
}

func (p *Pool) surplus() bool { return p.size.Get() > p.max.Get() }
func (p *Pool) expires() bool { return p.size.Get() > p.core.Get() || p.coreExpires.Get() }

// unlock releases the mutex after any change, and does all that follows from the new
// state. That can run the user's code.
func (p *Pool) unlock() {
	limit, was := p.currentIdleLimit(), p.idleLimit()
	if limit != was {
		p.idleBits.Store(uint64(limit))
	}
	later := p.source.wakeIdle(limit < was)
	last := p.phase() != accepting && p.beginFinish()
	p.mu.Unlock()
	if last {
		defer p.finish()
	}
	if later != nil {
		later()
	}
}

// unlocked calls f without the mutex. Locked.
func (p *Pool) unlocked(f func()) {
	defer p.mu.Lock()
	p.unlock()
	f()
}

// waitIn waits until q is granted, or may return early. Locked; unlocks.
func (p *Pool) waitIn(q *waitq.Queue[struct{}]) {
	if self := thread.Lookup(); self != nil {
		q.Wait(self, &p.mu, p.reason(), thread.Terms{}.Uninterruptible(), struct{}{})
	} else {
		p.mu.Unlock()
		thread.Current()
	}
	p.mu.Lock()
}

func (p *Pool) reason() thread.Reason { return thread.Reason{Blocker: p.config.Public} }

// aside runs f on a short-lived thread, where it holds up nobody and a panic goes to
// an uncaught handler.
func aside(f func()) {
	thread.New(f, &thread.Config{HasDaemon: true, NoLocals: true}).Start()
}

// each calls f for every item, even after one call has panicked.
func each[T any](items []T, f func(T)) {
	defer func() {
		if len(items) > 0 {
			each(items, f)
		}
	}()
	for len(items) > 0 {
		item := items[0]
		items = items[1:]
		f(item)
	}
}

func add[T int | int64 | uint64](v *prim.Var[T], delta T) { v.Set(v.Get() + delta) }
