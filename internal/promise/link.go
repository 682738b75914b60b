package promise

import (
	"github.com/jthreads/jthreads/internal/list"
	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/race"
)

// A dependent is something that happens after a promise's outcome.
type dependent interface {
	// fire reacts to the outcome, and returns what that makes ready in its turn.
	fire() Ready
}

// A link is the place of a dependent in the list of its source.
//
// The source's outcome races the dependent's loss of interest. Whoever takes the
// source out of the link has won, and alone goes on to use the dependent.
type link struct {
	added     race.Edge
	node      list.Node[link]
	source    prim.Pointer[Core]
	dependent prim.Var[dependent]
}

// attach has d fire after the outcome of source, and before the link that is first
// now if urgent. It reports false, having done nothing, if source is done.
func (l *link) attach(source *Core, d dependent, urgent bool) bool {
	if source.IsDone() {
		return false
	}
	l.node.Init(l)
	l.dependent.Set(d)
	l.added.Release()
	if !source.lockIfPending() {
		source.edge.Acquire()
		return false
	}
	l.source.Store(source)
	if urgent {
		source.dependents.PushFront(&l.node)
	} else {
		source.dependents.Push(&l.node)
	}
	source.mu.Unlock()
	return true
}

// detach reports whether it has kept the dependent from firing.
func (l *link) detach() bool { //nolint:unparam // A generic method uses the result.
	source := l.source.Swap(nil)
	if source == nil {
		return false
	}
	if source.lockIfPending() { // Otherwise l is in a Ready, which will skip it.
		source.dependents.Remove(&l.node)
		source.mu.Unlock()
	}
	return true
}

func (l *link) fire() Ready {
	source := l.source.Swap(nil)
	if source == nil {
		return Ready{}
	}
	source.edge.Acquire()
	l.added.Acquire()
	return l.dependent.Get().fire()
}

// A Ready holds the dependents of promises that are done. Exactly one goroutine must
// run it, once.
type Ready struct{ links list.List[link] }

// Empty reports whether r has nothing to run.
func (r Ready) Empty() bool { return r.links.Empty() }

// Run fires the dependents in order, depth first. It is a loop, so the stack does
// not grow with a chain.
func (r Ready) Run() {
	if r.Empty() {
		return
	}
	defer func() { r.Run() }() // There is a rest only if one has called Goexit.
	for l := r.links.Pop(); l != nil; l = r.links.Pop() {
		r = l.fire().Then(r)
	}
}

// Then returns r followed by next, in time that depends only on the length of r.
func (r Ready) Then(next Ready) Ready {
	if next.Empty() {
		return r
	}
	front := next.links.Front()
	for l := r.links.Pop(); l != nil; l = r.links.Pop() {
		next.links.InsertBefore(&l.node, front)
	}
	return next
}
