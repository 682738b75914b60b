package pool

import (
	"time"

	"github.com/jthreads/jthreads/internal/thread"
)

// submit admits t, or leaves it to the policy for a full pool.
func (p *Pool) submit(t *Task) error {
	offered, ok := p.source.offerQuickly(t)
	if ok {
		return nil
	}
	err := p.admit(t, accepting, offered)
	if err == ErrFull && p.config.Rejected != nil { //nolint:errorlint // admit wraps nothing.
		return p.config.Rejected(t.runnable())
	}
	return err
}

// admit gives t to a new worker below the core, or else to the queue, or else to a new
// worker below the maximum. It refuses t in any phase after last. If t was offered
// already, the queue is not asked again.
func (p *Pool) admit(t *Task, last phase, offered bool) error {
	var hired *worker
	p.mu.Lock()
	defer func() { p.unlockAndStart(hired) }()

	refusal := func() error {
		switch {
		case p.phase() > last:
			return ErrRejected
		case p.source.full():
			return ErrFull
		}
		return nil
	}
	belowCore, err := p.ensureWorker(&hired, refusal)
	if err != nil {
		return err
	}
	if hired == nil || !p.source.bypassed(belowCore) {
		if !offered && p.offer(t, hired) {
			return nil
		}
		if hired == nil && p.phase() <= last && p.below(p.max.Get()) {
			hired = p.hire()
		}
		if err := refusal(); err != nil {
			return err
		}
		if hired == nil {
			return ErrFull
		}
	}
	p.source.assign(hired, t)
	return nil
}

// offer queues t, or reports that it needs a new worker. If one was hired for it, which
// has yet to start, other submitters wait: they could fill the queue, and an Offer that
// blocks would then never return. Locked; may unlock.
func (p *Pool) offer(t *Task, hired *worker) bool {
	if hired != nil && p.size.Get() == 1 {
		p.founder.Set(thread.CurrentKey())
		defer func() {
			p.founder.Set(0)
			p.hired.GrantAll(&p.mu, struct{}{})
		}()
	}
	return p.source.offer(t)
}

// ensureWorker hires a worker if the pool is below its core or has none. It fails as
// refusal does, or if the pool is still without one. Locked; may unlock.
func (p *Pool) ensureWorker(hired **worker, refusal func() error) (belowCore bool, err error) {
	for asked := false; ; {
		switch err := refusal(); {
		case err != nil:
			return false, err
		case !asked && p.below(max(p.core.Get(), 1)):
			asked, belowCore = true, p.below(p.core.Get())
			*hired = p.hire()
		case *hired == nil && p.founder.Get() != 0 && p.founder.Get() != thread.CurrentKey():
			p.waitIn(&p.hired)
		case p.size.Get() > 0:
			return belowCore, nil
		case asked || p.isHiring():
			return false, errNoWorker
		default:
			p.waitIn(&p.hired) // Whether there will be a worker is up to another call of the factory.
		}
	}
}

// submitLater puts t in the schedule.
func (p *Pool) submitLater(t *Task, delay time.Duration) error {
	var hired *worker
	p.mu.Lock()
	defer func() { p.unlockAndStart(hired) }()

	refusal := func() error {
		if p.phase() != accepting {
			return ErrRejected
		}
		return nil
	}
	err := refusal()
	if p.config.Queue == nil { // Its own workers keep the time.
		_, err = p.ensureWorker(&hired, refusal)
	}
	if err == nil {
		p.schedule.used.Set(true)
		p.schedule.stamp(t, max(delay, 0))
		p.schedule.push(t)
	}
	return err
}

// DiscardOldest drops waiting tasks, oldest first, until r is admitted. It drops r if
// none is waiting.
func (p *Pool) DiscardOldest(r Runnable) error {
	t := new(Task).init(p, r, ofRunnable)
	for {
		evicted, ok := p.replaceOldest(t)
		if ok {
			return nil
		}
		if err := p.admit(t, accepting, false); err != ErrFull { //nolint:errorlint // admit wraps nothing.
			return err
		}
		if !evicted {
			Drop(r)
			return nil
		}
	}
}

func (p *Pool) replaceOldest(t *Task) (evicted, ok bool) {
	var oldest Runnable
	defer func() { Drop(oldest) }()
	p.mu.Lock()
	defer p.unlock()
	ok = p.phase() == accepting && p.size.Get() > 0 && p.source.replaceOldest(t, &oldest)
	return oldest != nil, ok
}
