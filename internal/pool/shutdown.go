package pool

import (
	"github.com/jthreads/jthreads/internal/promise"
	"github.com/jthreads/jthreads/internal/thread"
)

// A phase is how far a pool's shutdown has come. It only advances.
type phase uint32

const (
	accepting phase = iota
	draining        // after Shutdown
	stopping        // after ShutdownNow
)

func (p *Pool) phase() phase { return phase(p.phaseBits.Load()) }

// enter advances to next. Locked.
func (p *Pool) enter(next phase) {
	p.closed.Release()
	p.ended.Release()
	p.phaseBits.Store(uint32(max(p.phase(), next)))
}

// IsShutdown reports whether p refuses new tasks.
func (p *Pool) IsShutdown() bool {
	if p.phase() == accepting {
		return false
	}
	p.closed.Acquire()
	return true
}

// Shutdown makes p refuse new tasks.
func (p *Pool) Shutdown() { p.sweepAfter(func() { p.enter(draining) }) }

// SetRunDelayed says whether tasks that are not yet due outlast a shutdown.
func (p *Pool) SetRunDelayed(on bool) { p.sweepAfter(func() { p.runDelayed.Set(on) }) }

// SetRunPeriodic says whether periodic tasks do.
func (p *Pool) SetRunPeriodic(on bool) { p.sweepAfter(func() { p.runPeriodic.Set(on) }) }

// keeps reports whether t, which is scheduled, is still to run. Locked.
func (p *Pool) keeps(t *Task) bool {
	switch phase := p.phase(); {
	case phase != draining:
		return phase == accepting
	case t.timing.Get() == periodic:
		return p.runPeriodic.Get() && p.finisher.Get() == 0
	}
	return p.runDelayed.Get() || t.remaining() == 0
}

// sweepAfter makes a change under the mutex. If p is then shut down, it drops the
// scheduled tasks that are not to run, and sees that the rest have a worker.
func (p *Pool) sweepAfter(change func()) {
	p.mu.Lock()
	if change(); p.phase() == accepting || p.finisher.Get() != 0 {
		p.unlock()
		return
	}
	tasks := p.source.periodic()
	for i := range p.schedule.len() {
		tasks = append(tasks, p.schedule.tasks.at(i))
	}
	var dropped []Runnable
	for _, t := range tasks {
		if !p.keeps(t) {
			p.remove(t)
			dropped = append(dropped, t.runnable())
		}
	}
	add(&p.holds, 1)
	defer p.dropAndRelease(&dropped)

	var hired *worker
	defer func() { p.unlockAndStart(hired) }()
	if p.size.Get() == 0 {
		hired = p.replace()
	}
}

// ShutdownNow makes p refuse new tasks, interrupts its workers, and drops the tasks that
// wait. It returns a function for each of those, which does nothing if it was cancelled.
func (p *Pool) ShutdownNow() []func() {
	dropped := p.stop()
	var bodies []func()
	for _, r := range dropped {
		if _, cancelled := r.(canceller); cancelled {
			bodies = append(bodies, func() {})
		} else {
			bodies = append(bodies, r.Run)
		}
	}
	return bodies
}

func (p *Pool) stop() (dropped []Runnable) {
	p.mu.Lock()
	p.enter(stopping)
	add(&p.holds, 1)
	defer p.dropAndRelease(&dropped)

	var threads []*thread.Thread
	for w := range p.workers.All() {
		if !w.left.Get() { // One that has may be in the last hook.
			threads = append(threads, w.thread.Get())
		}
	}
	defer each(threads, (*thread.Thread).InterruptTask)

	var hired *worker
	defer func() { p.unlockAndStart(hired) }()
	if p.source.drain(&dropped); p.size.Get() == 0 {
		hired = p.replace()
	}
	return dropped
}

// dropAndRelease drops tasks, under a hold that it then releases. So every job has its
// outcome before the pool terminates, and its stages are free to wait for that.
func (p *Pool) dropAndRelease(tasks *[]Runnable) {
	var stages []promise.Ready
	defer func() { each(stages, promise.Ready.Run) }()
	defer p.release()
	each(*tasks, func(r Runnable) {
		if t, ok := r.(*jobTask); !ok {
			Drop(r)
		} else if ready, _ := (*Task)(t).job().Cancel(false); !ready.Empty() {
			stages = append(stages, ready)
		}
	})
}

// release ends a hold.
func (p *Pool) release() {
	p.mu.Lock()
	if add(&p.holds, -1); p.holds.Get() == 0 {
		p.released.GrantAll(&p.mu, struct{}{})
	}
	p.unlock()
}
