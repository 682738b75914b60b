package thread

import (
	"cmp"
	"slices"

	"github.com/jthreads/jthreads/internal/list"
	"github.com/jthreads/jthreads/internal/prim"
)

// live holds the started and attached threads. One joins and leaves it in the
// step that changes its status, so it is listed exactly while it is alive.
var live liveSet

type liveSet [8]liveShard

type liveShard struct {
	mu      prim.Mutex
	threads list.List[Thread]
	_       [48]byte // to a cache line
}

func (l *liveSet) shard(t *Thread) *liveShard { return &l[t.ID()%uint64(len(l))] }

// add starts t, and reports false if t was not NEW.
func (l *liveSet) add(t *Thread) bool {
	s := l.shard(t)
	s.mu.Lock()
	started := t.state.start()
	if started {
		s.threads.Push(&t.liveNode)
	}
	s.mu.Unlock()
	return started
}

// remove terminates t.
func (l *liveSet) remove(t *Thread) {
	s := l.shard(t)
	s.mu.Lock()
	s.threads.Remove(&t.liveNode)
	t.state.terminate()
	s.mu.Unlock()
}

// snapshot returns the threads that were alive at one instant. Reading shard by
// shard could miss both a thread that ends and the one that it started.
func (l *liveSet) snapshot() []*Thread {
	var threads []*Thread
	for i := range l {
		l[i].mu.Lock()
	}
	for i := range l {
		threads = slices.AppendSeq(threads, l[i].threads.All())
		l[i].mu.Unlock()
	}
	return threads
}

// All returns the live started and attached threads, by ID.
func All() []*Thread {
	threads := live.snapshot()
	slices.SortFunc(threads, func(a, b *Thread) int { return cmp.Compare(a.ID(), b.ID()) })
	return threads
}
