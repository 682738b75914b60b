//go:build !jthreads_explore

package prim

import (
	"sync"
	"time"

	"github.com/jthreads/jthreads/internal/race"
)

// A Cond puts one goroutine to sleep. It is the cheapest way that Go offers,
// allocates nothing, and is durably blocking in any synctest bubble.
type Cond struct{ c sync.Cond }

// Init gives c the lock that Wait uses.
func (c *Cond) Init(l sync.Locker) { c.c.L = l }

// Wait sleeps until Signal. It calls the lock's Unlock at the point from which
// no Signal can be missed, and its Lock on waking.
func (c *Cond) Wait() {
	if race.Enabled {
		race.Disable()
		defer race.Enable()
	}
	c.c.Wait()
}

// Signal wakes the goroutine in Wait, if there is one.
func (c *Cond) Signal() {
	race.Disable()
	c.c.Signal()
	race.Enable()
}

// A Bell is a channel of one ring, for a goroutine that waits for something
// else too. That goroutine must make it, since a channel and a timer belong to
// the synctest bubble of their maker.
type Bell struct {
	ring  Var[chan struct{}]
	timer *time.Timer
}

func init() {
	// The first timer of a process runs a sync.Once in package time, which would
	// order the first thread to sleep before all the others.
	if race.Enabled {
		time.NewTimer(time.Hour).Stop()
	}
}

// NewBell returns a silent Bell.
func NewBell() *Bell {
	b := new(Bell)
	b.ring.Set(make(chan struct{}, 1))
	return b
}

// Ring rings b, whose last ring must have been heard.
func (b *Bell) Ring() {
	race.Disable()
	b.ring.Get() <- struct{}{}
	race.Enable()
}

// Wait blocks until b rings.
func (b *Bell) Wait() {
	race.Disable()
	<-b.ring.Get()
	race.Enable()
}

// WaitLimit blocks until b rings, d has passed or done is closed, and reports
// whether it heard the ring. A zero d and a nil done never end it.
func (b *Bell) WaitLimit(d time.Duration, done <-chan struct{}) (heard bool) {
	expiry := b.after(d) // The runtime's own timer code needs this edge.
	race.Disable()
	defer race.Enable()
	if done == nil { // A select pays for every case, even a nil one.
		_, _, expired := Recv(b, expiry)
		return !expired
	}
	select {
	case <-b.ring.Get():
		return true
	case <-expiry:
	case <-done:
	}
	return false
}

// after sets b's timer, which needs no Stop: the runtime tracks it only while a
// goroutine is blocked on its channel, and Reset discards an unread expiry.
func (b *Bell) after(d time.Duration) <-chan time.Time {
	switch {
	case d == 0:
		return nil
	case b.timer == nil:
		b.timer = time.NewTimer(d)
	default:
		b.timer.Reset(d)
	}
	return b.timer.C
}

// Recv receives from ch, unless it hears b ring first.
func Recv[T any](b *Bell, ch <-chan T) (v T, ok, received bool) {
	select {
	case v, ok = <-ch:
		return v, ok, true
	case <-b.ring.Get():
		return v, false, false
	}
}

// Send sends v on ch, unless it hears b ring first.
func Send[T any](b *Bell, ch chan<- T, v T) (sent bool) {
	select {
	case ch <- v:
		return true
	case <-b.ring.Get():
		return false
	}
}
