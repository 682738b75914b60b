package pool

import (
	"github.com/jthreads/jthreads/internal/thread"
	"github.com/jthreads/jthreads/status"
)

// beginFinish reports whether the caller must call finish, for a pool that is shut
// down. Locked.
func (p *Pool) beginFinish() bool {
	if p.finisher.Get() != 0 || p.working.Get()+p.reserved.Get()+p.holds.Get() > 0 || !p.source.drained() {
		return false
	}
	p.finisher.Set(thread.CurrentKey())
	return true
}

// finish runs the last hook.
func (p *Pool) finish() {
	defer func() {
		p.ended.Release()
		p.mu.Lock()
		p.finished.Set(true)
		p.wakeIfTerminated()
		p.mu.Unlock()
	}()
	if p.config.Terminated != nil {
		p.ended.Acquire()
		p.config.Terminated()
	}
}

// terminated reports whether p has finished and every worker has ended. Locked.
func (p *Pool) terminated() bool {
	if !p.finished.Get() {
		return false
	}
	// A worker leaves the list just after its end, which a user may have seen.
	for w := range p.workers.All() {
		if w.thread.Get().Status() != status.WordTerminated {
			return false
		}
	}
	return true
}

func (p *Pool) wakeIfTerminated() {
	if p.awaiting.Len() > 0 && p.terminated() {
		p.awaiting.GrantAll(&p.mu, struct{}{})
	}
}

// IsTerminated reports whether p has terminated, and if so orders the caller after that.
func (p *Pool) IsTerminated() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.terminated() {
		return false
	}
	for w := range p.workers.All() {
		_, _ = w.thread.Get().Join(thread.Terms{}) // for its race edge; it neither waits nor fails
	}
	p.ended.Acquire()
	return true
}

// AwaitTermination reports whether p has terminated within terms. That wins over any
// cause of giving up, on entry too. The flag is left for [thread.Terms.Check].
func (p *Pool) AwaitTermination(terms thread.Terms) bool {
	if terms.Err() == nil && !terms.Expired() {
		self := thread.Current()
		if p.mu.Lock(); p.terminated() {
			p.mu.Unlock()
		} else {
			p.awaiting.Wait(self, &p.mu, p.reason(), terms, struct{}{})
		}
	}
	return p.IsTerminated()
}

// WaitsForCaller reports whether p cannot terminate until the caller has returned: it is
// a worker, or attached to one's goroutine, or inside the factory or the last hook.
func (p *Pool) WaitsForCaller() bool {
	self := thread.Current()
	p.mu.Lock()
	defer p.mu.Unlock()
	for w := range p.workers.All() {
		if w.thread.Get().Goroutine() == self.Goroutine() {
			return true
		}
	}
	return p.isHiring() || p.finisher.Get() == self.Key() && !p.finished.Get()
}
