package pool

import (
	"cmp"
	"strconv"

	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/thread"
)

// A Factory returns a NEW thread that will call run, or nil to refuse.
type Factory func(run func()) *thread.Thread

var lastFactory prim.Uint64

// NewFactory returns a Factory of numbered threads with the given configuration,
// which may be nil.
func NewFactory(given *thread.Config) Factory {
	c := *cmp.Or(given, new(thread.Config))
	if !c.HasName {
		c.Name = "pool-" + strconv.FormatUint(lastFactory.Add(1), 10) + "-thread"
	}
	// A worker is made by whoever submits, and must not take after it.
	c.HasDaemon = true
	c.Priority = cmp.Or(c.Priority, thread.NormPriority)
	c.Group = cmp.Or(c.Group, thread.CurrentGroup())

	var last prim.Uint64
	return func(run func()) *thread.Thread {
		t := thread.New(run, &c)
		t.SetName(c.Name + "-" + strconv.FormatUint(last.Add(1), 10))
		return t
	}
}

// below reports whether the pool has room for a worker under limit. Locked.
func (p *Pool) below(limit int) bool { return p.size.Get()+p.reserved.Get() < limit }

// hire adds a worker, which the caller must pass to unlockAndStart. It returns nil if
// the factory refuses. Locked; unlocks.
func (p *Pool) hire() *worker { return p.fill(p.reserve()) }

// reserve keeps a place for a worker while its thread is being made. Locked.
func (p *Pool) reserve() *worker {
	w := new(worker)
	w.pool.Set(p)
	w.node.Init(w)
	w.idleNode.Init(w)
	p.hiring.Push(&w.node)
	add(&p.reserved, 1)
	return w
}

// fill is hire for a place that has been reserved.
func (p *Pool) fill(w *worker) *worker {
	defer func() {
		p.hiring.Remove(&w.node)
		add(&p.reserved, -1)
		p.hired.GrantAll(&p.mu, struct{}{})
		if w.thread.Get() != nil {
			p.workers.Push(&w.node)
			add(&p.working, 1)
			add(&p.size, 1)
			p.largest.Set(max(p.largest.Get(), p.size.Get()))
		}
	}()
	var t *thread.Thread
	w.maker.Set(thread.CurrentKey())
	p.unlocked(func() {
		if t = p.config.Factory(w.work); t != nil && !t.MakeWorker(w.ended) {
			panic(thread.Misuse(thread.ErrIllegalThreadState, "the ThreadFactory returned thread %q, which is not new", t.Name()))
		}
	})
	if w.thread.Set(t); t == nil {
		return nil
	}
	return w
}

// isHiring reports whether the caller is inside the factory. Locked.
func (p *Pool) isHiring() bool {
	for w := range p.hiring.All() {
		if w.maker.Get() == thread.CurrentKey() {
			return true
		}
	}
	return false
}

// unlockAndStart is unlock, and then starts w unless that is nil.
func (p *Pool) unlockAndStart(w *worker) {
	if w != nil {
		defer w.thread.Get().Start()
	}
	p.unlock()
}

// startWorker starts the worker that choose returns, and reports whether there was
// one. choose is called locked.
func (p *Pool) startWorker(choose func() *worker) bool {
	var w *worker
	p.mu.Lock()
	defer func() { p.unlockAndStart(w) }()
	w = choose()
	return w != nil
}

// replace hires a worker in the place of a missing one, unless the pool has shut down
// and has nothing left to run. Locked; may unlock.
func (p *Pool) replace() *worker {
	if (p.phase() == accepting || p.source.needsWorker()) && p.below(p.max.Get()) {
		return p.hire()
	}
	return nil
}
