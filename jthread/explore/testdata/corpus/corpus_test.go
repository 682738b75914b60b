// Package corpus holds small programs with one classic bug each, and their fixed twins.
// The tests of package explore run it.
package corpus

import (
	"fmt"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/explore"
)

// A program has its bug unless it is fixed.
type program struct {
	name string
	kind string // of finding; with the race detector it may be a race instead
	run  func(t *testing.T, fixed bool)
	opts []explore.Option
}

var programs []program

func add(name, kind string, run func(*testing.T, bool), opts ...explore.Option) {
	programs = append(programs, program{name, kind, run, opts})
}

func each(t *testing.T, f func(*testing.T, program)) {
	for _, p := range programs {
		t.Run(p.name, func(t *testing.T) { f(t, p) })
	}
}

func TestList(*testing.T) {
	for _, p := range programs {
		fmt.Println("program", p.name, p.kind)
	}
}

func TestBuggy(t *testing.T) {
	each(t, func(t *testing.T, p program) { explore.Test(t, func(t *testing.T) { p.run(t, false) }, p.opts...) })
}

func TestFixed(t *testing.T) {
	each(t, func(t *testing.T, p program) { explore.Test(t, func(t *testing.T) { p.run(t, true) }, p.opts...) })
}

// TestRepeated is plain repetition. The bug ends or hangs the process, so each run is
// counted aloud.
func TestRepeated(t *testing.T) {
	var failed atomic.Bool
	jthread.SetDefaultUncaughtHandler(func(_ *jthread.Thread, err error) { t.Error(err); failed.Store(true) })
	each(t, func(t *testing.T, p program) {
		for runs := 0; runs < 5000 && !failed.Load(); runs++ {
			fmt.Print("\x01")
			synctest.Test(t, func(t *testing.T) { p.run(t, false) })
		}
	})
}

// threads runs each function on a thread of its own, and waits for them.
func threads(bodies ...func()) {
	var all []*jthread.Thread
	for i, body := range bodies {
		all = append(all, jthread.Go(body, jthread.WithName(string(rune('A'+i)))))
	}
	for _, t := range all {
		_ = t.Join()
	}
}

func want[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}
