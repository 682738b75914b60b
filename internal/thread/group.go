package thread

import (
	"slices"

	"github.com/jthreads/jthreads/internal/list"
	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/race"
	"github.com/jthreads/jthreads/status"
)

// A Group is a node in the tree of thread groups. Its parent points to it only
// while a thread lives in or below it, so an empty, unreferenced group is garbage.
type Group struct {
	name    prim.Var[string]
	parent  prim.Var[*Group]
	ceiling prim.Uint64 // see MaxPriority
	handler handlerSlot

	// Its part of the live set. The root has none; see [liveSet].
	shard   prim.Var[*liveShard] // guards the other two
	members members
	node    list.Node[Group]
}

var rootGroup = func() *Group {
	g := new(Group)
	g.name.Set("main")
	return g
}()

// CurrentGroup returns the caller's group. It adopts nobody.
func CurrentGroup() *Group {
	if t := Lookup(); t != nil {
		return t.group.Get()
	}
	return rootGroup
}

// NewGroup returns a child of g.
func (g *Group) NewGroup(name string) *Group {
	if g == nil {
		panic(Misuse(ErrIllegalArgument, "NewGroup: the parent is nil"))
	}
	child := new(Group)
	child.name.Set(race.Untracked(name))
	child.parent.Set(g)
	child.shard.Set(live.shardBelow(g))
	child.node.Init(child)
	return child
}

// Name returns g's name.
func (g *Group) Name() string { return g.name.Get() }

// Parent returns g's parent, or nil for the root.
func (g *Group) Parent() *Group { return g.parent.Get() }

// SetHandler sets the handler for the threads of g and its subgroups.
func (g *Group) SetHandler(h Handler) { g.handler.set(h) }

// Threads returns the live threads of g and its subgroups, by ID.
func (g *Group) Threads() []*Thread {
	if g.Parent() != nil {
		return byID(live.within(g))
	}
	// The root, or a zero Group, whose threads are kept with the root's.
	return slices.DeleteFunc(All(), func(t *Thread) bool { return t.group.Get().top() != g })
}

func (g *Group) top() *Group {
	for g.Parent() != nil {
		g = g.Parent()
	}
	return g
}

// Group returns t's group, or nil once t has ended.
func (t *Thread) Group() *Group {
	if t.Status() == status.WordTerminated {
		return nil
	}
	return t.group.Get()
}
