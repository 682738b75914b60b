package thread

import (
	"sync"
	"time"

	"github.com/jthreads/jthreads/internal/list"
	"github.com/jthreads/jthreads/internal/prim"
)

// waiting is the part of a Thread that its waits use. It is half of the record, and
// a short task or an adopted request often never waits, so the first wait makes it.
type waiting struct {
	nextCharge prim.Var[uint32] // see ChargeQueue; it shares a word with kind

	// The current wait. Other threads read it only through Observe.
	kind    prim.Var[Kind]
	blocker prim.Var[any]
	lock    prim.Var[Lock]
	episode prim.Var[uint64]

	entryNode, waitNode list.Node[Thread]
	due                 prim.Var[time.Duration] // see Overdue
	extra               prim.Var[*waitExtra]
}

// waitExtra holds what only some threads' waits need. The thread makes it.
type waitExtra struct {
	alarm   alarm
	parcels prim.Var[*parcel]
}

// waits is for use once a wait has been prepared.
func (t *Thread) waits() *waiting { return t.waiting.Get() }

// needWaits is for use before that, by t itself.
func (t *Thread) needWaits() *waiting {
	w := t.waiting.Get()
	if w == nil {
		w = new(waiting)
		w.entryNode.Init(t)
		w.waitNode.Init(t)
		t.waiting.Set(w)
	}
	return w
}

func (t *Thread) needExtra() *waitExtra {
	if t.needWaits().extra.Get() == nil {
		x := new(waitExtra)
		x.alarm.late.Init()
		t.waits().extra.Set(x)
	}
	return t.waits().extra.Get()
}

// EntryNode returns t's place in the queue for a monitor.
func (t *Thread) EntryNode() *list.Node[Thread] { return &t.waits().entryNode }

// WaitNode returns t's place in any other queue. A waiter that gives up on a
// monitor's wait set is in both for a while.
func (t *Thread) WaitNode() *list.Node[Thread] { return &t.needWaits().waitNode }

// Block is how a thread waits. t, which must be the caller, shows why, unlocks
// held if that is not nil, and sleeps until [Thread.Claim] or its terms end the
// wait. It returns RUNNABLE, and reports whether it was claimed. The interrupt
// flag is left for [Terms.Check].
//
// Claim ends whichever wait is open. So t must have put itself where its waker
// will look under held, and if it was not claimed must take itself out again,
// under held, before it goes on to another wait.
func (t *Thread) Block(why Reason, terms Terms, held sync.Locker) (claimed bool) {
	return block(t, why, terms, held, (*Thread).beginBlock, (*Thread).sleepIfDue, (*Thread).endBlock)
}

func (t *Thread) beginBlock(why Reason, terms Terms, held sync.Locker) progress {
	prepared := t.Prepare(why, terms)
	if held != nil {
		held.Unlock()
	}
	if !prepared {
		return progress{refused: true}
	}
	return t.beginAwait(terms)
}

func (t *Thread) endBlock(p progress) (claimed bool) {
	if p.refused {
		return false
	}
	claimed = t.endAwait(p)
	t.Resume()
	return claimed
}

// Prepare, Await and Resume are the steps of Block. They are apart for a monitor,
// which is queued for and competed for under one status, and for a select.

// Prepare begins a wait. It reports false, having changed nothing, if a flag or
// permit is there that would end it.
func (t *Thread) Prepare(why Reason, terms Terms) bool {
	w := t.needWaits()
	w.kind.Set(why.Kind)
	w.blocker.Set(why.Blocker)
	w.lock.Set(why.Lock)
	w.episode.Set(w.episode.Get() + 1)
	if why.Lock != nil {
		t.trace(MayWait, 0)
	}
	wait := waitWord(why.Kind, terms)
	if !t.state.prepare(wait) {
		t.state.clear(timedOut)
		t.forgetReason()
		return false
	}
	t.trace(WaitBegan, wait)
	return true
}

// Await blocks until t is woken or its terms end the wait, and reports whether it
// has been claimed.
func (t *Thread) Await(terms Terms) (claimed bool) {
	return await(t, terms, (*Thread).beginAwait, (*Thread).sleepIfDue, (*Thread).endAwait)
}

// Resume makes t RUNNABLE after a wait that is no longer open.
func (t *Thread) Resume() {
	w := t.state.resume()
	if w.has(pinned) {
		t.awaitObserver()
	}
	if w.has(charged) { // It took a monitor on its way to sleep.
		t.state.clear(charged)
		t.parker.Wait()
	}
	t.trace(WaitEnded, 0)
	t.forgetReason()
}

// TimedOut reports whether its timeout ended the last wait of t, the caller.
func (t *Thread) TimedOut() bool { return t.state.load().has(timedOut) }

func (t *Thread) forgetReason() {
	t.waits().blocker.Set(nil)
	t.waits().lock.Set(nil)
}

// Claim ends t's wait in favour of the awaited event, and reports false if
// something else has ended it already. After true, t is owed one Wake.
func (t *Thread) Claim() bool { return t.state.settle(signalled) }

// Requeue is Claim for a thread in a wait set, which sleeps on as one that wants
// its lock back.
func (t *Thread) Requeue() bool {
	if !t.Claim() {
		return false
	}
	t.Relock()
	if Profiling() {
		t.charge() // for the wait from here on
	}
	return true
}

// Relock tells the tracer that t has left a wait set, and wants its lock back.
func (t *Thread) Relock() { t.trace(WaitRelocks, 0) }

// Requeued reports whether t sleeps on after a Requeue, and so is owed a Wake.
func (t *Thread) Requeued() bool { return t.state.load().has(signalled | relocks) }

// Wake delivers the wake-up that t is owed.
func (t *Thread) Wake() { t.parker.Wake() }

// Signal is Claim and, if that succeeds, Wake.
func (t *Thread) Signal() bool {
	if !t.Claim() {
		return false
	}
	t.Wake()
	return true
}
