package main

import (
	"sync/atomic"

	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/locksupport"
)

// A FairLock admits threads in the order they asked. It is a CLH queue lock:
// each thread takes a ticket, and parks until the one before is released.
// The zero value is unlocked. It is not reentrant.
type FairLock struct {
	last atomic.Pointer[ticket]
	held *ticket // guarded by the lock
}

type ticket struct {
	released  atomic.Bool
	successor atomic.Pointer[jthread.Thread]
}

// Lock waits for the caller's turn. An interrupt only sets its flag.
func (l *FairLock) Lock() {
	mine := new(ticket)
	if previous := l.last.Swap(mine); previous != nil {
		l.await(previous)
	}
	l.held = mine
}

func (l *FairLock) await(previous *ticket) {
	self, interrupted := jthread.Current(), false
	// Either Unlock sees the successor, or the loop sees the release. An Unpark
	// that falls between the check and Park is not lost: it leaves a permit.
	previous.successor.Store(self)
	for !previous.released.Load() {
		locksupport.Park(l)
		// Park would not block again while the flag is set.
		interrupted = jthread.Interrupted() || interrupted
	}
	if interrupted {
		self.Interrupt()
	}
}

// Unlock admits the next thread.
func (l *FairLock) Unlock() {
	mine := l.held
	mine.released.Store(true)
	locksupport.Unpark(mine.successor.Load()) // Nil is allowed.
}
