//go:build jthreads_explore

package explore_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/explore"
	"github.com/jthreads/jthreads/internal/thread"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/monitor"
)

// Every goroutine is in one bucket of the table, with main at its far end. Others
// come and go while main looks itself up.
func TestCurrentSurvivesChangesToTheTable(t *testing.T) {
	for _, c := range []struct {
		name                         string
		stride, fillers, preemptions int
	}{
		{"the bucket splits", 512, 7, 2},
		{"the attach counter is shared", 4096, 0, 3},
	} {
		t.Run(c.name, func(t *testing.T) {
			explore.Check(t, explore.Scenario{Preemptions: c.preemptions, IDStride: c.stride, Body: func(r *explore.Run) {
				var self *jthread.Thread
				var m monitor.Monitor
				r.Setup(func() {
					self = jthread.Current()
					self.Interrupt()
					m.Lock()
					for range c.fillers {
						r.Go("filler", func() { jthread.Current() })
					}
					r.Wait()
					var child *jthread.Thread
					child = r.Watch(jthread.New(func() { require.Same(r, child, jthread.Current()) }))
					child.Start()
					r.Go("attacher", func() {
						jthread.Attach(func() {
							require.Equal(r, "attached", jthread.Current().Name())
							require.False(r, m.TryLock())
						}, jthread.WithName("attached"))
					})
				})
				require.NotNil(r, thread.Lookup()) // It probes once, where Current tries again.
				require.Same(r, self, jthread.Current())
				require.True(r, jthread.Interrupted())
				require.True(r, m.HoldsLock())
			}})
		})
	}
}
