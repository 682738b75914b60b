package thread

import (
	"runtime"

	"github.com/jthreads/jthreads/internal/goid"
	"github.com/jthreads/jthreads/internal/list"
	"github.com/jthreads/jthreads/internal/prim"
)

// A goroutine gives no sign when it exits, so each adoption looks at the oldest
// adopted threads: it ends those whose goroutines have exited, and moves the
// others to the back. As it passes livePerAdoption that are alive, the dead never
// number more than about half of them. That stops nobody.
const (
	reclaimFloor    = 256 // fewer records than this are left alone
	livePerAdoption = 2
	deadPerAdoption = 32
)

// An adoptee is the thread of a plain goroutine.
type adoptee struct {
	Thread
	goroutine prim.Var[goid.Handle]
	node      list.Node[adoptee]
}

// adoptees holds those that have yet to be seen to exit.
var adoptees adopteeQueue

type adopteeQueue struct {
	mu    prim.Mutex
	queue list.List[adoptee]
	count prim.Var[int]
}

func (q *adopteeQueue) push(a *adoptee) {
	q.queue.Push(&a.node)
	q.count.Set(q.count.Get() + 1)
}

func (q *adopteeQueue) pop() *adoptee {
	q.count.Set(q.count.Get() - 1)
	return q.queue.Pop()
}

// adopt makes a thread of goroutine id, which is the caller.
func adopt(id goid.ID) *Thread {
	a := new(adoptee)
	a.node.Init(a)
	t := &a.Thread
	t.init(rootGroup, NormPriority)
	t.adopted.Set(true)
	t.key.Set(Key(id))
	t.goid.Store(uint64(id))
	t.state.start()
	if goid.HandlesWork {
		a.goroutine.Set(goid.Self())
	}
	goroutines.replace(id, nil, t)

	if goid.HandlesWork {
		adoptees.addAndReclaim(a)
	} else if !goid.RuntimeOwned() { // A sweep would take it for exited.
		adoptees.addAndSweep(a)
	}
	return t
}

// addAndReclaim queues a, and ends some of the oldest that have exited.
func (q *adopteeQueue) addAndReclaim(a *adoptee) {
	exited := make([]*adoptee, 0, deadPerAdoption)
	q.mu.Lock()
	q.push(a)
	for alive := 0; q.count.Get() > reclaimFloor && alive < livePerAdoption && len(exited) < deadPerAdoption; {
		if oldest := q.pop(); oldest.goroutine.Get().Exited() {
			exited = append(exited, oldest)
		} else {
			q.push(oldest)
			alive++
		}
	}
	q.mu.Unlock()
	for _, a := range exited {
		a.reclaim()
	}
}

// Where handles do not work, the only way to see an exit is to list every
// goroutine, which stops the world for a time proportional to their number. A
// sweep therefore waits until the records outnumber the goroutines by sweepRatio:
// it is then sure to free most of them, and its cost per adoption is constant.
const (
	sweepRatio = 8
	sweepFloor = 4096
)

// addAndSweep queues a, and now and then ends all that have exited.
func (q *adopteeQueue) addAndSweep(a *adoptee) {
	var candidates []*adoptee
	q.mu.Lock()
	q.push(a)
	if n := q.count.Get(); n > sweepFloor && n > sweepFloor+sweepRatio*runtime.NumGoroutine() {
		for range n {
			candidates = append(candidates, q.pop())
		}
	}
	q.mu.Unlock()
	if candidates == nil {
		return
	}

	// The candidates were taken first, so one that the listing lacks has exited,
	// and is not merely new.
	running := make(map[goid.ID]bool, runtime.NumGoroutine())
	for id := range goid.Stacks() {
		running[id] = true
	}
	for _, a := range candidates {
		if running[a.Goroutine()] {
			q.mu.Lock()
			q.push(a)
			q.mu.Unlock()
		} else {
			a.reclaim()
		}
	}
}

// reclaim ends a, whose goroutine has exited. The exit came after that goroutine's
// last use of a, but the race detector cannot see it.
//
//go:norace
func (a *adoptee) reclaim() {
	goroutines.replace(a.Goroutine(), &a.Thread, nil)
	a.locals.Set(nil)
	a.state.terminate()
}

// Adopted returns the adopted threads, in no order, less those that Attach has
// set aside. The goroutines of some may have exited.
func Adopted() []*Thread { return goroutines.adopted() }
