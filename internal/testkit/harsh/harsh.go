// Package harsh gives a test binary the flag -harsh, under which the runtime does
// all it can to goroutines that are parking: it collects without pause, grows and
// shrinks their stacks, and samples them for a CPU profile.
//
// Neither the race detector nor the explorer runs the direct parker, so this is
// what tests its dealings with the runtime.
package harsh

import (
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/pprof"
	"sync"
	"sync/atomic"
	"time"

	"go.uber.org/goleak"

	"github.com/jthreads/jthreads/internal/thread"
)

// On is the flag.
var On = flag.Bool("harsh", false, "collect constantly, move the stacks of waiting threads, and profile")

// Tests returns m, to be run under the flag's conditions.
func Tests(m goleak.TestingM) goleak.TestingM { return tests{m} }

type tests struct{ goleak.TestingM }

func (m tests) Run() int {
	if flag.Parse(); *On {
		stop, err := start()
		if err != nil {
			fmt.Fprintln(os.Stderr, "-harsh:", err)
			return 2
		}
		defer stop()
	}
	return m.TestingM.Run()
}

func start() (stop func(), err error) {
	if err := pprof.StartCPUProfile(io.Discard); err != nil {
		return nil, err
	}
	percent := debug.SetGCPercent(5)
	// A stack moves as it grows, and again when a collection finds it mostly unused.
	thread.SetTracer(func(*thread.Thread, thread.Event, thread.Observation) {
		if rand.IntN(8) == 0 {
			useStack(rand.IntN(64))
		}
	})
	var stopping atomic.Bool
	var collector sync.WaitGroup
	collector.Go(func() { // Waits allocate nothing, so GOGC alone would start few collections.
		for !stopping.Load() {
			runtime.GC()
			time.Sleep(200 * time.Microsecond)
		}
	})
	return func() {
		stopping.Store(true)
		collector.Wait()
		thread.SetTracer(nil)
		debug.SetGCPercent(percent)
		pprof.StopCPUProfile()
	}, nil
}

func useStack(kibibytes int) byte {
	var frame [1024]byte
	if kibibytes > 0 {
		frame[kibibytes] = useStack(kibibytes - 1)
	}
	return frame[kibibytes/2]
}
