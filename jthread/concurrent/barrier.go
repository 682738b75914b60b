package concurrent

import (
	"context"
	"errors"
	"time"

	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/race"
	"github.com/jthreads/jthreads/internal/thread"
	"github.com/jthreads/jthreads/internal/waitq"
)

// ErrBrokenBarrier is returned to the parties of a [CyclicBarrier] that another
// party has broken, or that is reset while they wait.
//
// Java: BrokenBarrierException.
var ErrBrokenBarrier = errors.New("barrier is broken")

// A CyclicBarrier makes threads wait until a number of them have arrived, round
// after round. Either all the parties of a round pass, or none does. Each arrival
// happens before the barrier's action, and that before any party passes. Get one
// from [NewCyclicBarrier].
//
// Java: CyclicBarrier.
type CyclicBarrier struct {
	arrivals, trips race.Edge

	parties prim.Var[int]
	action  prim.Var[func() error]

	gate    waitq.Gate // closed while the action runs
	round   prim.Var[uint64]
	arrived prim.Var[int]
	broken  prim.Var[bool]

	// The last party moves the others to passing, where they can no longer give up.
	// Their reply is whether the barrier tripped.
	waiting, passing waitq.Queue[bool]
}

// NewCyclicBarrier returns a barrier for the given number of parties. It panics if
// that is less than 1.
//
// The last party to arrive runs action, unless that is nil, before anyone passes.
// If it fails or panics, that party gets the error or panic and the barrier breaks.
// It must call no method of the barrier but Parties, NumberWaiting and IsBroken.
// The others wait until it has finished, whatever their timeouts.
//
// Java: new CyclicBarrier(int, Runnable).
func NewCyclicBarrier(parties int, action func() error) *CyclicBarrier {
	if parties < 1 {
		panic(thread.Misuse(thread.ErrIllegalArgument, "NewCyclicBarrier: %d parties is less than 1", parties))
	}
	b := new(CyclicBarrier)
	b.parties.Set(parties)
	b.action.Set(action)
	return b
}

// Await waits until all the parties have arrived. It returns the number that were
// still missing after the caller: Parties()-1 for the first, and 0 for the last.
//
// An interrupt, on entry too, ends it with jthread.ErrInterrupted and breaks the
// barrier. If that is broken already it returns [ErrBrokenBarrier], and keeps the
// flag. Once the action has begun, an interrupt only sets the flag.
//
// Java: CyclicBarrier.await().
func (b *CyclicBarrier) Await() (index int, err error) {
	index, _, err = b.await(thread.Terms{})
	return index, err
}

// AwaitContext is [CyclicBarrier.Await], but also ends with ctx, which breaks the
// barrier, and returns its error.
//
// Java: CyclicBarrier.await(), with a second way to cancel it.
func (b *CyclicBarrier) AwaitContext(ctx context.Context) (index int, err error) {
	index, _, err = b.await(thread.Until(ctx, "AwaitContext"))
	return index, err
}

// AwaitTimeout is [CyclicBarrier.Await] for at most d, and reports whether the caller
// passed. A timeout breaks the barrier.
//
// Java: CyclicBarrier.await(long, TimeUnit).
func (b *CyclicBarrier) AwaitTimeout(d time.Duration) (index int, tripped bool, err error) {
	return b.await(thread.After(d))
}

func (b *CyclicBarrier) await(terms thread.Terms) (index int, tripped bool, err error) {
	if b.Parties() == 0 {
		panic(thread.Misuse(thread.ErrIllegalArgument, "the CyclicBarrier was not made by NewCyclicBarrier"))
	}
	t, cancelled := thread.Current(), terms.Err() != nil
	b.enter()
	switch {
	case b.broken.Get():
		b.gate.Unlock()
		return 0, false, ErrBrokenBarrier
	case cancelled || t.IsInterrupted():
		b.endRound(false)
		b.gate.Unlock()
		return 0, false, t.Check(terms)
	}
	b.arrivals.Release()
	b.arrived.Set(b.arrived.Get() + 1)
	round, index := b.round.Get(), b.Parties()-b.arrived.Get()
	if index == 0 && b.holdParties() {
		err = b.trip()
		return 0, err == nil, err
	}

	why := thread.Reason{Kind: thread.OnCondition, Blocker: b, Lock: (*barrierView)(b)}
	switch tripped, answered := b.waiting.Wait(t, &b.gate, why, terms, false); {
	case tripped:
		b.trips.Acquire()
		return index, true, nil
	case !answered && b.breakRound(round):
		return 0, false, t.Check(terms)
	}
	return 0, false, ErrBrokenBarrier
}

// holdParties keeps the waiters from giving up, and reports false if one has already.
// That one is about to break the barrier.
func (b *CyclicBarrier) holdParties() bool {
	for b.waiting.Len() > 0 {
		b.waiting.Transfer(&b.passing)
	}
	return b.passing.Len() == b.Parties()-1
}

// trip runs the action, ends the round as that went, and unlocks b.
func (b *CyclicBarrier) trip() (err error) {
	b.arrivals.Acquire()
	action, tripped := b.action.Get(), false
	defer func() {
		b.endRound(tripped)
		b.gate.Unlock()
	}()
	if action != nil {
		b.gate.Close()
		defer b.gate.Open()
		err = action()
	}
	b.trips.Release()
	tripped = err == nil
	return err
}

// breakRound breaks b for a party that has given up, and reports false if something
// else has ended its round first.
func (b *CyclicBarrier) breakRound(round uint64) bool {
	b.gate.Lock()
	defer b.gate.Unlock()
	if b.round.Get() != round {
		return false
	}
	b.endRound(false)
	return true
}

// endRound answers the parties, and leaves b ready for the next ones or broken.
func (b *CyclicBarrier) endRound(tripped bool) {
	b.passing.GrantAll(&b.gate.Mutex, tripped)
	b.waiting.GrantAll(&b.gate.Mutex, tripped)
	b.round.Set(b.round.Get() + 1)
	b.arrived.Set(0)
	b.broken.Set(!tripped)
}

// enter locks b once no action is running.
func (b *CyclicBarrier) enter() {
	b.gate.Lock()
	b.gate.Pass(b, atOnce)
}

// Reset makes b as it was when new. Parties that are waiting get [ErrBrokenBarrier],
// unless their action has begun: then Reset waits for it, and comes after it.
//
// Java: CyclicBarrier.reset.
func (b *CyclicBarrier) Reset() {
	b.enter()
	defer b.gate.Unlock()
	b.endRound(false)
	b.broken.Set(false)
}

// IsBroken reports whether a party has broken b since it was made or reset.
//
// Java: CyclicBarrier.isBroken.
func (b *CyclicBarrier) IsBroken() bool {
	b.gate.Lock()
	defer b.gate.Unlock()
	return b.broken.Get()
}

// Parties returns the number of threads that trip b.
//
// Java: CyclicBarrier.getParties.
func (b *CyclicBarrier) Parties() int { return b.parties.Get() }

// NumberWaiting returns the number of parties that have arrived in this round, which
// during the action is all of them.
//
// Java: CyclicBarrier.getNumberWaiting.
func (b *CyclicBarrier) NumberWaiting() int {
	b.gate.Lock()
	defer b.gate.Unlock()
	return min(b.arrived.Get(), b.Parties())
}

// A barrierView is a CyclicBarrier as what its passing parties wait for. As in Java,
// deadlock detection does not follow them to the action.
type barrierView CyclicBarrier

func (v *barrierView) OwnerKey() thread.Key { return 0 }
func (v *barrierView) Public() any          { return (*CyclicBarrier)(v) }
