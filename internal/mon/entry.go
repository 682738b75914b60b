package mon

import (
	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/thread"
)

// contend takes a monitor that another thread was holding.
func (m *Monitor) contend(key thread.Key) {
	for round := 0; prim.Spin(round); round++ {
		if m.word.Load() == 0 && m.seize(key) {
			return
		}
	}
	t := thread.Current()
	if t.Suspends(m.OwnerKey()) {
		panic(thread.Misuse(thread.ErrIllegalMonitorState,
			"Lock: this goroutine held the monitor before Attach, and would wait for itself forever"))
	}
	t.Prepare(thread.Reason{Kind: thread.Entering, Lock: m}, thread.Terms{})
	t.StartPatience()
	m.enter(t)
	t.StopPatience()
	t.Resume()
}

// enter queues t, which is the caller and reads BLOCKED, and returns once it
// owns m.
func (m *Monitor) enter(t *thread.Thread) {
	m.arrivals.Push(t.EntryNode())
	if m.flagOrSeize(arrived, t.Key()) {
		t.Await(thread.Terms{})
		m.compete(t)
		return
	}
	// The owner left first, so t has the monitor and must leave the queue.
	m.admitArrivals()
	if m.queue.front() != t {
		m.queue.list.Remove(t.EntryNode())
		return
	}
	if !m.queue.wakeDue.Get() {
		t.Await(thread.Terms{}) // That owner had made t the successor.
	}
	m.queue.removeFront()
}

// compete is run by the successor t on waking, and returns once it owns m.
func (m *Monitor) compete(t *thread.Thread) {
	if !m.seize(t.Key()) {
		m.persist(t)
	}
	m.queue.removeFront()
}

// persist returns once the successor t, having found m held, owns it. It may have
// been handed m already.
func (m *Monitor) persist(t *thread.Thread) {
	flags := uint64(asleep)
	for losses := 1; m.OwnerKey() != t.Key(); losses++ {
		if losses == maxLosses {
			flags |= starving
		}
		if !m.flagOrSeize(flags, t.Key()) {
			return
		}
		t.Await(thread.Terms{})
	}
	m.edge.Acquire()
}

// flagOrSeize sets flags for m's owner to find, and reports true. If there is
// no owner it takes m for key instead.
func (m *Monitor) flagOrSeize(flags uint64, key thread.Key) (flagged bool) {
	for {
		if w := m.word.Load(); w == 0 {
			if m.seize(key) {
				return false
			}
		} else if m.word.CompareAndSwap(w, w|flags) {
			return true
		}
	}
}

func (m *Monitor) admitArrivals() {
	for n := range m.arrivals.Drain() {
		m.queue.addEntrant(n)
	}
}

// release frees m, which key owns, or hands it over. Afterwards, if any thread
// is queued, the successor is awake.
func (m *Monitor) release(key thread.Key) {
	m.edge.Release()
	if thread.Profiling() {
		m.admitArrivals()
		m.queue.chargeBehindFront()
	}
	var wake *thread.Thread
	var next uint64
	for {
		if m.queue.wakeDue.Get() {
			m.queue.wakeDue.Set(false)
			wake = m.queue.front()
		}
		if wake != nil && wake.Overdue() {
			next = ownedBy(wake.Key())
		}
		if m.word.CompareAndSwap(ownedBy(key), next) {
			break
		}
		// Clear the flags first: a thread that misses the drain sets one again.
		flags := m.word.Swap(ownedBy(key))
		m.admitArrivals()
		if flags&asleep != 0 {
			wake = m.queue.front()
		}
		if flags&starving != 0 {
			next = ownedBy(wake.Key())
		}
	}
	if wake != nil {
		wake.Wake()
	}
}
