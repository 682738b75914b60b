package pool

import (
	"math"
	"time"

	"github.com/jthreads/jthreads/internal/promise"
)

// A timing says when a task runs.
type timing uint8

const (
	immediate timing = iota // as soon as a worker is free
	delayed                 // once, when it is due
	periodic                // again and again; its work is a *series
)

// A Rhythm says when a periodic task is due again.
type Rhythm struct {
	Period    time.Duration
	FixedRate bool // from when it was due, and not from the end of its run
}

// A series is a periodic job.
type series struct {
	promise.Job
	rhythm Rhythm
}

// before reports whether t is to run before u.
func (t *Task) before(u *Task) bool {
	if t.due.Get() != u.due.Get() {
		return t.due.Get() < u.due.Get()
	}
	return t.seq.Get() < u.seq.Get()
}

// remaining returns how long it is until t, which is scheduled, is due; or 0 if it is.
func (t *Task) remaining() time.Duration {
	return time.Duration(max(min(t.due.Get(), endOfTime)-now(), 0))
}

// beginRun reports whether t, which is periodic, may run once more.
func (t *Task) beginRun() bool {
	p := t.pool.Get()
	p.mu.Lock()
	defer p.mu.Unlock()
	p.source.remove(t)
	return p.keeps(t)
}

// repeat makes t, which is periodic and has just run, due again. It reports false if
// the series is over.
func (t *Task) repeat() bool {
	p, rhythm := t.pool.Get(), t.work.Get().(*series).rhythm
	p.mu.Lock()
	defer p.unlock()
	if t.withdrawn.Get() || !p.keeps(t) {
		return false
	}
	p.remove(t) // It is still waiting only if the user has run it out of turn.
	if !rhythm.FixedRate {
		t.due.Set(now())
	}
	t.due.Set(t.due.Get().add(rhythm.Period))
	p.schedule.push(t)
	return true
}

// An instant is a monotonic time, in a third of the space of a time.Time. It is
// negative in a synctest bubble, whose clock starts before the epoch.
type instant time.Duration

const (
	longAgo instant = math.MinInt64
	never   instant = math.MaxInt64
)

var (
	epoch = time.Now()

	// endOfTime is where a bubble's clock stops, in 2262. Every timer has fired by
	// then, so a worker that waited for a later instant would spin.
	endOfTime = instant(time.Unix(0, math.MaxInt64).Sub(epoch))
)

func now() instant { return instant(time.Since(epoch)) }

// add returns the instant d after i. d must not be negative.
func (i instant) add(d time.Duration) instant {
	if sum := i + instant(d); sum >= i {
		return sum
	}
	return never
}
