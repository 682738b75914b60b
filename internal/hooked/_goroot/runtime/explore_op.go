package runtime

import (
	"internal/runtime/sys"
	"unsafe"
)

// An ExploreOp is a kind of operation.
type ExploreOp uint8

const (
	ExploreRead ExploreOp = iota
	ExploreWrite
	ExploreLock
	ExploreUnlock
	ExploreRLock
	ExploreRUnlock
	ExploreWait // on a sync.Cond or sync.WaitGroup
	ExplorePool
	ExploreSend
	ExploreReceive
	ExploreClose
	ExploreLen
	ExploreSelect
	ExploreSleep
	ExploreTimer
	ExploreYield
	ExploreSettle // synctest.Wait
	ExploreNow

	// These come after the event, and the last three with no stack.
	ExploreGo
	ExploreLocked
	ExploreRLocked
	ExploreFailed
)

// An ExploreVerdict is what becomes of an operation.
type ExploreVerdict uint8

const (
	ExploreIgnore ExploreVerdict = iota // it is no step
	ExploreGoOn
	ExplorePause // it waits for Resume
)

// exploring returns the caller's record, if its hooks are on.
//
//go:nosplit
func exploring() *ExploreG {
	gp := getg()
	if e := gp.explore; e != nil && !e.muted && gp.bubble != nil && gp.m.locks == 0 {
		return e
	}
	return nil
}

// Exploring reports whether the caller belongs to a run.
func Exploring() bool { return exploring() != nil }

// ExploreStep is the hook before an operation. It reports whether that is a step.
func ExploreStep(op ExploreOp, object uintptr) bool {
	return getg().explore != nil && exploreStep(op, object)
}

// exploreStep and exploreFatal can be reached from code that must have no write
// barrier, but do nothing there.
//
//go:yeswritebarrierrec
func exploreStep(op ExploreOp, object uintptr) bool {
	e := exploring()
	// With -race, go test -cover counts with atomics.
	if e == nil || firstmoduledata.covctrs <= object && object < firstmoduledata.ecovctrs {
		return false
	}
	var stack uint64
	if op <= ExploreGo {
		stack = exploreStack()
	}
	return ExploreVerdict(e.ask(exploreQuestion{about: exploreAboutOp, op: op, object: object, stack: stack})) != ExploreIgnore
}

func exploreChan(op ExploreOp, c *hchan) { ExploreStep(op, uintptr(unsafe.Pointer(c))) }

func (e *ExploreG) pause(state ExploreState) {
	e.State = state
	gopark(nil, nil, waitReasonCoroutine, traceBlockSynctest, 1)
}

//go:noinline
func exploreStack() (hash uint64) {
	var pcs [64]uintptr
	var n int
	if tracefpunwindoff() || getg().m.hasCgoOnStack() {
		n = callers(1, pcs[:])
	} else {
		n = fpTracebackPCs(unsafe.Pointer(getfp()), pcs[:])
	}
	for _, pc := range pcs[:n] {
		hash = sys.Bswap64((hash ^ uint64(pc)) * 0x9e3779b97f4a7c15)
	}
	return hash
}

// exploreSelect has a select poll first the ready case that the scheduler chooses.
func exploreSelect(cases []scase, order []uint16, nsends int) {
	e := exploring()
	if e == nil {
		return
	}
	n, ready := 0, 0
	for i, cas := range cases {
		if cas.c == nil {
			continue
		}
		order[n] = uint16(i)
		if cas.c.exploreReady(i < nsends) {
			order[n], order[ready] = order[ready], order[n]
			ready++
		}
		n++
	}
	if ready > 1 {
		i := e.ask(exploreQuestion{about: exploreAboutSelect, cases: ready})
		order[0], order[i] = order[i], order[0]
	}
}

// exploreReady reports whether a send, or a receive, would not block.
func (c *hchan) exploreReady(send bool) bool {
	lock(&c.lock)
	ready, partner := c.qcount > 0, c.sendq.first
	if send {
		ready, partner = c.qcount < c.dataqsiz, c.recvq.first
	}
	// A select that has been woken stays in its queues until it runs.
	for partner != nil && partner.isSelect && partner.g.selectDone.Load() != 0 {
		partner = partner.next
	}
	ready = ready || partner != nil || c.closed != 0
	unlock(&c.lock)
	return ready
}

// exploreSettle is synctest.Wait for a goroutine of a run, and false for any other.
func exploreSettle(b *synctestBubble) bool {
	if b.explore == nil {
		return false
	}
	ExploreStep(ExploreSettle, 0)
	b.incActive() // as synctest does for the waiter that it wakes
	return true
}

//go:yeswritebarrierrec
func (e *ExploreG) random() uint64 {
	return e.ask(exploreQuestion{about: exploreAboutRandom, stack: exploreStack()})
}

// ExploreSeed returns the seed for a map. One that is made outside a run must be the
// same in every process, or a run that ranged over it could not be replayed.
//
//go:linkname ExploreSeed internal/runtime/maps.exploreSeed
func ExploreSeed() uint64 {
	if e := exploring(); e != nil {
		return e.random()
	}
	return 0
}

// exploreTimerOrder returns what orders a fake timer among those of its instant.
func exploreTimerOrder() uint32 {
	r := getg().bubble.explore
	if r == nil {
		return cheaprand()
	}
	r.timerOrder = r.timerOrder*6364136223846793005 + 1442695040888963407
	return uint32(r.timerOrder >> 32)
}

// exploreTimer keeps t, which is being set, for NextTick.
func exploreTimer(t *timer) {
	if e := exploring(); e != nil && t.isChan && t.isFake && !t.explored {
		t.explored = true
		e.run.chanTimers = append(e.run.chanTimers, t)
	}
}

// ExplorePanicked tells the caller's scheduler of a panic that nobody is to handle.
// It reports false if the caller is in no run.
func ExplorePanicked(v any) bool { return exploreCrash("panic: ", v) != nil }

func exploreCrash(prefix string, v any) *ExploreG {
	e := exploring()
	if e != nil {
		e.muted = true
		message := prefix + e.run.scheduler.Describe(v)
		e.muted = false
		e.ask(exploreQuestion{about: exploreAboutCrash, message: message})
	}
	return e
}

// explorePanic and exploreFatal stop a goroutine of a run in place of the process.
func explorePanic(v any) {
	if e := exploreCrash("panic: ", v); e != nil {
		runningPanicDefers.Add(-1)
		e.pause(ExploreCrashed)
	}
}

//go:yeswritebarrierrec
func exploreFatal(message string) {
	if exploring() != nil {
		exploreCrash("fatal error: "+message, "").pause(ExploreCrashed)
	}
}
