// Package thread implements the thread record that packages jthread, monitor
// and locksupport share: its status word, its one blocking routine, and the
// tables that find it.
//
// A method that says "t must be the caller" may be used only by the goroutine
// that t stands for.
package thread

import (
	"strconv"
	"time"

	"github.com/jthreads/jthreads/internal/goid"
	"github.com/jthreads/jthreads/internal/list"
	"github.com/jthreads/jthreads/internal/park"
	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/race"
)

// A Thread is the record of one Java thread. It must have no exported field,
// since jthread.Thread would show it to users.
type Thread struct {
	edges edges
	state state

	priority prim.Uint32
	key      prim.Var[Key]
	goid     prim.Uint64          // 0 until its goroutine runs
	chain    prim.Pointer[Thread] // next in its bucket of the goroutine table

	parker   park.Parker
	waiting  prim.Var[*waiting] // from its first wait
	liveNode list.Node[Thread]

	// Fixed before it starts.
	id      prim.Var[uint64]
	body    prim.Var[func()]
	group   prim.Var[*Group]
	rare    prim.Var[*rare]
	spinFor prim.Var[time.Duration]
	adopted prim.Var[bool]

	daemon prim.Uint32                 // 0 or 1; fixed while it is alive
	name   prim.Pointer[string]        // nil for the default
	notes  prim.Pointer[prim.Var[any]] // see Notes
	locals prim.Var[*locals]           // used by the thread alone

	mu      prim.Mutex // guards the rest, the end of the thread, and the pin
	joiners list.List[Thread]
	late    prim.Var[*late]
}

// late holds what a few threads come to need after New. Most of what a thread costs
// over a goroutine is the collector's work on its record, so that is kept small.
type late struct {
	hooks   list.List[hook]         // guarded by Thread.mu
	done    prim.Var[chan struct{}] // the same
	err     prim.Var[error]         // fixed before the thread ends
	asHook  prim.Var[*shutdownHook] // guarded by program.mu
	handler handlerSlot
}

// needLate returns t.late, making it if need be. t.mu must be locked.
func (t *Thread) needLate() *late {
	if t.late.Get() == nil {
		t.late.Set(new(late))
	}
	return t.late.Get()
}

// lockAndNeedLate is needLate for a caller that does not hold t.mu.
func (t *Thread) lockAndNeedLate() *late {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.needLate()
}

// edges are the happens-before edges that end at or leave from a thread.
type edges struct{ end, interrupt, permit race.Edge }

var lastID prim.Uint64

func (t *Thread) init(group *Group, priority int) {
	t.id.Set(lastID.Add(1))
	t.group.Set(group)
	t.priority.Store(uint32(priority))
	t.parker.Init()
	t.liveNode.Init(t)
}

// ID returns t's number, which is positive and never reused.
func (t *Thread) ID() uint64 { return t.id.Get() }

// Goroutine returns the id of t's goroutine, or 0 if that has yet to run.
func (t *Thread) Goroutine() goid.ID { return goid.ID(t.goid.Load()) }

// IsAdopted reports whether t stands for a plain goroutine.
func (t *Thread) IsAdopted() bool { return t.adopted.Get() }

// IsDaemon reports whether Main may return while t is alive.
func (t *Thread) IsDaemon() bool { return t.daemon.Load() != 0 }

// SetDaemon sets what IsDaemon reports, and panics if t is alive.
func (t *Thread) SetDaemon(on bool) {
	var daemon uint32
	if on {
		daemon = 1
	}
	if t.ID() == 0 {
		panic(Misuse(ErrIllegalThreadState, "SetDaemon: the Thread was not made by New"))
	}
	if !live.unlessAlive(t, func() { t.daemon.Store(daemon) }) {
		panic(Misuse(ErrIllegalThreadState, "SetDaemon: thread %q is alive", t.Name()))
	}
}

// Name returns t's name.
func (t *Thread) Name() string {
	if name := t.name.Load(); name != nil {
		return readName(name)
	}
	if t.IsAdopted() {
		return PlainName(t.Goroutine())
	}
	return "Thread-" + strconv.FormatUint(t.ID(), 10)
}

// IsNamed reports whether t has been given a name.
func (t *Thread) IsNamed() bool { return t.name.Load() != nil }

// PlainName returns the name that goroutine g has, or would have, once adopted.
func PlainName(g goid.ID) string { return "goroutine-" + strconv.FormatUint(uint64(g), 10) }

// readName reads a name that was published with no visible edge.
//
//go:norace
func readName(name *string) string { return *name }

// SetName renames t, and its OS thread if it has one.
func (t *Thread) SetName(name string) {
	name = race.Untracked(name)
	t.name.Store(&name)
	t.renameOSThread()
}

// String describes t as Java's Thread.toString does.
func (t *Thread) String() string {
	group := ""
	if g := t.Group(); g != nil {
		group = g.Name()
	}
	// The sync.Pool inside package fmt would order callers for the race detector.
	return "Thread[#" + strconv.FormatUint(t.ID(), 10) + "," + t.Name() + "," + strconv.Itoa(t.Priority()) + "," + group + "]"
}
