package thread

import (
	"runtime"

	"github.com/jthreads/jthreads/internal/goid"
	"github.com/jthreads/jthreads/internal/prim"
)

// A goroutine gives no sign when it exits, so the records of adopted ones are
// reclaimed by listing every goroutine, which stops the world for a time
// proportional to their number. A sweep therefore waits until the records
// outnumber the goroutines by sweepRatio: it is then sure to free most of them,
// and its cost per adoption is constant.
const (
	sweepRatio = 8
	sweepFloor = 4096
)

var (
	adoptedCount prim.Uint64 // of those in the goroutine table
	sweeping     prim.Uint32
)

// adopt makes a thread of goroutine id, which is the caller.
func adopt(id goid.ID) *Thread {
	t := newThread(rootGroup, NormPriority)
	t.adopted.Set(true)
	t.immortal.Set(goid.RuntimeOwned())
	t.key.Set(Key(id))
	t.goid.Store(uint64(id))
	t.state.start()
	goroutines.replace(id, nil, t)

	n := adoptedCount.Load()
	if n > sweepFloor && n > sweepFloor+sweepRatio*uint64(runtime.NumGoroutine()) && sweeping.CompareAndSwap(0, 1) {
		sweep()
		sweeping.Store(0)
	}
	return t
}

// sweep ends the adopted threads whose goroutines have exited.
func sweep() {
	// The records are listed first, so one that is missing from the later list
	// of goroutines has exited, and is not merely new.
	candidates := goroutines.adopted()
	running := make(map[goid.ID]bool, runtime.NumGoroutine())
	for id := range goid.Stacks() {
		running[id] = true
	}
	for _, t := range candidates {
		if !running[t.Goroutine()] && !t.immortal.Get() {
			goroutines.replace(t.Goroutine(), t, nil)
			t.dropLocalsOfExited()
			t.state.terminate()
		}
	}
}

// dropLocalsOfExited frees the locals of a goroutine that has exited. Stopping
// the world put this after their last use, but the race detector cannot see that.
//
//go:norace
func (t *Thread) dropLocalsOfExited() { t.locals.Set(nil) }

// Adopted returns the adopted threads, in no order, less those that Attach has
// set aside. The goroutines of some may have exited.
func Adopted() []*Thread { return goroutines.adopted() }
