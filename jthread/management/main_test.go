package management_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"go.uber.org/goleak"

	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/management"
	"github.com/jthreads/jthreads/status"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func monitored(t *testing.T) {
	management.SetMonitoring(true)
	t.Cleanup(func() { management.SetMonitoring(false) })
}

// start returns a thread once it shows word. The test's end interrupts and joins it.
func start(t *testing.T, name string, word status.Word, body func(), opts ...jthread.Option) *jthread.Thread {
	th := jthread.Go(body, append(opts, jthread.WithName(name))...)
	t.Cleanup(func() { finish(t, th) })
	testkit.AwaitStatus(t, th, word)
	return th
}

func finish(t *testing.T, th *jthread.Thread) {
	th.Interrupt()
	assert.NoError(t, th.Join())
}

func idle() { _, _, _ = jthread.Recv[int](nil) }
