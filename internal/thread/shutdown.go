package thread

import (
	"fmt"

	"github.com/jthreads/jthreads/internal/list"
	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/race"
	"github.com/jthreads/jthreads/status"
)

// A phase is how far Main has come.
type phase uint8

const (
	outsideMain phase = iota
	inMain
	shuttingDown
)

var program struct {
	mu    prim.Mutex
	phase prim.Var[phase]
	hooks list.List[shutdownHook]
}

type shutdownHook struct {
	added  race.Edge // the hook may use whatever its adder wrote
	node   list.Node[shutdownHook]
	thread *Thread
}

// nonDaemonEnded orders the end of every non-daemon thread before the hooks,
// including those that ended before Main looked.
var nonDaemonEnded race.Edge

// Main runs body as the thread "main", waits for the non-daemon threads, and
// runs the shutdown hooks.
func Main(body func()) {
	t := New(body, &Config{Name: "main", HasName: true, HasDaemon: true, Priority: NormPriority, Group: rootGroup})
	if !advance(outsideMain, inMain) {
		panic(Misuse(ErrIllegalThreadState, "Main: another Main is running"))
	}
	defer shutDown()
	// A panic is reported at once, because the wait may be long.
	t.Attach((*Thread).uncaught)
}

func advance(from, to phase) bool {
	program.mu.Lock()
	defer program.mu.Unlock()
	if program.phase.Get() != from {
		return false
	}
	program.phase.Set(to)
	return true
}

func shutDown() {
	self := Current()
	await := func(t *Thread) { _, _ = t.Join(Terms{}.Uninterruptible()) }
	for waited := true; waited; {
		waited = false
		for _, t := range live.snapshot(noDaemons) {
			// A thread that called Main cannot end before Main does.
			if t.Goroutine() != self.Goroutine() {
				await(t)
				waited = true
			}
		}
	}
	nonDaemonEnded.Acquire()

	advance(inMain, shuttingDown) // From here the hooks are ours alone.
	defer advance(shuttingDown, outsideMain)
	for h := range program.hooks.All() {
		h.added.Acquire()
		h.thread.tryStart() // One that its owner has started is still awaited.
	}
	for h := program.hooks.Pop(); h != nil; h = program.hooks.Pop() {
		h.thread.lockAndNeedLate().asHook.Set(nil)
		if h.thread.Goroutine() != self.Goroutine() {
			await(h.thread)
		}
	}
}

// errBadHook is what Java throws for a hook, and what Start does for a thread,
// that is not NEW.
var errBadHook = fmt.Errorf("%w (%w)", ErrIllegalArgument, ErrIllegalThreadState)

// AddShutdownHook has Main start t when the non-daemon threads have ended.
func AddShutdownHook(t *Thread) {
	switch {
	case t == nil || t.ID() == 0:
		panic(Misuse(ErrIllegalArgument, "AddShutdownHook: the hook is nil or was not made by New"))
	case t.Status() != status.WordNew:
		panic(Misuse(errBadHook, "AddShutdownHook: thread %q has already been started", t.Name()))
	}
	h := &shutdownHook{thread: t}
	h.node.Init(h)
	h.added.Release()
	asHook := &t.lockAndNeedLate().asHook

	program.mu.Lock()
	defer program.mu.Unlock()
	switch {
	case program.phase.Get() == shuttingDown:
		panic(Misuse(ErrIllegalThreadState, "AddShutdownHook: the hooks are already running"))
	case asHook.Get() != nil:
		panic(Misuse(ErrIllegalArgument, "AddShutdownHook: thread %q is already a hook", t.Name()))
	}
	asHook.Set(h)
	program.hooks.Push(&h.node)
}

// RemoveShutdownHook undoes AddShutdownHook, and reports whether t was a hook.
func RemoveShutdownHook(t *Thread) bool {
	if t == nil {
		panic(Misuse(ErrIllegalArgument, "RemoveShutdownHook: the hook is nil"))
	}
	program.mu.Lock()
	defer program.mu.Unlock()
	if program.phase.Get() == shuttingDown {
		panic(Misuse(ErrIllegalThreadState, "RemoveShutdownHook: the hooks are already running"))
	}
	asHook := &t.lockAndNeedLate().asHook
	h := asHook.Get()
	if h == nil {
		return false
	}
	asHook.Set(nil)
	program.hooks.Remove(&h.node)
	return true
}
