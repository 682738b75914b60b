// Package park blocks a goroutine until another wakes it.
package park

import "github.com/jthreads/jthreads/internal/prim"

// A Parker carries one wake-up at a time to one goroutine. Wake may come before
// or after the wait that takes it, but must not be repeated until then.
//
// A plain wait sleeps on a condition variable, which is much cheaper than a
// channel. A wait that something else can end needs a select, and so a bell;
// the state tells Wake which of the two to use.
type Parker struct {
	state prim.Uint32
	cond  prim.Cond
	bell  prim.Var[*prim.Bell]
}

const (
	idle      = iota // no wake-up; the goroutine is running or on cond
	selecting        // no wake-up; the goroutine is listening for bell
	woken            // a wake-up is waiting to be taken
)

// Wake delivers the wake-up.
func (p *Parker) Wake() {
	if p.state.Swap(woken) == selecting {
		p.bell.Get().Ring()
	} else {
		p.cond.Signal()
	}
}

// Wait blocks until it can take the wake-up.
func (p *Parker) Wait() {
	// This is a loop because the Signal of a wake-up that was taken without
	// sleeping can arrive during the next wait.
	for p.state.Load() != woken {
		p.cond.Wait((*recheck)(p))
	}
	p.state.Store(idle)
}

// recheck is the lock that Wait gives its condition variable. Unlock runs once
// a Signal is sure to be heard, and repeats one that came too early.
type recheck Parker

func (*recheck) Lock() {}

func (p *recheck) Unlock() {
	if p.state.Load() == woken {
		p.cond.Signal()
	}
}

// Listen begins a wait that something besides Wake can end. The caller selects
// on the bell, which Wake will ring, and then calls Unlisten.
func (p *Parker) Listen() *prim.Bell {
	bell := p.bell.Get()
	if bell == nil {
		bell = prim.NewBell()
		p.bell.Set(bell)
	}
	if !p.state.CompareAndSwap(idle, selecting) {
		bell.Ring() // Wake came first.
	}
	return bell
}

// Unlisten ends the wait that Listen began, given whether the caller heard the
// bell. It reports whether it took the wake-up.
func (p *Parker) Unlisten(heard bool) bool {
	if !heard {
		if p.state.CompareAndSwap(selecting, idle) {
			return false
		}
		p.bell.Get().Wait() // Wake saw us listening, so its ring is on the way.
	}
	p.state.Store(idle)
	return true
}
