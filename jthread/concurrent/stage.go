package concurrent

import (
	"github.com/jthreads/jthreads/internal/promise"
)

// A StageOption says who runs a stage's function. The last of several counts.
//
// Without one it is the thread that completes the source, or the caller if that is done
// already. Such stages run in the order in which they were added, depth first, after the
// threads in Get have been woken. They may block, and use the pool that they run on.
//
// Java: the choice between a method of CompletionStage and its Async forms.
type StageOption func() promise.Dispatch

// Async has d run the stage's function, or a new daemon thread if d is nil. A refusal or
// panic of d fails the stage. d is not asked if a failure skips the function.
//
// Java: the Async forms of CompletionStage's methods.
func Async(d Dispatcher) StageOption {
	dispatch := dispatchOrSpawn("Async", d)
	return func() promise.Dispatch { return dispatch }
}

// stageDispatch checks the arguments of the public call op, and returns what opts say.
func stageDispatch(op string, noFunction bool, opts []StageOption) (dispatch promise.Dispatch) {
	checkArgument(op, "function", noFunction)
	for _, opt := range opts {
		checkArgument(op, "option", opt == nil)
		dispatch = opt()
	}
	return dispatch
}

func then[T, U any](op string, f *Future[T], mode promise.Mode, dispatch promise.Dispatch, fn promise.Func[T, U]) *Future[U] {
	return future(promise.Then(f.impl(op), promise.Step[T, U]{Fn: fn, Dispatch: dispatch, Mode: mode}))
}

// An onValue is a function of a value, as one that passes a failure on.
type onValue[T, U any] func(T) (U, error)

func (fn onValue[T, U]) Apply(v T, err error) (u U, _ error) {
	if err != nil {
		return u, err
	}
	u, err = fn(v)
	return u, cause(err)
}

// ThenApply returns the future of calling fn with the value of f. If f fails or is
// cancelled, it fails with the same cause, and fn is not called. Nor is it if the new
// future has been completed or cancelled by then.
//
// A panic in fn fails the new future with a *jthread.PanicError. runtime.Goexit fails it
// with jthread.ErrGoexit, and ends the thread once the other stages have run. All this
// holds for every kind of stage, and so does this: a nil future, function or option
// panics with jthread.ErrIllegalArgument.
//
// Java: CompletionStage.thenApply.
func ThenApply[T, U any](f *Future[T], fn func(T) (U, error), opts ...StageOption) *Future[U] {
	const op = "ThenApply"
	return future(promise.Then(f.impl(op), promise.Step[T, U]{Fn: onValue[T, U](fn), Dispatch: stageDispatch(op, fn == nil, opts)}))
}

// ThenAccept is [ThenApply] for a function without a value.
//
// Java: CompletionStage.thenAccept.
func (f *Future[T]) ThenAccept(fn func(T) error, opts ...StageOption) *Future[struct{}] {
	const op = "ThenAccept"
	return then(op, f, promise.OnSuccess, stageDispatch(op, fn == nil, opts), func(v T, err error) (struct{}, error) {
		if err == nil {
			err = cause(fn(v))
		}
		return struct{}{}, err
	})
}

// ThenCompose is [ThenApply] for a function that returns a future, whose outcome the new
// one takes on. If fn returns nil, that fails with jthread.ErrIllegalArgument.
//
// Java: CompletionStage.thenCompose.
func ThenCompose[T, U any](f *Future[T], fn func(T) *Future[U], opts ...StageOption) *Future[U] {
	const op = "ThenCompose"
	step := promise.Step[T, *promise.Promise[U]]{Dispatch: stageDispatch(op, fn == nil, opts)}
	step.Fn = onValue[T, *promise.Promise[U]](func(v T) (*promise.Promise[U], error) {
		if next := (*promise.Promise[U])(fn(v)); next.Made() {
			return next, nil
		}
		return nil, promise.NotMade(op + "'s function")
	})
	return future(promise.Compose(f.impl(op), step))
}

// ThenCombine is [ThenApply] for two futures. It waits for both, and then fails as f did,
// or else as g did.
//
// Java: CompletionStage.thenCombine.
func ThenCombine[T, U, V any](f *Future[T], g *Future[U], fn func(T, U) (V, error), opts ...StageOption) *Future[V] {
	const op = "ThenCombine"
	return future(promise.Combine(f.impl(op), g.impl(op), func(t T, u U, err error) (v V, _ error) {
		if err != nil {
			return v, err
		}
		v, err = fn(t, u)
		return v, cause(err)
	}, stageDispatch(op, fn == nil, opts)))
}

// Handle is [ThenApply] for any outcome of f. fn is given the bare cause of a failure,
// which is [ErrCancelled] if f was cancelled.
//
// Java: CompletionStage.handle.
func Handle[T, U any](f *Future[T], fn func(T, error) (U, error), opts ...StageOption) *Future[U] {
	const op = "Handle"
	return then(op, f, promise.OnBoth, stageDispatch(op, fn == nil, opts), func(v T, err error) (U, error) {
		u, err := fn(v, err)
		return u, cause(err)
	})
}

// Exceptionally is [Handle] for a failure only. A value passes through.
//
// Java: CompletionStage.exceptionally.
func (f *Future[T]) Exceptionally(fn func(error) (T, error), opts ...StageOption) *Future[T] {
	const op = "Exceptionally"
	return then(op, f, promise.OnBoth, stageDispatch(op, fn == nil, opts), func(v T, err error) (T, error) {
		if err != nil {
			v, err = fn(err)
		}
		return v, cause(err)
	})
}

// WhenComplete is [Handle] for a function that only looks. The new future has the outcome
// of f, unless that is a value and fn panics.
//
// Java: CompletionStage.whenComplete.
func (f *Future[T]) WhenComplete(fn func(T, error), opts ...StageOption) *Future[T] {
	const op = "WhenComplete"
	return then(op, f, promise.Observing, stageDispatch(op, fn == nil, opts), func(v T, err error) (T, error) {
		fn(v, err)
		return v, err
	})
}

// A Stage is a *[Future] of any type.
//
// Java: CompletableFuture<?>.
type Stage interface {
	core(op string) *promise.Core
}

func (f *Future[T]) core(op string) *promise.Core { return f.impl(op).Core() }

// AllOf returns a future that is done once all of fs are. It fails as the first of them in
// the list that failed or was cancelled. For futures of mixed types, call AllOf[Stage].
//
// Java: CompletableFuture.allOf.
func AllOf[F Stage](fs ...F) *Future[struct{}] {
	sources := make([]*promise.Core, len(fs))
	for i, f := range fs {
		if Stage(f) == nil {
			panic(promise.NotMade("AllOf"))
		}
		sources[i] = f.core("AllOf")
	}
	return future(promise.All(sources))
}

// AnyOf returns a future with the first outcome of fs, whether that is a value or not.
// With none it is never done.
//
// Java: CompletableFuture.anyOf.
func AnyOf[T any](fs ...*Future[T]) *Future[T] {
	sources := make([]*promise.Promise[T], len(fs))
	for i, f := range fs {
		sources[i] = f.impl("AnyOf")
	}
	return future(promise.Any(sources))
}
