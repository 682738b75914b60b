package thread

import (
	"cmp"
	"context"
	"time"

	"github.com/jthreads/jthreads/internal/list"
	"github.com/jthreads/jthreads/internal/park"
	"github.com/jthreads/jthreads/internal/prim"
)

// waiting is the part of a Thread that its waits use. Other threads read it only
// through Observe.
type waiting struct {
	parker  park.Parker
	blocker prim.Var[any]
	lock    prim.Var[Lock]
	episode prim.Var[uint64]

	entryNode, waitNode list.Node[Thread]
}

func (t *Thread) initWaiting() {
	t.parker.Init()
	t.entryNode.Init(t)
	t.waitNode.Init(t)
}

// EntryNode returns t's place in the queue for a monitor.
func (t *Thread) EntryNode() *list.Node[Thread] { return &t.entryNode }

// WaitNode returns t's place in any other queue. A waiter that gives up on a
// monitor's wait set is in both for a while.
func (t *Thread) WaitNode() *list.Node[Thread] { return &t.waitNode }

// Every wait in the library is these steps, taken by the waiting thread:
//
//	Prepare   show the waiting status, unless already interrupted
//	          (the caller makes t findable by whoever will Signal it)
//	Await     block until signalled, interrupted, cancelled or timed out
//	          (if not signalled, the caller makes t unfindable again)
//	Resume    be RUNNABLE, and forget the blocker
//	Cause     if not signalled, say why
//
// Signal ends whichever wait is open, so a waker must find t under a lock that
// t takes before it goes on to another wait.

// A Limit says when a wait gives up. The zero value never does. It is kept to
// four words so that it stays in registers.
type Limit struct {
	ctx     context.Context
	done    <-chan struct{} // read early: ctx is the user's code, and may itself wait
	timeout time.Duration   // 0 for none, negative if it has expired
}

// After returns the limit of a wait that lasts at most d.
func After(d time.Duration) Limit { return Limit{}.orAfter(d) }

func (l Limit) orAfter(d time.Duration) Limit {
	l.timeout = cmp.Or(d, -1)
	return l
}

// Until returns the limit of a wait that ends with ctx. It panics, naming the
// public call op, if ctx is nil.
func Until(ctx context.Context, op string) Limit {
	CheckContext(ctx, op)
	return Limit{ctx: ctx, done: ctx.Done()}
}

// None reports whether l never gives up.
func (l Limit) None() bool { return l.done == nil && l.timeout == 0 }

// Timeout returns l's timeout, and whether it has one.
func (l Limit) Timeout() (time.Duration, bool) { return l.timeout, l.timed() }

func (l Limit) timed() bool { return l.timeout != 0 }

// Expired reports whether l is a timeout that allows no waiting.
func (l Limit) Expired() bool { return l.timeout < 0 }

// Err returns the error of l's context, if it has one.
func (l Limit) Err() error {
	if l.ctx == nil {
		return nil
	}
	return l.ctx.Err()
}

// A Lock is something with one owner that a thread can wait for. Dumps and
// deadlock detection follow it.
type Lock interface {
	// OwnerKey returns the owner's key, or 0. It must not block.
	OwnerKey() Key
}

// Prepare begins a wait of kind k. Observers see blocker and lock, either of
// which may be nil. It reports false, having changed nothing, if the wait is
// interruptible and the flag is set. t must be the caller.
func (t *Thread) Prepare(k Kind, blocker any, lock Lock) bool {
	t.blocker.Set(blocker)
	t.lock.Set(lock)
	t.episode.Set(t.episode.Get() + 1)
	if t.state.prepare(k) {
		return true
	}
	t.Resume()
	return false
}

// Await blocks until the prepared wait is settled, and reports whether the
// awaited event did it. t must be the caller.
//
// After a goroutine switch the processor mispredicts every return, so the
// hottest callers save this frame: with no limit, it is AwaitWake and Signalled.
func (t *Thread) Await(limit Limit) bool {
	if limit.None() {
		t.parker.Wait()
	} else if !t.wokenWithin(limit) {
		t.giveUp()
	}
	return t.Signalled()
}

// Signalled reports whether the awaited event settled t's wait.
func (t *Thread) Signalled() bool { return t.state.load().has(signalled) }

// wokenWithin reports whether t took a wake-up before the limit.
func (t *Thread) wokenWithin(limit Limit) bool {
	return !limit.Expired() && t.parker.Unlisten(t.parker.Listen().WaitLimit(limit.timeout, limit.done))
}

// giveUp settles t's own wait.
func (t *Thread) giveUp() {
	if !t.state.settle(0) {
		// A waker got there first. It wins, and its wake-up must not be left
		// for the next wait.
		t.parker.Wait()
	}
}

// Resume ends a wait that is no longer open. t must be the caller.
func (t *Thread) Resume() {
	if t.state.resume().has(pinned) {
		t.awaitObserver()
	}
	t.blocker.Set(nil)
	t.lock.Set(nil)
}

// Cause returns why a wait ended without its event, or cannot begin:
// ErrInterrupted, clearing the flag; else the context's error; else nil, for a
// timeout. t must be the caller.
func (t *Thread) Cause(limit Limit) error {
	if t.TakeInterrupt() {
		return ErrInterrupted
	}
	return limit.Err()
}

// Claim settles t's wait in favour of the awaited event, and reports false if
// something else has settled it already. After true, t is owed one Wake.
func (t *Thread) Claim() bool { return t.state.settle(signalled) }

// Wake delivers the wake-up that t is owed.
func (t *Thread) Wake() { t.parker.Wake() }

// AwaitWake blocks until Wake. t must be the caller.
func (t *Thread) AwaitWake() { t.parker.Wait() }

// Signal is Claim and, if that succeeds, Wake.
func (t *Thread) Signal() bool {
	if !t.Claim() {
		return false
	}
	t.Wake()
	return true
}
