package testing

import (
	"context"
	"internal/race"
	"os"
	"runtime"
)

// An ExploreTest is the T of one run. What the run's goroutines log or fail, on any
// T, stays here.
type ExploreTest struct {
	t    T
	sink T // its parent, since a T in a bubble keeps no output
}

var exploreTest *ExploreTest

// NewExploreTest returns the T for the next run of a bubble of outer.
func NewExploreTest(outer *T) *ExploreTest {
	x := new(ExploreTest)
	for _, t := range []*T{&x.t, &x.sink} {
		t.name, t.level, t.tstate = outer.name, 1, outer.tstate
		t.modulePath, t.importPath = outer.modulePath, outer.importPath
		t.lastRaceErrors.Store(int64(race.Errors()))
		t.runner = "testing.(*ExploreTest).Run"
	}
	x.sink.parent, x.t.parent = &outer.common, &x.sink.common
	x.sink.setOutputWriter()
	x.t.isSynctest = true
	x.t.ctx, x.t.cancelCtx = context.WithCancel(context.Background())
	exploreTest = x
	return x
}

// Run runs body and its cleanups. A panic of body's is reported before they run.
func (x *ExploreTest) Run(body func(*T)) {
	defer x.t.runCleanup(normalPanic)
	returned := false
	defer func() {
		if v := recover(); v != nil {
			runtime.ExplorePanicked(v)
		} else if !returned && !x.t.finished && !x.t.failed {
			runtime.ExplorePanicked(errNilPanicOrGoexit)
		}
	}()
	body(&x.t)
	returned = true
}

// End returns what has been logged, once the run is over.
func (x *ExploreTest) End() (output string, failed, skipped bool) {
	if x.t.tempDir != "" {
		os.RemoveAll(x.t.tempDir) // A body that hung has run no cleanups.
	}
	return string(x.sink.output) + string(x.sink.o.partial), x.t.failed, x.t.skipped
}

func exploreFail() {
	t := &exploreTest.t
	t.mu.Lock()
	t.failed = true
	t.mu.Unlock()
	runtime.ExploreStep(runtime.ExploreFailed, 0)
}
