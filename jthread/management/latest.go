package management

import "github.com/jthreads/jthreads/internal/prim"

const (
	// maxEvents is how many stretches a log keeps, and how many lives of threads.
	maxEvents = 100_000
	chunkSize = 250
)

// A latest keeps the last maxEvents values. It grows by chunks, since copying a ring
// to grow it would double the cost of a short recording, and stall every thread.
type latest[T any] struct {
	chunks [maxEvents / chunkSize]prim.Var[*[chunkSize]prim.Var[T]]
	added  prim.Var[int64]
}

// slot returns the place of the value that had n before it.
func (l *latest[T]) slot(n int64) *prim.Var[T] {
	i := int(n % maxEvents)
	chunk := &l.chunks[i/chunkSize]
	if chunk.Get() == nil {
		chunk.Set(new([chunkSize]prim.Var[T]))
	}
	return &chunk.Get()[i%chunkSize]
}

// next returns the place of a new value, which may be that of the oldest.
func (l *latest[T]) next() *prim.Var[T] {
	l.added.Set(l.added.Get() + 1)
	return l.slot(l.added.Get() - 1)
}

func (l *latest[T]) dropped() int64 { return max(0, l.added.Get()-maxEvents) }

// values returns those that are kept, oldest first.
func (l *latest[T]) values() []T {
	values := make([]T, l.added.Get()-l.dropped())
	for i := range values {
		values[i] = l.slot(l.dropped() + int64(i)).Get()
	}
	return values
}
