package dump

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/monitor"
	"github.com/jthreads/jthreads/status"
)

func TestOfFollowsAThreadFromNewToEnded(t *testing.T) {
	var m monitor.Monitor
	th := jthread.New(func() { m.Synchronized(nil) }, jthread.WithName("x"))
	assert.Equal(t, Thread{ID: th.ID(), Name: "x", Priority: jthread.NormPriority, State: status.New}, Of(th))

	m.Synchronized(func() {
		th.Start()
		testkit.AwaitStatus(t, th, status.WordBlockedOnMonitorEnter)
		blocked, self := Of(th), Of(jthread.Current())
		assert.Equal(t, status.Blocked, blocked.State)
		assert.Equal(t, self.Goroutine, blocked.Wait.Owner)
		assert.Equal(t, []Object{blocked.Wait.Object}, self.Locked)
		assert.Contains(t, blocked.Stack[len(blocked.Stack)-1].Function, t.Name())
	})

	require.NoError(t, th.Join())
	ended := Of(th)
	assert.Equal(t, status.Terminated, ended.State)
	assert.Empty(t, ended.Stack)
}

func TestOfShowsAPlainGoroutineThatADumpOmits(t *testing.T) {
	self := Of(jthread.Current())
	assert.Equal(t, status.Runnable, self.State)
	require.Greater(t, len(self.Stack), 1)
	assert.Contains(t, self.Stack[0].Function, "dump.Of")
	assert.Contains(t, self.Stack[1].Function, t.Name())
}

func TestOfRefusesNil(t *testing.T) {
	testkit.Misuse(t, jthread.ErrIllegalArgument, func() { Of(nil) }, "dump.Of", "nil")
}
