package thread

import (
	"unsafe"

	"github.com/jthreads/jthreads/internal/prim"
)

// A parcel is where a waiting thread and its waker leave a value for each other.
// A thread keeps one of each type that it has waited with, the latest first, so
// that waits allocate nothing however many threads are queued.
type parcel struct {
	next  prim.Var[*parcel]
	value prim.Var[any] // a *prim.Var of the type
}

// Pack puts v in the parcel of t, which is the caller and is about to wait.
func Pack[T any](t *Thread, v T) {
	if unsafe.Sizeof(v) == 0 {
		return
	}
	first := &t.needExtra().parcels
	for link := first; link.Get() != nil; link = &link.Get().next {
		p := link.Get()
		if value, ok := p.value.Get().(*prim.Var[T]); ok {
			if link != first {
				link.Set(p.next.Get())
				p.next.Set(first.Get())
				first.Set(p)
			}
			value.Set(v)
			return
		}
	}
	p := new(struct {
		parcel
		typed prim.Var[T]
	})
	p.typed.Set(v)
	p.value.Set(&p.typed)
	p.next.Set(first.Get())
	first.Set(&p.parcel)
}

// Parcel returns what was last packed for t, which must have been a T.
func Parcel[T any](t *Thread) (v T) {
	if unsafe.Sizeof(v) == 0 {
		return v
	}
	return packed[T](t).Get()
}

// Repack replaces the T in t's parcel with v, and returns it.
func Repack[T any](t *Thread, v T) (old T) {
	if unsafe.Sizeof(v) == 0 {
		return v
	}
	value := packed[T](t)
	old = value.Get()
	value.Set(v)
	return old
}

func packed[T any](t *Thread) *prim.Var[T] {
	return t.waits().extra.Get().parcels.Get().value.Get().(*prim.Var[T])
}
