package runtime

import (
	"internal/runtime/atomic"
	"internal/runtime/sys"
	"unsafe"
)

// An ExploreRun is a synctest bubble whose goroutines run one at a time. Its maker,
// the root, stays outside it and resumes them as it would coroutines. Nothing here
// decides anything: that is the Scheduler's job.
type ExploreRun struct {
	scheduler ExploreScheduler
	bubble    *synctestBubble
	root      *g
	turn      atomic.Uint32
	resumed   *ExploreG

	mu          mutex
	first, last guintptr // started or woken, and not yet taken by Woken

	chanTimers []*timer
	timerOrder uint64
}

// Whose turn it is.
const (
	exploreRootsTurn = iota
	exploreGoroutinesTurn
	exploreSchedulersTurn // on a goroutine's stack
	exploreInterrupted
)

// An ExploreG is a goroutine of a run, together with its iter.Pull coroutines.
type ExploreG struct {
	Data    any    // the scheduler's
	ID      uint64 // as in a stack trace
	StartPC uintptr
	State   ExploreState

	run   *ExploreRun
	g     *g
	next  guintptr
	held  bool // parked until the root resumes it, whoever wakes it
	muted bool // its hooks are off

	question exploreQuestion
}

// An ExploreState says why a goroutine has handed back to the root.
type ExploreState uint8

const (
	ExplorePaused       ExploreState = iota // its scheduler said so
	exploreAsking                           // the root is to answer its question
	ExploreBlocked                          // only its bubble can wake it
	ExploreBlockedMutex                     // on a sync.Mutex or sync.RWMutex
	ExploreBlockedOpen                      // on a channel or WaitGroup that is not its bubble's
	ExploreCrashed
	ExploreExited
)

var (
	exploreCurrent atomic.Pointer[ExploreRun]
	exploreSteps   atomic.Uint32
	exploreRuns    uint64

	// One bubble serves run after run, so that a channel or timer that lazy
	// initialisation made in one can be used in the next.
	exploreBubble *synctestBubble
)

// ExploreStart begins a run with one goroutine, which Woken returns. There is one
// run at a time.
func ExploreStart(s ExploreScheduler, seed uint64, main func()) *ExploreRun {
	if exploreBubble == nil {
		// Since it is always active, synctest never wakes anyone on its account.
		exploreBubble = &synctestBubble{id: bubbleGen.Add(1), active: 1}
		lockInit(&exploreBubble.mu, lockRankSynctest)
		lockInit(&exploreBubble.timers.mu, lockRankTimers)
	}
	root := getg()
	r := &ExploreRun{scheduler: s, bubble: exploreBubble, root: root, timerOrder: seed}
	r.bubble.explore, r.bubble.now = r, 946684800e9   // where synctest's clock starts
	r.bubble.waiting = false                          // A goroutine may have been discarded in synctest.Wait.
	startingStackSize = max(startingStackSize, 8<<10) // The scheduler's frames would outgrow less.
	exploreRuns++
	exploreCurrent.Store(r)
	pc := sys.GetCallerPC()
	systemstack(func() {
		root.bubble = r.bubble
		exploreGo(*(**funcval)(unsafe.Pointer(&main)), root, pc)
		root.bubble = nil
	})
	return r
}

// ExploreRunNumber tells the caller's run from every other.
func ExploreRunNumber() uint64 { return exploreRuns }

// End stops the run's timers, and orders all that it did before what the root does next.
func (r *ExploreRun) End() {
	exploreCurrent.Store(nil)
	if r.turn.Load() == exploreInterrupted {
		exploreBubble = nil // A goroutine is still running in it.
		return
	}
	ts := &r.bubble.timers
	for _, t := range r.chanTimers {
		t.when, t.explored = 0, false
	}
	for _, heaped := range ts.heap {
		t := heaped.timer
		t.lock()
		t.ts, t.when, t.state = nil, 0, 0
		t.unlock()
	}
	if raceenabled {
		raceacquireg(r.root, r.bubble.raceaddr())
		if ts.raceCtx != 0 {
			racectxend(ts.raceCtx)
		}
	}
	*ts = timers{mu: ts.mu}
}

// Woken returns the next goroutine that has been started or woken, or nil.
func (r *ExploreRun) Woken() *ExploreG {
	if atomic.Loaduintptr((*uintptr)(&r.first)) == 0 {
		return nil
	}
	lock(&r.mu)
	e := r.first.ptr().explore
	r.first, e.next = e.next, 0
	unlock(&r.mu)
	return e
}

// Resume runs e until it pauses, blocks or ends. It reports false if
// ExploreInterrupt came first.
func (r *ExploreRun) Resume(e *ExploreG) bool {
	exploreSteps.Add(1)
	r.resumed = e
	for {
		gopark(exploreDispatch, unsafe.Pointer(r), waitReasonSynctestRun, traceBlockSynctest, 1)
		if r.turn.Load() == exploreInterrupted {
			return false
		}
		if e.State != exploreAsking {
			return true
		}
		if e.State = ExplorePaused; !e.answer() {
			return true
		}
	}
}

func exploreDispatch(_ *g, run unsafe.Pointer) bool {
	r := (*ExploreRun)(run)
	r.resumed.held = false
	r.turn.Store(exploreGoroutinesTurn)
	exploreRunNext(r.resumed.g)
	return true
}

// exploreRunNext gives this processor to gp. Waking another would only slow that.
func exploreRunNext(gp *g) {
	tracer := traceAcquire()
	casgstatus(gp, _Gwaiting, _Grunnable)
	if tracer.ok() {
		tracer.GoUnpark(gp, 0)
		traceRelease(tracer)
	}
	runqput(getg().m.p.ptr(), gp, true)
}

// ExploreSteps returns a number that changes with every step.
func ExploreSteps() uint32 { return exploreSteps.Load() }

// ExploreInterrupt ends the wait in Resume, if there is one. The goroutine stops for
// good at its next hook.
func ExploreInterrupt() {
	if r := exploreCurrent.Load(); r != nil && r.turn.CompareAndSwap(exploreGoroutinesTurn, exploreInterrupted) {
		goready(r.root, 0)
	}
}

// Discard gives up on e, which is not running, and frees its stack without running
// its deferred calls. A lock's queue may still point to its g, so that is never reused.
func (r *ExploreRun) Discard(e *ExploreG) {
	gp := e.g
	if raceenabled {
		racereleasemergeg(gp, r.bubble.raceaddr())
	}
	e.Data, e.run = nil, exploreNoRun
	if gp.lockedm != 0 {
		return // Its OS thread waits for it.
	}
	systemstack(func() {
		for s := gp.waiting; s != nil; s = s.waitlink {
			if c := s.c.get(); c != nil {
				lock(&c.lock)
				c.sendq.exploreRemove(s)
				c.recvq.exploreRemove(s)
				unlock(&c.lock)
			}
			s.elem.set(nil)
		}
		casgstatus(gp, _Gwaiting, _Gdead)
		gp.bubble = nil
		sched.ngsys.Add(1) // NumGoroutine leaves it out.
		gp.waiting, gp._defer, gp._panic, gp.param, gp.timer, gp.sched.ctxt = nil, nil, nil, nil, nil, nil
		gcController.addScannableStack(getg().m.p.ptr(), -int64(gp.stack.hi-gp.stack.lo))
		stackfree(gp.stack)
		gp.stack = stack{}
		if raceenabled {
			racectxend(gp.racectx)
		}
	})
}

// exploreRemove takes s out of q, if it is there.
func (q *waitq) exploreRemove(s *sudog) {
	for at := q.first; at != nil; at = at.next {
		if at == s {
			q.dequeueSudoG(s)
			return
		}
	}
}

// exploreNoRun is the run of discarded goroutines, which keep no real one alive.
var exploreNoRun = new(ExploreRun)

// Now returns the bubble's time, in nanoseconds since 1970.
func (r *ExploreRun) Now() int64 { return r.bubble.now }

// NextTimer returns the time of the next timer that would wake or start a
// goroutine, or 0.
func (r *ExploreRun) NextTimer() int64 { return r.bubble.timers.wakeTime() }

// NextTick is NextTimer, counting also the timers whose channels nobody waits on.
func (r *ExploreRun) NextTick() int64 {
	next, pending := r.NextTimer(), r.chanTimers[:0]
	for _, t := range r.chanTimers {
		if t.when > r.bubble.now && (next == 0 || t.when < next) {
			next = t.when
		}
		if t.explored = t.when != 0; t.explored {
			pending = append(pending, t)
		}
	}
	r.chanTimers = pending
	return next
}

// SetClock sets the bubble's time, and fires the timers that are due.
func (r *ExploreRun) SetClock(now int64) {
	r.bubble.now = now
	systemstack(func() {
		// Without a current goroutine, a timer's takes its race context from the timer.
		mp := getg().m
		mp.curg = nil
		r.bubble.timers.check(now, r.bubble)
		mp.curg = r.root
	})
}

// ExploreLibrary is filled in by jthreads, if the program has it.
var ExploreLibrary struct {
	Dirs []string // of its sources, each with a final slash

	// Thread returns the thread of a goroutine, or nil. It takes no lock.
	Thread func(goroutine uint64) ExploreThread
}

// An ExploreOwner is a thread or goroutine that another waits for.
type ExploreOwner interface {
	// Key is its goroutine's ID, once it has run, unless it is an attached thread.
	Key() uint64
}

// An ExploreThread is a thread of jthreads.
type ExploreThread interface {
	ExploreOwner
	Name() string // "" for a plain goroutine that nobody has named
	IsDaemon() bool

	// Wait returns its state and what it waits for, or "" if it is in none of the
	// library's waits, and the owner of that lock, or the thread that it joins.
	Wait() (state, what string, owner ExploreOwner)

	// Abandon is told that it will never run again.
	Abandon()
}
