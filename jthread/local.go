package jthread

import "github.com/jthreads/jthreads/internal/thread"

// A Local is a variable of which each thread has its own value. The zero value
// is ready, and starts each thread at T's zero value. It must not be copied
// after first use.
//
// A thread's values are freed when it ends. The value of a Local that has become
// garbage stays until then, or until the thread has set enough new Locals to
// outgrow its table; if it points to its Local, that is never garbage. Call
// [Local.Remove] to free a value at once.
//
// Java: ThreadLocal.
type Local[T any] struct{ impl thread.Local[T] }

// NewLocal returns a Local whose Get calls initial, on the calling thread, when
// that has no value. A nil initial gives T's zero value.
//
// Java: ThreadLocal.withInitial.
func NewLocal[T any](initial func() T) *Local[T] {
	return &Local[T]{impl: thread.Local[T]{Initial: initial}}
}

// NewInheritableLocal returns a Local whose value passes from a thread to those
// it creates. [New] calls child on the creating thread, if that has set or
// got a value. A nil child copies the value as it is.
//
// Java: InheritableThreadLocal and its childValue.
func NewInheritableLocal[T any](child func(parent T) T) *Local[T] {
	if child == nil {
		child = func(parent T) T { return parent }
	}
	return &Local[T]{impl: thread.Local[T]{Child: child}}
}

// Get returns the caller's value. Once there is one, it takes no lock and
// allocates nothing.
//
// Java: ThreadLocal.get.
func (l *Local[T]) Get() T { return l.impl.Get() }

// Set replaces the caller's value.
//
// Java: ThreadLocal.set.
func (l *Local[T]) Set(v T) { l.impl.Set(v) }

// Remove forgets the caller's value, so that the next Get starts afresh.
//
// Java: ThreadLocal.remove.
func (l *Local[T]) Remove() { l.impl.Remove() }
