//jvet:ignore waitloop These tests control when each wait ends.

package dump_test

import (
	"io"
	"testing"

	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/dump"
	"github.com/jthreads/jthreads/monitor"
	"github.com/jthreads/jthreads/status"
)

func TestDumpsHideNoRace(t *testing.T) {
	if testing.Short() {
		t.Skip("runs a child process")
	}
	look := func() {
		dump.FindDeadlocks()
		_ = dump.Take().WriteText(io.Discard)
	}
	testkit.RaceReported(t, func() {
		var m monitor.Monitor
		shared := 0
		writer := jthread.Go(func() {
			shared++
			look()
			holding(&m, func() { _ = m.Wait() })
		}, jthread.WithName("<writer>"))
		testkit.AwaitStatus(t, writer, status.WordInObjectWait)
		look()
		shared++
		writer.Interrupt()
		_ = writer.Join()
	})
}
