//go:build jthreads_explore

package prim

import (
	"sync"
	"time"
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
	scheduler.Step("Cond.Wait", func() bool { return c.c.v.called > ticket })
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

// A Bell is a channel of one ring.
type Bell struct{ rung atomic[bool] }

// NewBell returns a silent Bell.
func NewBell() *Bell { return new(Bell) }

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

// WaitLimit blocks until b rings, d has passed or done is closed, and reports
// whether it heard the ring. A zero d and a nil done never end it.
func (b *Bell) WaitLimit(d time.Duration, done <-chan struct{}) (heard bool) {
	return b.or("Bell.WaitLimit", d, Read, func() bool { return canReceive(done) })
}

// or selects between b, a timeout and a channel, and reports whether it chose b.
func (b *Bell) or(op string, d time.Duration, effect Effect, channel func() bool) bool {
	switch scheduler.Select(op, d, b.ringing, channel) {
	case 0:
		b.hear()
		return true
	case 1:
		scheduler.Sync(scheduler.Channels(), effect, 0)
	}
	return false
}

// Recv receives from ch, unless it hears b ring first.
func Recv[T any](b *Bell, ch <-chan T) (v T, ok, received bool) {
	if b.or("Recv", 0, Update, func() bool { return canReceive(ch) }) {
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
	if b.or("Send", 0, Update, func() bool { return canSend(ch, v) }) {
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
