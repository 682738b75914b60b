package jthread

import (
	"slices"

	"github.com/jthreads/jthreads/internal/thread"
)

// A Group is a set of threads and subgroups. The root group is named "main". A
// group that is empty and unreferenced is garbage collected.
//
// Java: ThreadGroup.
type Group thread.Group

func (g *Group) impl() *thread.Group { return (*thread.Group)(g) }

// NewGroup returns a new subgroup of the caller's group.
//
// Java: new ThreadGroup(String).
func NewGroup(name string) *Group { return (*Group)(thread.CurrentGroup().NewGroup(name)) }

// NewGroup returns a new subgroup of g, whoever calls. It panics with
// [ErrIllegalArgument] if g is nil, as the group of an ended thread is.
//
// Java: new ThreadGroup(ThreadGroup, String).
func (g *Group) NewGroup(name string) *Group { return (*Group)(g.impl().NewGroup(name)) }

// Group returns t's group, or nil once t has ended.
//
// Java: Thread.getThreadGroup.
func (t *Thread) Group() *Group { return (*Group)(t.impl().Group()) }

// Name returns g's name.
//
// Java: ThreadGroup.getName.
func (g *Group) Name() string { return g.impl().Name() }

// Parent returns the group that contains g, or nil for the root.
//
// Java: ThreadGroup.getParent.
func (g *Group) Parent() *Group { return (*Group)(g.impl().Parent()) }

// Threads returns those of [All] that are in g or its subgroups, in a time
// that does not depend on the others.
//
// Java: ThreadGroup.enumerate.
func (g *Group) Threads() []*Thread { return public(g.impl().Threads()) }

// Interrupt interrupts every one of [Group.Threads].
//
// Java: ThreadGroup.interrupt.
func (g *Group) Interrupt() {
	for _, t := range slices.Backward(g.Threads()) {
		defer t.Interrupt() // even if another's unblock function panics
	}
}

// SetUncaughtHandler sets the handler for threads in g and its subgroups that
// have no nearer one; see [WithUncaughtHandler]. Nil removes it.
//
// Java: overriding ThreadGroup.uncaughtException.
func (g *Group) SetUncaughtHandler(h func(*Thread, error)) { g.impl().SetHandler(internalHandler(h)) }
