// Package park blocks a goroutine until another wakes it.
package park

import "github.com/jthreads/jthreads/internal/prim"

// A Parker carries wake-ups to one goroutine. Each Wake ends one wait, and may
// come before or after that begins.
type Parker struct {
	state prim.Uint32
	sleeper
	rare prim.Var[*rare]
}

// The state is the sum of a count and a way to sleep. The count is the wake-ups
// that have yet to be taken, or -1 while the goroutine waits for one. The Wake
// that raises it to 0 is left with the way, and sends that signal.
const (
	countBits = 16
	countMask = 1<<countBits - 1

	onSleeper uint32 = 0
	onBell    uint32 = 1 << countBits
	onMutex   uint32 = 2 << countBits
)

// rare holds what most goroutines do without.
type rare struct {
	bell  prim.Bell
	mutex prim.Mutex // locked, except between a Wake and its wait's end
}

// Init readies p.
func (p *Parker) Init() { p.initSleeper() }

// Wake delivers one wake-up.
func (p *Parker) Wake() {
	switch p.state.Add(1) {
	case onSleeper:
		p.wakeSleeper()
	case onBell:
		p.rare.Get().bell.Ring()
	case onMutex:
		p.rare.Get().mutex.Unlock()
	}
}

// take reports whether it took a wake-up. If not, the next Wake signals in the
// given way. Either way the caller must then subtract way.
func (p *Parker) take(way uint32) bool { return p.state.Add(way-1)&countMask != countMask }

func (p *Parker) subtract(way uint32) { p.state.Add(-way) }

// Wait blocks until it can take a wake-up. It is durable in a synctest bubble.
func (p *Parker) Wait() { p.sleep() }

// Pending reports whether there is a wake-up to take, for a caller that spins.
func (p *Parker) Pending() bool { return p.state.Load() != 0 }

// TryWait takes a wake-up if there is one, and reports whether it did.
func (p *Parker) TryWait() bool { return p.Pending() && p.take(onSleeper) }

// WaitProfiled is Wait as a wait for a sync.Mutex that Wake unlocks, so that Go's
// mutex profile charges it to the waker's stack. That is not durable.
func (p *Parker) WaitProfiled() {
	if mutex := &p.needRare().mutex; !p.take(onMutex) {
		mutex.Lock()
	}
	p.subtract(onMutex)
}

// Listen begins a wait that something besides Wake can end. The caller selects
// on the bell, which Wake will ring, and then calls Unlisten.
func (p *Parker) Listen() *prim.Bell {
	bell := &p.needRare().bell
	if p.take(onBell) {
		bell.Ring() // Wake came first.
	}
	return bell
}

// Unlisten ends the wait that Listen began, given whether the caller heard the
// bell. It reports whether it took a wake-up.
func (p *Parker) Unlisten(heard bool) bool {
	if !heard {
		if p.state.CompareAndSwap(onBell-1, 0) {
			return false
		}
		p.rare.Get().bell.Wait() // Wake saw us listening, so its ring is on the way.
	}
	p.subtract(onBell)
	return true
}

func (p *Parker) needRare() *rare {
	if p.rare.Get() == nil {
		r := new(rare)
		r.bell.Init()
		r.mutex.Lock()
		p.rare.Set(r)
	}
	return p.rare.Get()
}
