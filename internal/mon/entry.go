package mon

import (
	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/thread"
)

// contend takes a monitor that another thread was holding.
func (m *Monitor) contend(key thread.Key) {
	for round := 0; prim.Spin(round); round++ {
		if m.barge(key) {
			return
		}
	}
	t := thread.Current()
	if t.Suspends(m.OwnerKey()) {
		panic(thread.Misuse(thread.ErrIllegalMonitorState,
			"Lock: this goroutine held the monitor before Attach, and would wait for itself forever"))
	}
	t.Prepare(thread.Entering, nil, m)
	m.enter(t)
	m.edge.Acquire()
	t.Resume()
}

// enter queues t, which is the caller and reads BLOCKED, and returns once it
// owns m.
func (m *Monitor) enter(t *thread.Thread) {
	m.arrivals.Push(&t.EntryNode)
	for {
		w := m.word.Load()
		if owner(w) != 0 || w&awake != 0 {
			// The owner, or the successor once it is one, will see the flag.
			if m.word.CompareAndSwap(w, w|arrived) {
				t.AwaitWake()
				m.compete(t)
				return
			}
		} else if m.word.CompareAndSwap(w, w|ownedBy(t.Key())) {
			// The owner left without seeing t. With no successor chosen, no
			// wake-up is on its way, and t can simply leave the queue.
			m.arrivals.Drain(&m.entry)
			m.entry.Remove(&t.EntryNode)
			return
		}
	}
}

// compete is run by the successor t on waking, and returns once it owns m.
func (m *Monitor) compete(t *thread.Thread) {
	for losses := 1; !m.win(t.Key(), losses >= maxLosses); losses++ {
		t.AwaitWake()
	}
	m.entry.Remove(&t.EntryNode)
}

// win reports whether the successor owns m. If not, the owner will wake it
// again, handing m over if this was its last try.
func (m *Monitor) win(key thread.Key, lastTry bool) bool {
	for round := 0; ; round++ {
		switch w := m.word.Load(); {
		case owner(w) == key:
			return true
		case owner(w) == 0:
			if m.word.CompareAndSwap(w, w&^awake|ownedBy(key)) {
				return true
			}
		case !prim.Spin(round):
			next := w &^ awake
			if lastTry {
				next |= starving
			}
			if m.word.CompareAndSwap(w, next) {
				return false
			}
		}
	}
}

// release frees m or hands it over, and sees to it that a queued thread, if
// there is one, is awake.
func (m *Monitor) release() {
	for {
		switch w := m.word.Load(); {
		case w&awake != 0, w&arrived == 0 && m.entry.Empty():
			if m.word.CompareAndSwap(w, w&flags) {
				return
			}
		case w&arrived != 0:
			// Clear the flag first: a thread that misses the drain sets it again.
			m.word.And(^uint64(arrived))
			m.arrivals.Drain(&m.entry)
		default:
			successor, next := m.entry.Front().Owner(), uint64(awake)
			if w&starving != 0 {
				next = ownedBy(successor.Key())
			}
			if m.word.CompareAndSwap(w, next) {
				successor.Wake()
				return
			}
		}
	}
}
