package promise

import (
	"cmp"

	"github.com/jthreads/jthreads/internal/prim"
)

// A Step says how a stage gets its outcome from that of its source.
type Step[T, U any] struct {
	Fn       func(T, error) (U, error)
	Dispatch Dispatch // nil: whoever completes the source calls Fn
	Mode     Mode
}

// A Mode says which outcomes of its source a step is for. Fn passes the other kind
// on, and is not dispatched for that.
type Mode uint8

// The modes.
const (
	OnSuccess Mode = iota
	OnFailure
	OnBoth
	Observing // OnBoth, but the source's failure wins over any other
)

// A stage is a promise that has a step to take after its source.
type stage[T, U any] struct {
	promise Promise[U]
	link    link

	// Whoever wins the link clears these.
	source prim.Var[*Promise[T]]
	step   prim.Var[Step[T, U]]
	owner  prim.Var[bool] // nobody else knows the source
}

// Then returns the promise of taking step after source.
func Then[T, U any](source *Promise[T], step Step[T, U]) *Promise[U] {
	return then(source, step, false)
}

func then[T, U any](source *Promise[T], step Step[T, U], owner bool) *Promise[U] {
	s := new(stage[T, U])
	s.promise.core.init(s)
	s.source.Set(source)
	s.step.Set(step)
	s.owner.Set(owner)
	if !s.link.attach(&source.core, s, false) {
		s.fire().Run()
	}
	return &s.promise
}

// Combine is Then for two sources. Its step is given the failure of the first, or
// else that of the second.
func Combine[T, U, V any](f *Promise[T], g *Promise[U], fn func(T, U, error) (V, error), dispatch Dispatch) *Promise[V] {
	both := func(_ struct{}, err error) (V, error) { return fn(f.value.Get(), g.value.Get(), err) }
	return then(All([]*Core{&f.core, &g.core}), Step[struct{}, V]{Fn: both, Dispatch: dispatch}, true)
}

func (s *stage[T, U]) take() (*Promise[T], Step[T, U]) {
	source, step := s.source.Get(), s.step.Get()
	s.source.Set(nil)
	s.step.Set(Step[T, U]{})
	return source, step
}

func (s *stage[T, U]) fire() Ready {
	p := &s.promise
	source, step := s.take()
	v, failure := source.Outcome()
	cause := failure.cause()
	var earlier error
	if step.Mode == Observing {
		earlier = cause
	}
	if step.Dispatch != nil && (step.Mode >= OnBoth || (step.Mode == OnFailure) == (cause != nil)) {
		if !p.core.lockIfPending() {
			return Ready{}
		}
		p.fn.Set(func() (U, error) { return step.Fn(v, cause) })
		p.core.mu.Unlock()
		return p.send(step.Dispatch, earlier)
	}
	if p.core.isDone.Load() != 0 {
		return Ready{}
	}
	return Protect(func() (U, error) { return step.Fn(v, cause) }, func(u U, err error) Ready {
		return p.settle(u, failureOf(cmp.Or(earlier, err)))
	})
}

// Withdraw implements [Origin].
func (s *stage[T, U]) Withdraw() bool { return true }

// Release implements [Origin].
func (s *stage[T, U]) Release() {
	if !s.link.detach() {
		return
	}
	if source, _ := s.take(); s.owner.Get() {
		source.abandon()
	}
}

// abandon cancels a promise whose only dependent has been detached.
func (p *Promise[T]) abandon() {
	ready, _ := p.Cancel(false)
	ready.Run()
}
