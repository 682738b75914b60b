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
func (c *counter) wait(t *testing.T, terms thread.Terms, request, reply string) *waitqtest.Call {
	return c.waitBy(t, c.queue.Wait, thread.Reason{Blocker: c}, terms, request, reply)
}

type waitMethod = func(*thread.Thread, waitq.Guard, thread.Reason, thread.Terms, string) (string, bool)

func (c *counter) waitBy(t *testing.T, wait waitMethod, why thread.Reason, terms thread.Terms, request, reply string) *waitqtest.Call {
	return waitqtest.Do(func() {
		c.mu.Lock()
		got, granted := wait(thread.Current(), &c.mu, why, terms, request)
		assert.Equal(t, reply, got)
		assert.Equal(t, reply != "", granted)
	})
}

func (*counter) OwnerKey() thread.Key { return 0 }
func (c *counter) Public() any        { return c }

func TestGrantExchangesWithTheOldestWaiterThatAccepts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var c counter
		quitter := c.wait(t, thread.Terms{}, "quitter", "")
		last := c.wait(t, thread.Terms{}, "last", "for last")
		first := c.waitBy(t, c.queue.WaitAtFront, thread.Reason{}, thread.Terms{}, "first", "for first")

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
		require.True(t, quitter.IsInterrupted(), "Wait leaves the flag to Check")
	})
}

// A watchedGuard notes how it is used.
type watchedGuard struct {
	waitq.Mutex
	locks         int
	adoptedWithin bool
	known         bool
}

func (g *watchedGuard) Lock() {
	g.Mutex.Lock()
	g.locks++
	g.known = thread.Lookup() != nil
}

func (g *watchedGuard) Unlock() {
	g.adoptedWithin = g.adoptedWithin || !g.known && thread.Lookup() != nil
	g.Mutex.Unlock()
}

func TestAwaitAdoptsOutsideTheGuardAndDoesNotLockItAfterAGrant(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var (
			g watchedGuard
			q waitq.Queue[int]
		)
		replies := make(chan int)
		go func() {
			reply, _, _ := q.Await(&g, thread.Reason{}, thread.Terms{}, 1, func() (int, bool) { return 0, false })
			replies <- reply
		}()
		synctest.Wait()
		g.Mutex.Lock()
		q.GrantAll(&g.Mutex, 2)
		g.Mutex.Unlock()
		assert.Equal(t, 2, <-replies)
		assert.False(t, g.adoptedWithin)
		assert.Equal(t, 2, g.locks, "once as a stranger, and once adopted")
	})
}

func TestAThreadKeepsOneParcelOfEachType(t *testing.T) {
	var (
		mu      waitq.Mutex
		numbers waitq.Queue[int]
		words   waitq.Queue[string]
	)
	self := thread.Current()
	waitqtest.NoAllocs(t, func() {
		mu.Lock()
		numbers.Wait(self, &mu, thread.Reason{}, thread.After(1), 1)
		mu.Lock()
		words.Wait(self, &mu, thread.Reason{}, thread.After(1), "one")
	})
	assert.Empty(t, thread.Parcel[string](self), "a request outlived its wait")
}

func TestTransferredWaiterCannotGiveUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var (
			c    counter
			next waitq.Queue[string]
		)
		call := c.waitBy(t, c.queue.Wait, thread.Reason{Kind: thread.OnCondition, Blocker: &c, Lock: &c}, thread.After(time.Second), "", "reply")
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
