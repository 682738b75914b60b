package jthread_test

import (
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/locksupport"
	"github.com/jthreads/jthreads/status"
)

type recvResult struct {
	v   int
	ok  bool
	err error
}

func recvFrom(ch <-chan int) (r recvResult) {
	r.v, r.ok, r.err = jthread.Recv(ch)
	return r
}

// channelCalls are Recv and Send, each with the plain operation that completes it.
var channelCalls = map[string]struct {
	call  func(chan int) error
	serve func(chan int)
	stuck func() chan int // buffered, and not ready for call
}{
	"Recv": {
		call:  func(ch chan int) error { return recvFrom(ch).err },
		serve: func(ch chan int) { ch <- 1 },
		stuck: func() chan int { return make(chan int, 1) },
	},
	"Send": {
		call:  func(ch chan int) error { return jthread.Send(ch, 1) },
		serve: func(ch chan int) { <-ch },
		stuck: func() chan int { ch := make(chan int, 1); ch <- 0; return ch },
	},
}

func TestSendAndRecvPassValuesAndCloseAsAChannelDoes(t *testing.T) {
	for _, capacity := range []int{0, 2} {
		synctest.Test(t, func(t *testing.T) {
			ch := make(chan int, capacity)
			jthread.Go(func() {
				for v := range 5 {
					require.NoError(t, jthread.Send(ch, v))
				}
				time.Sleep(time.Second)
				close(ch)
			})
			for v := range 5 {
				assert.Equal(t, recvResult{v: v, ok: true}, recvFrom(ch))
			}
			assert.Zero(t, recvFrom(ch), "closed while waiting")
			assert.Zero(t, recvFrom(ch), "closed already")
		})
	}
}

func TestChannelWaitIsParkedUntilServedOrInterrupted(t *testing.T) {
	for name, c := range channelCalls {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				served, stuck := make(chan int), c.stuck()
				queued := len(stuck)
				th := jthread.Go(func() {
					require.NoError(t, c.call(served))
					for _, ch := range []chan int{served, stuck, nil} {
						assert.Equal(t, jthread.ErrInterrupted, c.call(ch))
						assert.Equal(t, status.WordRunnable, jthread.Current().JVMTIState(), "flag cleared")
						assert.Nil(t, locksupport.Blocker(jthread.Current()))
					}
				})
				for _, end := range []func(){func() { c.serve(served) }, th.Interrupt, th.Interrupt, th.Interrupt} {
					time.Sleep(time.Hour)
					assert.Equal(t, status.WordParked, th.Status())
					assert.NotEqual(t, nil, locksupport.Blocker(th)) //nolint:testifylint // A nil channel is a blocker too.
					end()
				}
				require.NoError(t, th.Join())
				assert.Len(t, stuck, queued)
			})
		})
	}
}

func TestFlagOnEntryFailsEvenOnAReadyChannel(t *testing.T) {
	half, closed := make(chan int, 2), make(chan int)
	half <- 7
	close(closed)
	jthread.Attach(func() {
		for _, ch := range []chan int{half, closed} {
			jthread.Current().Interrupt()
			assert.Equal(t, recvResult{err: jthread.ErrInterrupted}, recvFrom(ch))
			assert.False(t, jthread.Interrupted())
			jthread.Current().Interrupt()
			assert.Equal(t, jthread.ErrInterrupted, jthread.Send(ch, 8))
			assert.False(t, jthread.Interrupted())
		}
	})
	require.Len(t, half, 1)
	assert.Equal(t, 7, <-half)
}

func TestChannelWaitNeitherUsesNorGrantsThePermit(t *testing.T) {
	for name, c := range channelCalls {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				self, ch, start := jthread.Current(), make(chan int), time.Now()
				go func() {
					time.Sleep(time.Second)
					locksupport.Unpark(self)
					time.Sleep(time.Second)
					c.serve(ch)
					time.Sleep(time.Second)
					c.serve(ch)
				}()
				require.NoError(t, c.call(ch))
				locksupport.ParkNanos(nil, time.Hour)
				assert.Equal(t, 2*time.Second, time.Since(start))
				require.NoError(t, c.call(ch))
				locksupport.ParkNanos(nil, time.Hour)
				assert.Equal(t, 3*time.Second+time.Hour, time.Since(start))
			})
		})
	}
}

func TestSendOnAClosedChannelPanicsAndLeavesTheThreadAsItWas(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		self := jthread.Current()
		for _, interrupt := range []bool{false, true} {
			ch := make(chan int)
			go func() {
				synctest.Wait()
				close(ch)
				if interrupt {
					self.Interrupt()
				}
			}()
			assert.PanicsWithError(t, "send on closed channel", func() { _ = jthread.Send(ch, 1) })
			synctest.Wait()
			assert.Equal(t, status.WordRunnable, self.Status())
			assert.Nil(t, locksupport.Blocker(self))
			assert.Equal(t, interrupt, jthread.Interrupted())

			start := time.Now()
			require.NoError(t, jthread.Sleep(time.Hour))
			assert.Equal(t, time.Hour, time.Since(start), "a wake-up was left over")
		}
	})
}

func TestChannelThatIsReadyBeforeTheInterruptWins(t *testing.T) {
	for name, c := range channelCalls {
		t.Run(name, func(t *testing.T) {
			for round := range 2000 {
				ch := c.stuck()
				var err error
				th := jthread.Go(func() { err = c.call(ch) })
				// Spinning catches the thread between showing its word and blocking.
				testkit.SpinUntil(func() bool { return th.Status() == status.WordParked })
				c.serve(ch)
				th.Interrupt()
				require.NoError(t, th.Join())
				require.NoError(t, err, "round %d", round)
				require.True(t, th.IsInterrupted())
			}
		})
	}
}

func TestChannelLosesNoValueOrInterruptWhenTheyRace(t *testing.T) {
	const interrupts = 1000
	for _, capacity := range []int{0, 1} {
		ch := make(chan int, capacity)
		var heard [2]atomic.Int32
		var stop atomic.Bool
		var sent, received int
		sender := jthread.Go(func() {
			defer close(ch)
			for !stop.Load() {
				if jthread.Send(ch, sent) == nil {
					sent++
				} else {
					heard[0].Add(1)
				}
				jthread.Yield()
			}
		})
		receiver := jthread.Go(func() {
			for r := recvFrom(ch); r.ok || r.err != nil; r = recvFrom(ch) {
				if r.err != nil {
					heard[1].Add(1)
				} else if assert.Equal(t, received, r.v) {
					received++
				}
			}
		})
		for n := int32(1); n <= interrupts; n++ {
			sender.Interrupt()
			receiver.Interrupt()
			testkit.Eventually(t, "both have heard", func() bool { return heard[0].Load() == n && heard[1].Load() == n })
		}
		stop.Store(true)
		require.NoError(t, receiver.Join())
		assert.Equal(t, sent, received)
		assert.Equal(t, [2]int32{interrupts, interrupts}, [2]int32{heard[0].Load(), heard[1].Load()})
		require.NoError(t, sender.Join())
	}
}

func TestChannelValueAndInterruptAreRaceEdges(t *testing.T) {
	for name, c := range channelCalls {
		t.Run(name, func(t *testing.T) {
			interruptOrdersAWrite(t, func() { _ = c.call(nil) })

			ch := make(chan int)
			var written, read int
			th := jthread.Go(func() { _ = c.call(ch); read = written })
			testkit.AwaitStatus(t, th, status.WordParked)
			written = 1
			c.serve(ch)
			require.NoError(t, th.Join())
			assert.Equal(t, 1, read)
		})
	}
}

func TestChannelWaitHidesNoRace(t *testing.T) {
	raceIsReported(t, func() {
		var shared int
		th := jthread.Go(func() { shared++; recvFrom(nil) })
		testkit.AwaitStatus(t, th, status.WordParked)
		locksupport.Blocker(th)
		th.Interrupt() // This orders the waiter after us, not us after it.
		testkit.AwaitStatus(t, th, status.WordTerminated)
		shared++
	})
}

func TestSelectFindsASpinningThreadOnAnUnbufferedChannel(t *testing.T) {
	ch := make(chan int)
	th := jthread.Go(func() {
		v, _, err := jthread.Recv(ch)
		assert.NoError(t, err)
		assert.NoError(t, jthread.Send(ch, v+1))
	}, jthread.WithSpin(time.Hour))
	testkit.Eventually(t, "it receives", func() bool {
		select {
		case ch <- 1:
			return true
		default:
			return false
		}
	})
	testkit.Eventually(t, "it sends", func() bool {
		select {
		case v := <-ch:
			return assert.Equal(t, 2, v)
		default:
			return false
		}
	})
	require.NoError(t, th.Join())
}
