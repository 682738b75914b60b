//go:build jthreads_explore

package prim

import (
	"time"

	"github.com/jthreads/jthreads/internal/goid"
)

// A Scheduler runs the library's goroutines one at a time. Package explore has
// the real one.
type Scheduler interface {
	// Step returns when it is the caller's turn to do op, and ready holds. A nil
	// ready always does.
	Step(op string, ready func() bool)
	// Sync records what the caller's step did to an atomic or a lock.
	Sync(m *Mark, effect Effect, result uint64)
	// Access records a Read or a Write of a Var, which is not a step.
	Access(m *Mark, effect Effect)
	// Select is a step that waits for one of cases to hold, and returns its
	// index, or -1 if a timeout other than 0 has expired.
	Select(op string, timeout time.Duration, cases ...func() bool) int
	// Channels stands for all of Go's own channels, which have no Mark.
	Channels() *Mark

	Go(body func())
	Yield()
	ID() goid.ID
}

// A Mark is the scheduler's note on a variable.
type Mark struct{ Index int }

// An Effect is what an operation does to a variable.
type Effect uint8

// The effects.
const (
	Read Effect = 1 << iota
	Write
	Update = Read | Write
)

var (
	scheduler Scheduler = alone{}
	undoLog   []interface{ undo() }
)

// Control puts s in charge until Release.
func Control(s Scheduler) { scheduler = s }

// Release undoes every write since Control, so that the library's global tables
// and counters are the same in each schedule.
func Release() {
	for _, c := range undoLog {
		c.undo()
	}
	clear(undoLog)
	clear(running)
	scheduler, undoLog = alone{}, undoLog[:0]
}

// A cell is a variable whose writes Release can undo.
type cell[T any] struct {
	v, saved T
	logged   bool
	mark     Mark
}

func (c *cell[T]) set(v T) {
	if _, outside := scheduler.(alone); !outside && !c.logged {
		c.saved, c.logged = c.v, true
		undoLog = append(undoLog, c)
	}
	c.v = v
}

func (c *cell[T]) undo() { c.v, c.logged = c.saved, false }

// alone is the scheduler outside a run. It lets one goroutine, such as the one
// that initialises packages, pass straight through.
type alone struct{}

const notAlone = "jthreads: under the jthreads_explore tag, only a scenario can block or start a goroutine"

func (alone) Step(_ string, ready func() bool) {
	if ready != nil && !ready() {
		panic(notAlone)
	}
}
func (alone) Sync(*Mark, Effect, uint64)                       {}
func (alone) Access(*Mark, Effect)                             {}
func (alone) Select(string, time.Duration, ...func() bool) int { panic(notAlone) }
func (alone) Channels() *Mark                                  { return nil }
func (alone) Go(func())                                        { panic(notAlone) }
func (alone) Yield()                                           {}
func (alone) ID() goid.ID                                      { return 1 << 40 }

// A Runner is the body of a goroutine.
type Runner interface{ Run() }

// Go runs r on a new goroutine.
func Go(r Runner) { scheduler.Go(r.Run) }

// Yield lets other goroutines run.
func Yield() { scheduler.Yield() }

// FastID returns an id for the caller that is the same in each schedule.
func FastID() goid.ID { return scheduler.ID() }

// Spin allows one round, since more would only repeat it. The look that follows
// is the step at which others can run.
func Spin(round int) bool { return round == 0 }

// BackOff does nothing.
func BackOff() {}
