package thread

import (
	"github.com/jthreads/jthreads/internal/goid"
	"github.com/jthreads/jthreads/internal/prim"
)

// goroutines finds the current thread of each goroutine that has one.
var goroutines table

// A table is a sharded hash table, chained through its threads. A goroutine
// finds its own entry without a lock: a concurrent change can make it miss, but
// never find the wrong one, and such a miss is retried under the lock.
type table [tableShards]tableShard

const (
	tableShards = 64
	minBuckets  = 8
)

type tableShard struct {
	buckets prim.Pointer[prim.Var[[]prim.Pointer[Thread]]] // a power of two of them
	mu      prim.Mutex
	count   prim.Var[int]
	moves   prim.Uint32 // counts changes that can derail a probe; odd during a resize
	_       [36]byte    // to a cache line
}

func init() {
	for i := range goroutines {
		goroutines[i].resize(nil, minBuckets)
	}
}

func (tb *table) shard(id goid.ID) *tableShard { return &tb[id%tableShards] }

func bucket(buckets []prim.Pointer[Thread], id goid.ID) *prim.Pointer[Thread] {
	return &buckets[uint(id/tableShards)&uint(len(buckets)-1)]
}

// head returns the start of the chain that holds id.
func (s *tableShard) head(id goid.ID) *prim.Pointer[Thread] {
	return bucket(s.buckets.Load().Get(), id)
}

// probe looks for id in a chain. It may miss if other entries move meanwhile.
func probe(p *prim.Pointer[Thread], id goid.ID) *Thread {
	t := p.Load()
	for t != nil && t.Goroutine() != id {
		t = t.chain.Load()
	}
	return t
}

// find returns the thread of goroutine id, or nil.
func (tb *table) find(id goid.ID) *Thread {
	s := tb.shard(id)
	moves := s.moves.Load()
	t := probe(s.head(id), id)
	if t == nil && (moves%2 != 0 || moves != s.moves.Load()) {
		s.mu.Lock()
		t = probe(s.head(id), id)
		s.mu.Unlock()
	}
	return t
}

// replace changes the entry of goroutine id from old to next. Either may be nil.
func (tb *table) replace(id goid.ID, old, next *Thread) {
	s := tb.shard(id)
	s.mu.Lock()
	buckets, count := s.buckets.Load().Get(), s.count.Get()
	if old != nil {
		s.unlink(bucket(buckets, id), old)
		count--
	}
	if next != nil {
		link(bucket(buckets, id), next)
		count++
	}
	s.count.Set(count)
	if n := len(buckets); count > n {
		s.resize(buckets, n*2)
	} else if n > minBuckets && count < n/8 {
		s.resize(buckets, n/2)
	}
	s.mu.Unlock()
}

func link(head *prim.Pointer[Thread], t *Thread) {
	if next := head.Load(); next != t.chain.Load() {
		t.chain.Store(next)
	}
	head.Store(t)
}

func (s *tableShard) unlink(p *prim.Pointer[Thread], t *Thread) {
	for at := p.Load(); at != t; at = p.Load() {
		p = &at.chain
	}
	next := t.chain.Load()
	p.Store(next)
	if next != nil {
		s.moves.Add(2)
		t.chain.Store(nil) // An ended thread must keep no other alive.
	}
}

func (s *tableShard) resize(old []prim.Pointer[Thread], size int) {
	resized := new(prim.Var[[]prim.Pointer[Thread]])
	resized.Set(make([]prim.Pointer[Thread], size))
	s.moves.Add(1)
	for i := range old {
		for t := old[i].Load(); t != nil; {
			next := t.chain.Load()
			link(bucket(resized.Get(), t.Goroutine()), t)
			t = next
		}
	}
	s.buckets.Store(resized)
	s.moves.Add(1)
}

// adopted returns the adopted threads that are their goroutine's current one.
func (tb *table) adopted() []*Thread {
	var threads []*Thread
	for i := range tb {
		s := &tb[i]
		s.mu.Lock()
		buckets := s.buckets.Load().Get()
		for j := range buckets {
			for t := buckets[j].Load(); t != nil; t = t.chain.Load() {
				if t.IsAdopted() {
					threads = append(threads, t)
				}
			}
		}
		s.mu.Unlock()
	}
	return threads
}
