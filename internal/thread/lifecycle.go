package thread

import (
	"runtime/debug"

	"github.com/jthreads/jthreads/internal/prim"
)

// Start runs t on a new goroutine.
func (t *Thread) Start() {
	if t.ID() == 0 {
		panic(Misuse(ErrIllegalThreadState, "Start: the Thread was not made by New"))
	}
	if !t.tryStart() {
		panic(Misuse(ErrIllegalThreadState, "Start: thread %q has already been started", t.Name()))
	}
}

func (t *Thread) tryStart() bool {
	if !live.add(t) {
		return false
	}
	if r := t.rare.Get(); r != nil {
		r.watch.start(t)
		if os := r.os.Get(); os != nil {
			os.start(t)
			return true
		}
	}
	prim.Go((*runner)(t))
	return true
}

// runner is a Thread as the body of its goroutine.
type runner Thread

// Run implements prim.Runner.
func (r *runner) Run() {
	t := (*Thread)(r)
	id := currentID()
	t.key.Set(Key(id))
	t.goid.Store(uint64(id))
	goroutines.replace(id, nil, t)
	t.Relabel()

	returned := false
	defer t.end(nil) // even if a handler panics or calls Goexit
	defer func() {
		if !returned {
			if err := t.failed(recover()); err != nil {
				t.uncaught(err)
			}
		}
	}()
	t.runBody()
	returned = true
}

func (t *Thread) runBody() {
	if body := t.body.Get(); body != nil {
		t.body.Set(nil)
		body()
	}
}

// failed records why t's body did not return, given what recover said, and
// returns the panic if it was one.
func (t *Thread) failed(recovered any) *PanicError {
	if recovered == nil {
		t.lockAndNeedLate().err.Set(ErrGoexit)
		return nil
	}
	err := &PanicError{Value: recovered, Stack: debug.Stack()}
	t.lockAndNeedLate().err.Set(err)
	return err
}

// end terminates t, which is the caller, and gives its goroutine to outer,
// which may be nil.
func (t *Thread) end(outer *Thread) {
	if r := t.rare.Get(); r != nil {
		r.watch.stop()
		r.os.Get().unbind()
		if afterEnd := r.afterEnd.Get(); afterEnd != nil {
			r.afterEnd.Set(nil)
			defer afterEnd()
		}
	}
	t.locals.Set(nil)
	goroutines.replace(t.Goroutine(), t, outer)
	t.edges.end.Release()
	if !t.IsDaemon() {
		nonDaemonEnded.Release()
	}

	t.mu.Lock()
	live.remove(t)
	if l := t.late.Get(); l != nil && l.done.Get() != nil {
		close(l.done.Get())
	}
	for joiner := t.joiners.Pop(); joiner != nil; joiner = t.joiners.Pop() {
		joiner.Signal() // One that has just given up will see the end anyway.
	}
	t.mu.Unlock()
}
