package locks

import (
	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/thread"
	"github.com/jthreads/jthreads/internal/waitq"
	"github.com/jthreads/jthreads/jthread"
)

// A line is the queue of a Synchronizer. Only the user's rule knows whether a thread
// can go on, and only that thread may run it. So nothing is handed over: a signal
// wakes the first thread to try.
//
// While it tries it is out of waiters, since its rule may wait for something else,
// but it is still first. A signal that comes meanwhile is kept, for it to try again
// or to pass on.
type line struct {
	// A thread is published here before it tries, and a release changes the state
	// before it looks here. So one of them sees the other.
	first prim.Pointer[thread.Thread]

	mu        waitq.Mutex
	trying    prim.Var[bool]    // first is awake
	signalled prim.Var[bool]    // and the state may have changed since it looked
	waiters   waitq.Queue[bool] // whether the waiter wants to share
}

// await is a whole call that waits until try succeeds.
func (l *line) await(self thread.Lock, terms thread.Terms, shares bool, try func() bool) (bool, error) {
	if err := terms.Check(); err != nil {
		return false, err
	}
	if ok := try(); ok || terms.Expired() {
		return ok, nil
	}
	t, why := thread.Current(), forLock(self)
	terms = terms.Start()
	if l.mu.Lock(); l.first.Load() == nil {
		l.first.Store(t)
		l.trying.Set(true)
		l.mu.Unlock()
	} else if _, woken := l.waiters.Wait(t, &l.mu, why, terms, shares); !woken {
		l.signal() // t may have become first, and so have held back the next.
		return false, t.Check(terms)
	}
	return l.tryAsFirst(t, why, terms, shares, try)
}

// tryAsFirst is the rest of await, once t is first and awake.
func (l *line) tryAsFirst(t *thread.Thread, why thread.Reason, terms thread.Terms, shares bool, try func() bool) (acquired bool, err error) {
	awake := true
	defer func() {
		if awake {
			l.leave(acquired, shares)
		}
	}()
	for !try() {
		if err := t.Check(terms); err != nil || terms.Expired() {
			return false, err
		}
		if l.mu.Lock(); l.signalled.Get() {
			l.signalled.Set(false)
			l.mu.Unlock()
			continue
		}
		l.trying.Set(false)
		if _, awake = l.waiters.WaitAtFront(t, &l.mu, why, terms, shares); !awake {
			l.signal()
			return false, t.Check(terms)
		}
	}
	return true, nil
}

// leave takes out the first thread, which is awake. The next one sleeps on only if
// that has acquired what it cannot share, and nothing has been released meanwhile.
func (l *line) leave(acquired, shares bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.trying.Set(false)
	if !acquired || l.signalled.Get() || shares && l.waiters.Len() > 0 && l.waiters.Front() {
		l.wakeFirst()
	} else {
		l.first.Store(l.waiters.Oldest())
	}
}

// signal has the first thread, if there is one, try again.
func (l *line) signal() {
	if l.first.Load() == nil {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.trying.Get() {
		l.signalled.Set(true)
	} else {
		l.wakeFirst()
	}
}

func (l *line) wakeFirst() {
	t := l.waiters.Oldest()
	for t != nil && !l.waiters.GrantFront(&l.mu, false) {
		t = l.waiters.Oldest()
	}
	l.first.Store(t)
	l.trying.Set(t != nil)
	l.signalled.Set(false)
}

func (l *line) threads() []*jthread.Thread {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.trying.Get() {
		return listThreads(l.first.Load(), l.waiters.Threads())
	}
	return listThreads(nil, l.waiters.Threads())
}
