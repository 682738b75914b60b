package pool

import (
	"time"

	"github.com/jthreads/jthreads/internal/thread"
)

// Sizes are the settings that decide how many workers a pool has.
type Sizes struct {
	Core, Max   int
	KeepAlive   time.Duration
	CoreExpires bool
}

// Check panics, naming the public call op, unless a pool can have s.
func (s Sizes) Check(op string) {
	misuse := func(format string, args ...any) {
		panic(thread.Misuse(thread.ErrIllegalArgument, op+": "+format, args...))
	}
	switch {
	case s.Core < 0:
		misuse("the core size is %d, and must not be negative", s.Core)
	case s.Max < 1:
		misuse("the maximum size is %d, and must be at least 1", s.Max)
	case s.Core > s.Max:
		misuse("the core size, %d, would be more than the maximum, %d", s.Core, s.Max)
	case s.KeepAlive < 0:
		misuse("the keep-alive is %v, and must not be negative", s.KeepAlive)
	case s.KeepAlive == 0 && s.CoreExpires:
		misuse("core workers cannot time out with a keep-alive of 0")
	}
}

// sizes returns the settings. Locked.
func (p *Pool) sizes() Sizes {
	return Sizes{p.core.Get(), p.max.Get(), p.keepAlive.Get(), p.coreExpires.Get()}
}

func (p *Pool) setSizes(s Sizes) {
	p.core.Set(s.Core)
	p.max.Set(s.Max)
	p.keepAlive.Set(s.KeepAlive)
	p.coreExpires.Set(s.CoreExpires)
}

// Resize changes p's settings, or panics as [Sizes.Check] does. If that raises the core,
// it starts workers for the tasks that wait.
func (p *Pool) Resize(op string, change func(*Sizes)) {
	for {
		p.mu.Lock()
		old := p.sizes()
		p.mu.Unlock()
		s := old
		change(&s)
		s.Check(op)

		if p.mu.Lock(); p.sizes() != old {
			p.mu.Unlock()
			continue
		}
		p.setSizes(s)
		p.unlock()
		if s.Core > old.Core {
			p.startCore(min(s.Core-old.Core, p.Stats().Queued), draining)
		}
		return
	}
}

// Prestart starts the core workers that are missing, and returns how many.
func (p *Pool) Prestart() int { return p.startCore(p.Stats().Core, accepting) }

// startCore starts up to n workers below the core, in phases up to last.
func (p *Pool) startCore(n int, last phase) (started int) {
	hire := func() *worker {
		if p.phase() > last || p.finisher.Get() != 0 || !p.below(p.core.Get()) {
			return nil
		}
		return p.hire()
	}
	for started < n && p.startWorker(hire) {
		started++
	}
	return started
}

// Stats are a pool's settings and counts.
type Stats struct {
	Sizes
	Size, Active, Largest, Queued int
	Completed                     int64
}

// Stats returns p's settings and counts.
func (p *Pool) Stats() Stats {
	p.mu.Lock()
	defer p.mu.Unlock()
	queued := p.source.len()
	s := Stats{
		Sizes: p.sizes(), Size: p.size.Get(), Largest: p.largest.Get(),
		Queued: queued + p.schedule.len(), Completed: p.completed.Get(),
	}
	for w := range p.workers.All() {
		steps := w.steps.Load()
		s.Active += int(steps % 2)
		s.Completed += int64(steps / 2)
	}
	return s
}
