// Package store holds the items of blocking queues. Nothing here blocks or locks:
// a store's user provides the mutual exclusion.
//
// A store's memory follows its length, and it keeps no item that has left.
package store

// A Store is a collection whose items leave in some order. How they enter
// depends on its kind.
type Store[T any] interface {
	// Len returns the number of items.
	Len() int
	// Front returns the item that leaves first. There must be one.
	Front() T
	// Items returns a copy of the items, in the order in which they would leave.
	Items() []T
	// Clear removes every item.
	Clear()
	// RemoveFunc removes the items that match, and returns how many those were. If
	// match panics, earlier matches may be gone.
	RemoveFunc(match func(T) bool) int
	// RemoveFirstFunc removes, of the items that match, the one that would leave
	// first. That is the last for which match reported true.
	RemoveFirstFunc(match func(T) bool) bool
}
