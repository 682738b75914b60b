// Package waitqtest checks the rules that every waiting call of a synchroniser
// obeys.
package waitqtest

import (
	"runtime"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/locksupport"
	"github.com/jthreads/jthreads/status"
)

// A Call is a thread that makes one call.
type Call struct {
	*jthread.Thread
	err error
}

// Go makes the call f on a new thread, and returns once the bubble is idle.
func Go(f func() error) *Call {
	c := new(Call)
	c.Thread = jthread.Go(func() { c.err = f() })
	synctest.Wait()
	return c
}

// Do is [Go] for a call without a result.
func Do(f func()) *Call { return Go(func() error { f(); return nil }) }

// Waits checks that, once the bubble is idle, c shows word and blocker.
func (c *Call) Waits(tb testing.TB, word status.Word, blocker any) {
	tb.Helper()
	synctest.Wait()
	require.Equal(tb, word, c.Status())
	require.Same(tb, blocker, locksupport.Blocker(c.Thread))
}

// Returns checks that, once the bubble is idle, c has returned exactly want.
func (c *Call) Returns(tb testing.TB, want error) {
	tb.Helper()
	synctest.Wait()
	require.False(tb, c.IsAlive(), "the call is still %v", c.Status())
	require.NoError(tb, c.Err())
	require.Equal(tb, want, c.err)
}

// Bubble runs f as a subtest in a bubble of its own.
func Bubble(t *testing.T, name string, f func(t *testing.T)) {
	t.Helper()
	t.Run(name, func(t *testing.T) { synctest.Test(t, f) })
}

// WaitsWithoutYielding reports whether call, which an interrupt must end, is
// waiting by the time that another goroutine gets its processor. A yield among busy
// goroutines can outlast any timeout.
func WaitsWithoutYielding(call func() error) (waits bool) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	for attempt := 0; attempt < 10 && !waits; attempt++ { // The runtime may preempt it too.
		c := Go(func() error {
			self := jthread.Current()
			go func() { waits = self.GetState() != status.Runnable }()
			return call()
		})
		c.Interrupt()
		synctest.Wait()
	}
	return waits
}
