package list

import (
	"iter"

	"github.com/jthreads/jthreads/internal/prim"
)

// An Inbox collects nodes from any goroutine, without a lock, for the user of
// a [List]. It is a stack that is only ever emptied whole, so a node's reuse
// cannot confuse it.
type Inbox[T any] struct{ top prim.Pointer[Node[T]] }

// Push adds n.
func (in *Inbox[T]) Push(n *Node[T]) {
	for {
		top := in.top.Load()
		n.next.Set(top)
		if in.top.CompareAndSwap(top, n) {
			return
		}
	}
}

// Drain empties in, and yields its nodes in order of arrival.
func (in *Inbox[T]) Drain() iter.Seq[*Node[T]] {
	return func(yield func(*Node[T]) bool) {
		var oldest *Node[T]
		for n := in.top.Swap(nil); n != nil; {
			older := n.next.Get()
			n.next.Set(oldest)
			oldest, n = n, older
		}
		for n := oldest; n != nil; {
			newer := n.next.Get() // before the caller links n elsewhere
			if !yield(n) {
				return
			}
			n = newer
		}
	}
}
