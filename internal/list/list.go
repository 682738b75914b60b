// Package list provides intrusive queues, whose nodes live inside their
// elements so that queueing allocates nothing.
package list

import (
	"iter"

	"github.com/jthreads/jthreads/internal/prim"
)

// A Node is an element's place in at most one [List] or [Inbox] at a time.
type Node[T any] struct {
	prev, next prim.Var[*Node[T]] // prev is nil outside a List
	owner      prim.Var[*T]
}

// Init ties n to the element that contains it.
func (n *Node[T]) Init(owner *T) { n.owner.Set(owner) }

// Owner returns the element that contains n.
func (n *Node[T]) Owner() *T { return n.owner.Get() }

// Listed reports whether n is in a List.
func (n *Node[T]) Listed() bool { return n.prev.Get() != nil }

// A List is a queue, kept as a ring so that it takes one word. The zero value
// is empty. Its user provides the mutual exclusion.
type List[T any] struct{ head prim.Var[*Node[T]] }

// Empty reports whether l has no nodes.
func (l *List[T]) Empty() bool { return l.head.Get() == nil }

// Front returns the oldest node, or nil.
func (l *List[T]) Front() *Node[T] { return l.head.Get() }

// Next returns the node after n, or nil.
func (l *List[T]) Next(n *Node[T]) *Node[T] {
	if next := n.next.Get(); next != l.head.Get() {
		return next
	}
	return nil
}

// Push adds n at the back.
func (l *List[T]) Push(n *Node[T]) { l.InsertBefore(n, nil) }

// PushFront adds n at the front.
func (l *List[T]) PushFront(n *Node[T]) { l.InsertBefore(n, l.Front()) }

// InsertBefore adds n before at, or at the back if at is nil.
func (l *List[T]) InsertBefore(n, at *Node[T]) {
	head := l.head.Get()
	if at == head {
		l.head.Set(n)
	}
	switch {
	case head == nil:
		n.prev.Set(n)
		n.next.Set(n)
		return
	case at == nil:
		at = head // In a ring, the back is before the front.
	}
	prev := at.prev.Get()
	n.prev.Set(prev)
	n.next.Set(at)
	prev.next.Set(n)
	at.prev.Set(n)
}

// Remove takes n out of l. It does nothing if n is in no list.
func (l *List[T]) Remove(n *Node[T]) {
	prev, next := n.prev.Get(), n.next.Get()
	switch {
	case prev == nil:
		return
	case next == n:
		l.head.Set(nil)
	default:
		prev.next.Set(next)
		next.prev.Set(prev)
		if l.head.Get() == n {
			l.head.Set(next)
		}
	}
	n.prev.Set(nil)
	n.next.Set(nil)
}

// Pop removes the oldest element and returns it, or nil.
func (l *List[T]) Pop() *T {
	n := l.head.Get()
	if n == nil {
		return nil
	}
	l.Remove(n)
	return n.Owner()
}

// All yields the elements, oldest first. The list must not change meanwhile.
func (l *List[T]) All() iter.Seq[*T] {
	return func(yield func(*T) bool) {
		for n := l.Front(); n != nil && yield(n.Owner()); {
			n = l.Next(n)
		}
	}
}
