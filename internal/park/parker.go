// Package park blocks a goroutine until another wakes it.
package park

import "github.com/jthreads/jthreads/internal/prim"

// A Parker carries one wake-up at a time to one goroutine. Wake may come before
// or after the wait that takes it, but must not be repeated until then.
//
// A plain wait sleeps on a condition variable, which is cheaper than a channel
// and allocates nothing. A wait that something else can end needs a select, and
// so a bell.
type Parker struct {
	state prim.Uint32
	cond  prim.Cond
	bell  prim.Var[*prim.Bell]
}

// The waiter and the waker each add their part to the state, in either order.
// The second to do so sees the other's, and sends the signal or ring.
const (
	woken     = 1
	sleeping  = 1<<32 - woken // on cond; with woken it makes 0 again
	listening = 2             // for bell; Unlisten takes both parts away
)

// Init readies p.
func (p *Parker) Init() { p.cond.Init((*announcer)(p)) }

// Wake delivers the wake-up.
func (p *Parker) Wake() {
	switch p.state.Add(woken) {
	case 0:
		p.cond.Signal()
	case listening + woken:
		p.bell.Get().Ring()
	}
}

// Wait blocks until it can take the wake-up.
func (p *Parker) Wait() { p.cond.Wait() }

// announcer is the lock of a Parker's condition variable. Unlock runs once a
// Signal is sure to be heard, which is the time to tell Wake so.
type announcer Parker

// Lock reads what Wake wrote, because sync.Cond shows the detector no order.
func (p *announcer) Lock() { p.state.Load() }

func (p *announcer) Unlock() {
	if p.state.Add(sleeping) == 0 {
		p.cond.Signal() // Wake came first.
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
	if p.state.Add(listening) == listening+woken {
		bell.Ring() // Wake came first.
	}
	return bell
}

// Unlisten ends the wait that Listen began, given whether the caller heard the
// bell. It reports whether it took the wake-up.
func (p *Parker) Unlisten(heard bool) bool {
	if !heard {
		if p.state.CompareAndSwap(listening, 0) {
			return false
		}
		p.bell.Get().Wait() // Wake saw us listening, so its ring is on the way.
	}
	p.state.Store(0)
	return true
}
