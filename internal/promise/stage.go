package promise

import (
	"cmp"

	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/thread"
)

// A Step says how a stage gets its outcome from that of its source.
type Step[T, U any] struct {
	Fn       Function[T, U]
	Dispatch Dispatch // nil: whoever completes the source calls Fn
	Mode     Mode

	ownsSource bool // nobody else knows it
}

// A Function maps one outcome to another. It is an interface so that a function of
// another shape can be one without a closure, which would be a second allocation.
type Function[T, U any] interface{ Apply(T, error) (U, error) }

// A Func is a function as a [Function].
type Func[T, U any] func(T, error) (U, error)

// Apply calls fn.
func (fn Func[T, U]) Apply(v T, err error) (U, error) { return fn(v, err) }

// A Mode says what a step does after a failure.
type Mode uint8

// The modes.
const (
	OnSuccess Mode = iota // Fn only passes it on, and is not dispatched for that
	OnBoth
	Observing // OnBoth, but that failure wins over a panic of Fn
)

// A stage is a promise that has a step to take after its source.
type stage[T, U any] struct {
	promise Promise[U]
	link    link

	// Whoever wins the link clears these.
	source prim.Var[*Promise[T]]
	step   prim.Var[Step[T, U]]
}

// Then returns the promise of taking step after source.
func Then[T, U any](source *Promise[T], step Step[T, U]) *Promise[U] {
	s := new(stage[T, U])
	s.promise.core.init(s)
	s.source.Set(source)
	s.step.Set(step)
	if !s.link.attach(&source.core, s, false) {
		s.fire().Run()
	}
	return &s.promise
}

// Combine is Then for two sources. Its step is given the failure of the first, or
// else that of the second.
func Combine[T, U, V any](f *Promise[T], g *Promise[U], fn func(T, U, error) (V, error), dispatch Dispatch) *Promise[V] {
	both := func(_ struct{}, err error) (V, error) { return fn(f.value.Get(), g.value.Get(), err) }
	return Then(All([]*Core{&f.core, &g.core}), Step[struct{}, V]{Fn: Func[struct{}, V](both), Dispatch: dispatch, ownsSource: true})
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
	if step.Dispatch != nil && (step.Mode != OnSuccess || cause == nil) {
		if !p.core.lockIfPending() {
			return Ready{}
		}
		p.fn.Set(func() (U, error) { return step.Fn.Apply(v, cause) })
		p.core.failure.Set(failureOf(earlier))
		p.core.mu.Unlock()
		return p.send(step.Dispatch)
	}
	if p.core.isDone.Load() != 0 {
		return Ready{}
	}
	var u U
	err, exiting := thread.ErrGoexit, true
	defer func() {
		if exiting {
			p.settle(u, failureOf(cmp.Or(earlier, err))).Run()
		}
	}()
	apply(step.Fn, v, cause, &u, &err)
	exiting = false
	return p.settle(u, failureOf(cmp.Or(earlier, err)))
}

// apply is call for a Function.
func apply[T, U any](fn Function[T, U], v T, cause error, u *U, err *error) {
	defer Recover(err)
	*u, *err = fn.Apply(v, cause)
}

// Withdraw implements [Origin].
func (s *stage[T, U]) Withdraw() bool { return true }

// Release implements [Origin].
func (s *stage[T, U]) Release() {
	if !s.link.detach() {
		return
	}
	if source, step := s.take(); step.ownsSource {
		source.abandon()
	}
}

// abandon cancels a promise whose only dependent has been detached.
func (p *Promise[T]) abandon() {
	ready, _ := p.Cancel(false)
	ready.Run()
}
