//go:build !jthreads_explore

package prim

import (
	"sync"
	"time"

	"github.com/jthreads/jthreads/internal/race"
)

// A Cond puts one goroutine to sleep. It allocates nothing, and is durably
// blocking in any synctest bubble.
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

// A Timer calls a function on a goroutine of its own. Only one goroutine may use
// it, since a timer belongs to the synctest bubble of its maker.
type Timer struct{ timer *time.Timer }

func init() {
	// The first timer of a process runs a sync.Once in package time, which would
	// order the first thread to sleep before all the others.
	if race.Enabled {
		time.NewTimer(time.Hour).Stop()
	}
}

// Start has r run after d. t must not be running, and r must always be the same.
func (t *Timer) Start(d time.Duration, r Runner) {
	if t.timer == nil {
		t.timer = time.AfterFunc(d, r.Run)
	} else {
		t.timer.Reset(d)
	}
}

// Stop reports whether it has kept the function from being called.
func (t *Timer) Stop() bool { return t.timer.Stop() }

// A Bell is a channel of one ring, for a goroutine that waits for something
// else too. That goroutine must call Init, since a channel belongs to the
// synctest bubble of its maker.
type Bell struct{ ring Var[chan struct{}] }

// Init readies b.
func (b *Bell) Init() { b.ring.Set(make(chan struct{}, 1)) }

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

// WaitOr blocks until b rings or done is closed, and reports whether it heard the
// ring.
func (b *Bell) WaitOr(done <-chan struct{}) (heard bool) {
	race.Disable()
	defer race.Enable()
	_, _, closed := Recv(b, done)
	return !closed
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
