package thread

import (
	"slices"

	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/race"
	"github.com/jthreads/jthreads/status"
)

// A Group is a node in the tree of thread groups. It points only to its parent,
// so a group without threads, subgroups or references is garbage.
type Group struct {
	name    prim.Var[string]
	parent  prim.Var[*Group]
	ceiling prim.Uint64 // see MaxPriority
	handler handlerSlot
}

var rootGroup = newGroup("main", nil)

func newGroup(name string, parent *Group) *Group {
	g := new(Group)
	g.name.Set(race.Untracked(name))
	g.parent.Set(parent)
	return g
}

// NewGroup returns a child of the caller's group.
func NewGroup(name string) *Group {
	if t := Lookup(); t != nil {
		return newGroup(name, t.group.Get())
	}
	return newGroup(name, rootGroup)
}

// Name returns g's name.
func (g *Group) Name() string { return g.name.Get() }

// Parent returns g's parent, or nil for the root.
func (g *Group) Parent() *Group { return g.parent.Get() }

// SetHandler sets the handler for the threads of g and its subgroups.
func (g *Group) SetHandler(h Handler) { g.handler.set(h) }

// Threads returns the live threads of g and its subgroups, by ID.
func (g *Group) Threads() []*Thread {
	return slices.DeleteFunc(All(), func(t *Thread) bool { return !g.contains(t.group.Get()) })
}

func (g *Group) contains(sub *Group) bool {
	for sub != nil && sub != g {
		sub = sub.Parent()
	}
	return sub != nil
}

// Group returns t's group, or nil once t has ended.
func (t *Thread) Group() *Group {
	if t.Status() == status.WordTerminated {
		return nil
	}
	return t.group.Get()
}
