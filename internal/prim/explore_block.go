//go:build jthreads_explore

package prim

import (
	"sync"
	"time"

	"github.com/jthreads/jthreads/internal/goid"
)

// A Cond puts one goroutine to sleep. Like [sync.Cond] it hands out tickets, so
// a Signal is heard from before Wait calls Unlock.
type Cond struct {
	c cell[tickets]
	l sync.Locker
}

type tickets struct{ issued, called uint64 }

// Init gives c the lock that Wait uses.
func (c *Cond) Init(l sync.Locker) { c.l = l }

// Wait sleeps until Signal. It calls the lock's Unlock at the point from which
// no Signal can be missed, and its Lock on waking.
func (c *Cond) Wait() {
	scheduler.Step("Cond.Wait begins", nil)
	ticket := c.c.v.issued
	c.c.set(tickets{ticket + 1, c.c.v.called})
	scheduler.Sync(&c.c.mark, Write, ticket)
	c.l.Unlock()
	block("Cond.Wait", func() bool { return c.c.v.called > ticket })
	scheduler.Sync(&c.c.mark, Read, ticket)
	c.l.Lock()
}

// Signal wakes the goroutine in Wait, if there is one.
func (c *Cond) Signal() {
	scheduler.Step("Cond.Signal", nil)
	if t := c.c.v; t.called < t.issued {
		c.c.set(tickets{t.issued, t.called + 1})
		scheduler.Sync(&c.c.mark, Write, t.called)
	} else {
		scheduler.Sync(&c.c.mark, 0, t.called)
	}
}

// A Timer calls a function. One that expires while its goroutine is blocked
// borrows that goroutine for the call, which spares most schedules a task. One that
// expires just as it is stopped gets its own, and so can be late.
type Timer struct {
	deadline time.Time
	runner   Runner
}

// running holds the timers that have been started, by goroutine.
var running = map[goid.ID]*Timer{}

// Start has r run after d.
func (t *Timer) Start(d time.Duration, r Runner) {
	t.deadline, t.runner = time.Now().Add(d), r
	running[scheduler.ID()] = t
}

// Stop reports whether it has kept the function from being called.
func (t *Timer) Stop() bool {
	id := scheduler.ID()
	if running[id] == nil {
		return false
	}
	delete(running, id)
	if scheduler.Select("Timer.Stop", t.left(), func() bool { return true }) == 0 {
		return true
	}
	Go(t.runner)
	return false
}

func (t *Timer) left() time.Duration { return max(time.Until(t.deadline), 1) }

// block waits for one of cases to hold, and returns its index. The caller's timer
// may expire meanwhile.
func block(op string, cases ...func() bool) int {
	id := scheduler.ID()
	if t := running[id]; t != nil {
		if i := scheduler.Select(op, t.left(), cases...); i >= 0 {
			return i
		}
		delete(running, id)
		t.runner.Run()
	}
	if len(cases) > 1 {
		return scheduler.Select(op, 0, cases...)
	}
	scheduler.Step(op, cases[0])
	return 0
}

// A Bell is a channel of one ring.
type Bell struct{ rung stepped[bool] }

// Init readies b.
func (b *Bell) Init() {}

// Ring rings b, whose last ring must have been heard.
func (b *Bell) Ring() {
	if b.rung.update("Bell.Ring", func(bool) bool { return true }) {
		panic("jthreads: a Bell was rung twice")
	}
}

func (b *Bell) ringing() bool { return b.rung.c.v }

func (b *Bell) hear() {
	b.rung.c.set(false)
	b.rung.did(Update)
}

// Wait blocks until b rings.
func (b *Bell) Wait() {
	scheduler.Step("Bell.Wait", b.ringing)
	b.hear()
}

// WaitOr blocks until b rings or done is closed, and reports whether it heard the
// ring.
func (b *Bell) WaitOr(done <-chan struct{}) (heard bool) {
	return b.or("Bell.WaitOr", Read, func() bool { return canReceive(done) })
}

// or selects between b and a channel, and reports whether it chose b.
func (b *Bell) or(op string, effect Effect, channel func() bool) bool {
	if block(op, b.ringing, channel) == 0 {
		b.hear()
		return true
	}
	scheduler.Sync(scheduler.Channels(), effect, 0)
	return false
}

// Recv receives from ch, unless it hears b ring first.
func Recv[T any](b *Bell, ch <-chan T) (v T, ok, received bool) {
	if b.or("Recv", Update, func() bool { return canReceive(ch) }) {
		return v, false, false
	}
	v, ok = <-ch
	return v, ok, true
}

// Send sends v on ch, unless it hears b ring first.
func Send[T any](b *Bell, ch chan<- T, v T) (sent bool) {
	if ch != nil && cap(ch) == 0 {
		panic("jthreads: the explorer cannot send on an unbuffered channel")
	}
	if b.or("Send", Update, func() bool { return canSend(ch, v) }) {
		return false
	}
	ch <- v
	return true
}

// canReceive changes nothing: no goroutine is ever really blocked on ch, so an
// empty one yields only if it is closed.
func canReceive[T any](ch <-chan T) bool {
	if len(ch) > 0 {
		return true
	}
	select {
	case <-ch:
		return true
	default:
		return false
	}
}

// canSend changes nothing either: a full channel takes no value, but panics if
// it is closed.
func canSend[T any](ch chan<- T, v T) (can bool) {
	if len(ch) < cap(ch) {
		return true
	}
	defer func() { can = recover() != nil }()
	select {
	case ch <- v:
	default:
	}
	return false
}
