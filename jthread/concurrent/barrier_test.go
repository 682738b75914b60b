package concurrent_test

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/internal/waitq/waitqtest"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/concurrent"
	"github.com/jthreads/jthreads/status"
)

func lessIndex(_ int, err error) error { return err }

func arriving(b *concurrent.CyclicBarrier) *waitqtest.Call {
	return waitqtest.Go(func() error { return lessIndex(b.Await()) })
}

func awaitFor(b *concurrent.CyclicBarrier, d time.Duration) error {
	_, tripped, err := b.AwaitTimeout(d)
	return waitqtest.Outcome(tripped, err)
}

func TestBarrierObeysTheWaitingRules(t *testing.T) {
	waitqtest.Check(t, func(t *testing.T) waitqtest.Subject {
		b := concurrent.NewCyclicBarrier(2, nil)
		var other *waitqtest.Call
		return waitqtest.Subject{
			Blocker:  b,
			Plain:    func() error { return lessIndex(b.Await()) },
			Context:  func(ctx context.Context) error { return lessIndex(b.AwaitContext(ctx)) },
			Timed:    func(d time.Duration) (bool, error) { _, tripped, err := b.AwaitTimeout(d); return tripped, err },
			Together: true,
			Allow:    func() { other = arriving(b) },
			Verify: func(through bool) {
				other.Returns(t, map[bool]error{false: concurrent.ErrBrokenBarrier}[through])
				require.Equal(t, !through, b.IsBroken())
				require.Zero(t, b.NumberWaiting())
			},
		}
	})
}

func TestBarrierNumbersItsPartiesRoundAfterRound(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var (
			b      *concurrent.CyclicBarrier
			runner *jthread.Thread
		)
		b = concurrent.NewCyclicBarrier(3, func() error {
			runner = jthread.Current()
			assert.Equal(t, []any{3, 3, false}, []any{b.Parties(), b.NumberWaiting(), b.IsBroken()})
			return nil
		})
		for range 2 {
			indices := []int{-1, -1, -1}
			var last *waitqtest.Call
			for i := range indices {
				require.Equal(t, i, b.NumberWaiting())
				last = waitqtest.Do(func() { indices[i], _ = b.Await() })
			}
			require.Equal(t, []int{2, 1, 0}, indices)
			require.Same(t, last.Thread, runner)
		}
	})
}

func TestBrokenBarrierComesBeforeTheFlagUntilReset(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := concurrent.NewCyclicBarrier(3, nil)
		first, quitter := arriving(b), arriving(b)
		quitter.Interrupt()
		require.ErrorIs(t, lessIndex(b.Await()), concurrent.ErrBrokenBarrier, "the last party came too late")
		quitter.Returns(t, jthread.ErrInterrupted)
		first.Returns(t, concurrent.ErrBrokenBarrier)
		jthread.Current().Interrupt()
		require.ErrorIs(t, lessIndex(b.Await()), concurrent.ErrBrokenBarrier)
		require.True(t, jthread.Interrupted())

		b.Reset()
		waiter := arriving(b)
		waiter.Waits(t, status.WordParked, b)
		b.Reset()
		waiter.Returns(t, concurrent.ErrBrokenBarrier)
		require.False(t, b.IsBroken())
	})
}

func TestOnlyOnePartyBreaksABarrier(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b, outcomes := concurrent.NewCyclicBarrier(3, nil), make(chan error)
		for range 2 {
			go func() { outcomes <- awaitFor(b, time.Second) }()
		}
		require.ElementsMatch(t, []error{waitqtest.ErrTimedOut, concurrent.ErrBrokenBarrier}, []error{<-outcomes, <-outcomes})
	})
}

func TestActionThatFailsBreaksTheBarrier(t *testing.T) {
	failure := errors.New("action")
	for name, c := range map[string]struct {
		action func() error
		want   error
	}{
		"error":  {func() error { return failure }, failure},
		"panic":  {func() error { panic(failure) }, failure},
		"Goexit": {func() error { runtime.Goexit(); return nil }, jthread.ErrGoexit},
	} {
		waitqtest.Bubble(t, name, func(t *testing.T) {
			b := concurrent.NewCyclicBarrier(2, c.action)
			first := arriving(b)
			var err error
			last := jthread.Go(func() { err = awaitFor(b, 0) }, jthread.WithUncaughtHandler(func(*jthread.Thread, error) {}))
			first.Returns(t, concurrent.ErrBrokenBarrier)
			require.ErrorIs(t, errors.Join(last.Err(), err), c.want)
			require.True(t, b.IsBroken())
		})
	}
}

func TestOnceTheActionHasBegunThePartiesPass(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := concurrent.NewCyclicBarrier(4, func() error { time.Sleep(time.Hour); return nil })
		ctx, cancel := context.WithCancel(t.Context())
		parties := []*waitqtest.Call{
			arriving(b),
			waitqtest.Go(func() error { return awaitFor(b, time.Second) }),
			waitqtest.Go(func() error { return lessIndex(b.AwaitContext(ctx)) }),
		}
		last, reset := arriving(b), waitqtest.Do(b.Reset)
		parties[0].Interrupt()
		cancel()
		time.Sleep(time.Hour - 1)
		for _, c := range append(parties, reset) {
			c.Waits(t, status.WordParked, b)
		}
		time.Sleep(time.Nanosecond)
		for _, c := range append(parties, last, reset) {
			c.Returns(t, nil)
		}
		require.True(t, parties[0].IsInterrupted())
		require.False(t, b.IsBroken())
	})
}

func TestPartyThatArrivesDuringTheActionComesAfterIt(t *testing.T) {
	for name, outcome := range map[string]error{"next round": nil, "broken": concurrent.ErrBrokenBarrier} {
		waitqtest.Bubble(t, name, func(t *testing.T) {
			b := concurrent.NewCyclicBarrier(2, func() error { time.Sleep(time.Second); return outcome })
			for _, c := range []*waitqtest.Call{arriving(b), arriving(b), arriving(b), arriving(b)} {
				require.NoError(t, c.Join())
				c.Returns(t, outcome)
			}
		})
	}
}

func TestBarrierNeedsAParty(t *testing.T) {
	testkit.Misuse(t, jthread.ErrIllegalArgument, func() { concurrent.NewCyclicBarrier(0, nil) }, "0 parties")
	testkit.Misuse(t, jthread.ErrIllegalArgument, func() { _, _ = new(concurrent.CyclicBarrier).Await() }, "NewCyclicBarrier")
	require.NoError(t, awaitFor(concurrent.NewCyclicBarrier(1, nil), 0))
}

func TestBarrierOrdersArrivalsBeforeTheActionAndThatBeforePassing(t *testing.T) {
	const rounds = 100
	var (
		parts [3]int
		total int
		wg    sync.WaitGroup
	)
	b := concurrent.NewCyclicBarrier(len(parts), func() error { total = parts[0] + parts[1] + parts[2]; return nil })
	for p := range parts {
		wg.Go(func() {
			for round := 1; round <= rounds; round++ {
				parts[p]++
				if _, err := b.Await(); err != nil || total != len(parts)*round {
					t.Errorf("round %d: total %d, error %v", round, total, err)
				}
			}
		})
	}
	wg.Wait()
}

func TestBrokenBarrierOrdersNothing(t *testing.T) {
	b := concurrent.NewCyclicBarrier(2, nil)
	waitqtest.Unordered(t, increment, func() { _ = awaitFor(b, 0) }, func() { _, _ = b.Await(); b.IsBroken(); b.Reset() })
}

func TestBarrierAllocatesNothing(t *testing.T) {
	b := concurrent.NewCyclicBarrier(2, func() error { return nil })
	peer := jthread.Go(func() {
		for err := error(nil); err == nil; {
			_, err = b.Await()
		}
	})
	defer func() { peer.Interrupt(); <-peer.Done() }()
	waitqtest.NoAllocs(t, func() { _, _, _ = b.AwaitTimeout(time.Minute) })
}
