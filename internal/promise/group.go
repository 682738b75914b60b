package promise

import "github.com/jthreads/jthreads/internal/prim"

// A group is the origin of a promise that has several sources. The promise does not
// point to it once it is done.
type group struct {
	result  *Core
	members []member
	fired   func(i int) Ready // after the outcome of source i
	abandon func()            // if not nil, after an outcome from elsewhere
}

type member struct {
	link  link
	group *group
	index int
}

func (m *member) fire() Ready { return m.group.fired(m.index) }

func newGroup[T any](n int) (*Promise[T], *group) {
	p := new(Promise[T])
	g := &group{result: &p.core, members: make([]member, n)}
	for i := range g.members {
		g.members[i].group, g.members[i].index = g, i
	}
	p.core.init(g)
	return p, g
}

// join makes source number i.
func (g *group) join(i int, source *Core) Ready {
	m := &g.members[i]
	if !m.link.attach(source, m, false) {
		return m.fire()
	}
	if g.result.isDone.Load() != 0 { // Release may have come too early for this one.
		m.link.detach()
	}
	return Ready{}
}

// Withdraw implements [Origin].
func (g *group) Withdraw() bool { return true }

// Release implements [Origin].
func (g *group) Release() {
	for i := range g.members {
		g.members[i].link.detach()
	}
	if g.abandon != nil {
		g.abandon()
	}
}

// All returns a promise that is done once all of sources are, and fails as the first
// of them that has failed. It keeps the slice.
func All(sources []*Core) *Promise[struct{}] {
	if len(sources) == 0 {
		p := New[struct{}]()
		p.settle(struct{}{}, nil)
		return p
	}
	p, g := newGroup[struct{}](len(sources))
	var finished prim.Uint64
	g.fired = func(int) Ready {
		if finished.Add(1) < uint64(len(sources)) {
			return Ready{}
		}
		var cause error
		for _, source := range sources {
			if source.edge.Acquire(); cause == nil {
				cause = source.failure.Get().cause()
			}
		}
		return p.settle(struct{}{}, failureOf(cause))
	}
	for i, source := range sources {
		g.join(i, source).Run()
	}
	return p
}

// Any returns a promise with the first outcome of sources. It keeps the slice.
func Any[T any](sources []*Promise[T]) *Promise[T] {
	p, g := newGroup[T](len(sources))
	g.fired = func(i int) Ready { return p.follow(sources[i]) }
	for i := 0; i < len(sources) && p.core.isDone.Load() == 0; i++ {
		g.join(i, &sources[i].core).Run()
	}
	return p
}

// follow completes p as source was, and lets go of any other.
func (p *Promise[T]) follow(source *Promise[T]) Ready {
	v, failure := source.Outcome()
	ready, _ := p.Complete(v, failure.cause())
	return ready
}

// Compose is Then for a step whose result is the promise to follow.
func Compose[T, U any](source *Promise[T], step Step[T, *Promise[U]]) *Promise[U] {
	p, g := newGroup[U](2)
	step.Fn = unlessDone[T, *Promise[U]]{&p.core, step.Fn}
	first := Then(source, step)
	g.abandon = first.abandon
	g.fired = func(i int) Ready {
		second, failure := first.Outcome()
		switch {
		case failure != nil: // A Cancellation is from the pool that was to take the step.
			var zero U
			return p.settle(zero, failure)
		case i == 0:
			return g.join(1, &second.core)
		}
		return p.follow(second)
	}
	g.join(0, &first.core).Run()
	return p
}

// unlessDone is a function that is skipped once result is done. The outcome of that can be
// seen a moment before its group has let go of the step.
type unlessDone[T, U any] struct {
	result *Core
	fn     Function[T, U]
}

func (f unlessDone[T, U]) Apply(v T, err error) (u U, _ error) {
	if f.result.isDone.Load() != 0 {
		return u, ErrCancelled
	}
	return f.fn.Apply(v, err)
}
