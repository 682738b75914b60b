package mon

import (
	"github.com/jthreads/jthreads/internal/list"
	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/thread"
)

type node = list.Node[thread.Thread]

// A queue is a monitor's entry queue followed by its wait set, in one list, so
// that a notification only moves the boundary. The monitor's owner guards it.
type queue struct {
	list        list.List[thread.Thread]
	firstWaiter prim.Var[*node] // nil if the wait set is empty

	// wakeDue means that there are entrants, and the first has yet to be made
	// the successor.
	wakeDue prim.Var[bool]
}

func (q *queue) hasEntrants() bool { return q.list.Front() != q.firstWaiter.Get() }
func (q *queue) hasWaiters() bool  { return q.firstWaiter.Get() != nil }

// front returns the first entrant, of which there must be one.
func (q *queue) front() *thread.Thread { return q.list.Front().Owner() }

// chargeBehindFront is [thread.ChargeQueue] for every entrant but the first.
func (q *queue) chargeBehindFront() {
	if q.hasEntrants() {
		thread.ChargeQueue(&q.list, q.list.Next(q.list.Front()), q.firstWaiter.Get())
	}
}

// expectEntrant prepares for a thread to join the entry queue.
func (q *queue) expectEntrant() {
	if !q.hasEntrants() {
		q.wakeDue.Set(true)
	}
}

// addEntrant puts n at the back of the entry queue.
func (q *queue) addEntrant(n *node) {
	q.expectEntrant()
	q.list.InsertBefore(n, q.firstWaiter.Get())
}

// removeFront removes the first entrant.
func (q *queue) removeFront() {
	q.list.Remove(q.list.Front())
	q.wakeDue.Set(q.hasEntrants())
}

// addWaiter puts n at the back of the wait set.
func (q *queue) addWaiter(n *node) {
	q.list.Push(n)
	if q.firstWaiter.Get() == nil {
		q.firstWaiter.Set(n)
	}
}

// removeWaiter takes n out of the wait set, if it is there.
func (q *queue) removeWaiter(n *node) {
	if q.firstWaiter.Get() == n {
		q.firstWaiter.Set(q.list.Next(n))
	}
	q.list.Remove(n)
}

// notify moves the longest waiter, or all of them, to the entry queue.
func (q *queue) notify(all bool) {
	for n := q.firstWaiter.Get(); n != nil; n = q.firstWaiter.Get() {
		// A waiter that has just given up refuses the claim and queues by
		// itself, so the notification goes to the next one.
		if !n.Owner().Requeue() {
			q.removeWaiter(n)
			continue
		}
		q.expectEntrant() // The wake-up that it is owed comes with its turn.
		q.firstWaiter.Set(q.list.Next(n))
		if !all {
			return
		}
	}
}
