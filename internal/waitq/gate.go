package waitq

import (
	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/thread"
)

// A Gate is the guard of a synchroniser that calls the user's code. That code may
// block or panic, so it cannot run under a [Mutex]. Its caller closes the gate
// instead, which unlocks the mutex and keeps the state to itself. Other calls wait
// for the gate as they would for anything else, and waiters can still give up.
//
// Every Unlock of an open gate wakes one thread, which competes with newcomers, and
// after a few losses is given its turn outright. The zero value is open.
type Gate struct {
	Mutex  Mutex
	closed prim.Var[bool]
	turns  Queue[bool] // whether the waiter must have the next turn
}

// MaxLosses is how often a thread may be woken in vain before it is handed what it
// competes for.
const MaxLosses = 3

// Lock locks the mutex, whether or not the gate is closed.
func (g *Gate) Lock() { g.Mutex.Lock() }

// Unlock unlocks the mutex.
func (g *Gate) Unlock() {
	if g.turns.Len() > 0 && !g.Closed() {
		starving, _ := g.turns.Grant(&g.Mutex, false)
		g.closed.Set(starving)
	}
	g.Mutex.Unlock()
}

// Idle reports whether the gate is open, and nobody waits for it.
func (g *Gate) Idle() bool { return !g.closed.Get() && g.turns.len.Get() == 0 }

// UnlockIdle is a quicker Unlock, for a caller that found the gate idle and has
// granted nobody.
func (g *Gate) UnlockIdle() { g.Mutex.mu.Unlock() }

// Closed reports whether another thread has the state to itself.
func (g *Gate) Closed() bool { return g.closed.Get() }

// Pass waits until the gate is open, and reports false if an interrupt or a context
// comes first. No timeout does, since that would claim something of the state
// without having seen it. The mutex is locked on entry and on return.
func (g *Gate) Pass(blocker any, terms thread.Terms) bool {
	return !g.Closed() || g.await(blocker, terms.Untimed())
}

func (g *Gate) await(blocker any, terms thread.Terms) bool {
	for round, spun := 1, true; spun; round++ { // from 1, as in Lock
		g.Mutex.Unlock()
		spun = prim.Spin(round)
		if !spun {
			thread.Current() // Adoption is too slow to do under the mutex.
		}
		if g.Lock(); !g.Closed() {
			return true
		}
	}
	t, why := thread.Current(), thread.Reason{Blocker: blocker}
	_, woken := g.turns.Wait(t, g, why, terms, false)
	g.Lock()
	for losses := 1; woken && g.Closed(); losses++ {
		starving := losses >= MaxLosses
		_, woken = g.turns.WaitAtFront(t, g, why, terms, starving)
		if g.Lock(); woken && starving {
			g.closed.Set(false)
		}
	}
	return woken
}

// Close closes the gate, which the caller has passed, and unlocks the mutex.
func (g *Gate) Close() {
	g.closed.Set(true)
	g.Mutex.Unlock()
}

// Open undoes Close, and so locks the mutex.
func (g *Gate) Open() {
	g.Lock()
	g.closed.Set(false)
}
