package runtime

// The hooks in Go's scheduler. They run on the system stack.

// exploreGo starts a goroutine of a run, held. It reports false, having done
// nothing, for a parent that is in none.
func exploreGo(fn *funcval, parent *g, pc uintptr) bool {
	if parent.bubble == nil || parent.bubble.explore == nil {
		return false
	}
	gp := newproc1(fn, parent, pc, true, waitReasonCoroutine)
	if gp.bubble != nil { // The runtime's own goroutines are in no bubble.
		gp.explore = &ExploreG{ID: gp.goid, StartPC: gp.startpc, run: gp.bubble.explore, g: gp, held: true}
	}
	ready(gp, 0, true)
	return true
}

// exploreHold reports whether it has kept gp, which is being woken, for the root.
func exploreHold(gp *g) bool {
	e := gp.explore
	if e == nil || !e.held {
		return false
	}
	if r := e.run; r != exploreNoRun {
		lock(&r.mu)
		if r.first == 0 {
			r.first.set(gp)
		} else {
			r.last.ptr().explore.next.set(gp)
		}
		r.last.set(gp)
		unlock(&r.mu)
	}
	return true
}

// exploreParking returns the record of gp if its wait ends its turn. A wait for the
// collector or for I/O does not.
func exploreParking(gp *g) *ExploreG {
	e := gp.explore
	if e == nil || e.muted || gp.bubble == nil {
		return nil
	}
	switch why := gp.waitreason; {
	case why == waitReasonCoroutine: // pause has set the state.
	case why.isIdleInSynctest():
		e.State = ExploreBlocked
	case why.isMutexWait():
		e.State = ExploreBlockedMutex
	case why == waitReasonChanSend, why == waitReasonChanReceive, why == waitReasonSelect, why == waitReasonSyncWaitGroupWait:
		e.State = ExploreBlockedOpen
	default:
		return nil
	}
	e.held = true
	return e
}

// The methods below do nothing if e is nil.

// cancelPark undoes exploreParking.
func (e *ExploreG) cancelPark() {
	if e != nil {
		e.held = false
	}
}

// handBack ends e's turn.
func (e *ExploreG) handBack() {
	if e != nil && e.run.turn.CompareAndSwap(exploreGoroutinesTurn, exploreRootsTurn) {
		exploreRunNext(e.run.root)
	}
}

// moveTo makes gp, a coroutine, the goroutine of e.
func (e *ExploreG) moveTo(gp *g) {
	if e != nil {
		e.g, gp.explore = gp, e
	}
}

// exploreDetach takes gp's record from it.
func exploreDetach(gp *g) *ExploreG {
	e := gp.explore
	gp.explore = nil
	return e
}

func exploreExit(gp *g) {
	if e := exploreDetach(gp); e != nil {
		e.State = ExploreExited
		e.handBack()
	}
}
