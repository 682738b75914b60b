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

// A liveSet is the tree of the groups that have live threads, so listing a group
// costs only as much as is in it. The root's members are spread over the shards,
// and any other group lies wholly in one.
type liveSet [8]liveShard

type liveShard struct {
	mu   prim.Mutex
	root members
	_    [32]byte // to a cache line
}

// members are a group's live threads, and those of its subgroups that have members.
type members struct {
	users, daemons list.List[Thread] // apart, since Main looks at the users again and again
	groups         list.List[Group]
}

func (m *members) empty() bool { return m.users.Empty() && m.daemons.Empty() && m.groups.Empty() }

func (m *members) listOf(t *Thread) *list.List[Thread] {
	if t.IsDaemon() {
		return &m.daemons
	}
	return &m.users
}

// A selection says which threads to list.
type selection bool

const everyThread, noDaemons selection = true, false

// appendTo appends the threads in and below m.
func (m *members) appendTo(threads []*Thread, which selection) []*Thread {
	threads = slices.AppendSeq(threads, m.users.All())
	if which == everyThread {
		threads = slices.AppendSeq(threads, m.daemons.All())
	}
	for g := range m.groups.All() {
		threads = g.members.appendTo(threads, which)
	}
	return threads
}

var lastGroupShard prim.Uint32

// shardBelow returns the shard for a new child of parent.
func (l *liveSet) shardBelow(parent *Group) *liveShard {
	if parent.Parent() == nil {
		return &l[lastGroupShard.Add(1)%uint32(len(l))]
	}
	return parent.shard.Get()
}

func (l *liveSet) shard(t *Thread) *liveShard {
	return cmp.Or(t.group.Get().shard.Get(), &l[t.ID()%uint64(len(l))])
}

// membersOf returns the part of g that is in s.
func (s *liveShard) membersOf(g *Group) *members {
	if g.Parent() == nil {
		return &s.root
	}
	return &g.members
}

// add starts t, and reports false if t was not NEW.
func (l *liveSet) add(t *Thread) bool {
	s, g := l.shard(t), t.group.Get()
	s.mu.Lock()
	started := t.state.start()
	if started {
		s.membersOf(g).listOf(t).Push(&t.liveNode)
		for ; g.Parent() != nil && !g.node.Listed(); g = g.Parent() {
			s.membersOf(g.Parent()).groups.Push(&g.node)
		}
		t.trace(Started, 0)
	}
	s.mu.Unlock()
	return started
}

// remove terminates t.
func (l *liveSet) remove(t *Thread) {
	s, g := l.shard(t), t.group.Get()
	s.mu.Lock()
	s.membersOf(g).listOf(t).Remove(&t.liveNode)
	for ; g.Parent() != nil && g.members.empty(); g = g.Parent() {
		s.membersOf(g.Parent()).groups.Remove(&g.node)
	}
	t.trace(Ending, 0)
	t.state.terminate()
	s.mu.Unlock()
}

// unlessAlive calls f if t is not alive, and keeps t from starting meanwhile. It
// reports whether it did.
func (l *liveSet) unlessAlive(t *Thread, f func()) bool {
	s := l.shard(t)
	s.mu.Lock()
	defer s.mu.Unlock()
	if t.state.load().alive() {
		return false
	}
	f()
	return true
}

// snapshot returns the threads that were alive at one instant. Reading shard by
// shard could miss both a thread that ends and the one that it started.
func (l *liveSet) snapshot(which selection) (threads []*Thread) {
	l.frozen(which, func(all []*Thread) { threads = all })
	return threads
}

// frozen calls f with the live threads, and keeps any from starting or ending meanwhile.
func (l *liveSet) frozen(which selection, f func([]*Thread)) {
	var threads []*Thread
	for i := range l {
		l[i].mu.Lock()
		threads = l[i].root.appendTo(threads, which)
	}
	f(threads)
	for i := range l {
		l[i].mu.Unlock()
	}
}

// within is snapshot for a group that has a parent.
func (l *liveSet) within(g *Group) []*Thread {
	s := g.shard.Get()
	s.mu.Lock()
	defer s.mu.Unlock()
	return g.members.appendTo(nil, everyThread)
}

// All returns the live started and attached threads, by ID.
func All() []*Thread { return byID(live.snapshot(everyThread)) }

func byID(threads []*Thread) []*Thread {
	slices.SortFunc(threads, func(a, b *Thread) int { return cmp.Compare(a.ID(), b.ID()) })
	return threads
}
