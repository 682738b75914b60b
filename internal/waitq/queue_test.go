package waitq_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/jthreads/jthreads/internal/thread"
	"github.com/jthreads/jthreads/internal/waitq"
	"github.com/jthreads/jthreads/internal/waitq/waitqtest"
	"github.com/jthreads/jthreads/status"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type counter struct {
	mu    waitq.Mutex
	queue waitq.Queue[string]
}

// wait starts a waiter that expects reply, or no grant if that is empty.
func (c *counter) wait(t *testing.T, terms waitq.Terms, request, reply string) *waitqtest.Call {
	terms.Blocker = c
	return waitqtest.Do(func() {
		c.mu.Lock()
		got, granted := c.queue.Wait(&c.mu, terms, request)
		c.mu.Unlock()
		assert.Equal(t, reply, got)
		assert.Equal(t, reply != "", granted)
	})
}

func TestGrantExchangesWithTheOldestWaiterThatAccepts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var c counter
		quitter := c.wait(t, waitq.Terms{}, "quitter", "")
		last := c.wait(t, waitq.Terms{}, "last", "for last")
		first := c.wait(t, waitq.Terms{Front: true}, "first", "for first")

		c.mu.Lock()
		quitter.Interrupt() // It cannot leave the queue while the mutex is held.
		require.Equal(t, 3, c.queue.Len())
		for _, want := range []string{"first", "last", ""} {
			request, ok := c.queue.Grant(&c.mu, "for "+want)
			require.Equal(t, want, request)
			require.Equal(t, want != "", ok)
		}
		c.mu.Unlock()

		for _, call := range []*waitqtest.Call{quitter, first, last} {
			call.Returns(t, nil)
		}
		require.Zero(t, c.queue.Len())
		require.True(t, quitter.IsInterrupted(), "Wait leaves the flag to Cause")
	})
}

func TestWaiterThatLeavesDoesNotLockTheMutexAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var c counter
		call := waitqtest.Do(func() {
			c.mu.Lock()
			_, granted := c.queue.Wait(&c.mu, waitq.Terms{Leave: true}, "")
			assert.True(t, granted)
		})
		c.mu.Lock()
		c.queue.GrantAll(&c.mu, "")
		c.mu.Unlock()
		call.Returns(t, nil)

		c.mu.Lock()
		defer c.mu.Unlock()
		require.Zero(t, c.queue.Len())
	})
}

func TestTransferredWaiterCannotGiveUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var (
			c    counter
			next waitq.Queue[string]
		)
		call := c.wait(t, waitq.Terms{Kind: thread.OnCondition, Limit: thread.After(time.Second)}, "", "reply")
		c.mu.Lock()
		require.True(t, c.queue.Transfer(&next))
		require.False(t, c.queue.Transfer(&next))
		c.mu.Unlock()

		call.Interrupt()
		time.Sleep(time.Minute)
		call.Waits(t, status.WordParked, &c)
		c.mu.Lock()
		next.GrantAll(&c.mu, "reply")
		c.mu.Unlock()
		call.Returns(t, nil)
	})
}

func TestCountdownSpreadsOneTimeoutOverManyWaits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		timed, untimed := waitq.StartCountdown(thread.After(time.Minute)), waitq.StartCountdown(thread.Limit{})
		time.Sleep(time.Second)
		require.Equal(t, thread.After(59*time.Second), timed.Rest())
		time.Sleep(time.Hour)
		require.True(t, timed.Rest().Expired())
		require.True(t, untimed.Rest().None())
	})
}
