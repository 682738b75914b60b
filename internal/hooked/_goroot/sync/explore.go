package sync

import (
	"internal/race"
	"runtime"
	"unsafe"
)

const (
	opRead    = runtime.ExploreRead
	opWrite   = runtime.ExploreWrite
	opLock    = runtime.ExploreLock
	opLocked  = runtime.ExploreLocked
	opUnlock  = runtime.ExploreUnlock
	opRLock   = runtime.ExploreRLock
	opRLocked = runtime.ExploreRLocked
	opRUnlock = runtime.ExploreRUnlock
	opWait    = runtime.ExploreWait
)

func explore[T any](op runtime.ExploreOp, p *T) bool {
	return runtime.ExploreStep(op, uintptr(unsafe.Pointer(p)))
}

// A runPool is what a Pool holds for a run. It starts each run empty and never drops
// anything. Where its use is no step, as in package fmt, it keeps nothing, and so
// hides no race.
type runPool struct {
	number uint64
	items  []any
}

// ofRun returns the caller's run's part of p, or nil if it is to keep nothing.
func (p *Pool) ofRun() *runPool {
	if !explore(runtime.ExplorePool, p) {
		return nil
	}
	if n := runtime.ExploreRunNumber(); p.run == nil || p.run.number != n {
		p.run = &runPool{number: n}
	}
	return p.run
}

func (p *Pool) explorePut(x any) {
	if r := p.ofRun(); r != nil && x != nil {
		race.ReleaseMerge(poolRaceAddr(x))
		r.items = append(r.items, x)
	}
}

func (p *Pool) exploreGet() (x any) {
	if r := p.ofRun(); r != nil && len(r.items) > 0 {
		last := len(r.items) - 1
		x, r.items = r.items[last], r.items[:last]
		race.Acquire(poolRaceAddr(x))
	} else if p.New != nil {
		x = p.New()
	}
	return x
}
