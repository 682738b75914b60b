package jthread_test

import (
	"context"
	"errors"
	"net"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/status"
)

// interruptOrdersAWrite checks, for the race detector, that what precedes an
// interrupt happens before the return of a call that waits for it.
func interruptOrdersAWrite(t *testing.T, awaitInterrupt func()) {
	t.Helper()
	for round := range 100 { // The interrupt comes before the call, and during it.
		var written, read int
		th := jthread.Go(func() { awaitInterrupt(); read = written })
		for range round {
			jthread.Yield()
		}
		written = 1
		th.Interrupt()
		require.NoError(t, th.Join())
		require.Equal(t, 1, read)
	}
}

// raceIsReported is testkit.RaceReported, skipped under -short.
func raceIsReported(t *testing.T, program func()) {
	t.Helper()
	if testing.Short() {
		t.Skip("runs a child process")
	}
	testkit.RaceReported(t, program)
}

// raceSurvives checks that the race detector finds no order between two threads
// that each call use, one after the other.
func raceSurvives(t *testing.T, use func(), opts ...jthread.Option) {
	t.Helper()
	raceIsReported(t, func() {
		var shared int
		first := jthread.Go(func() { shared++; use() }, opts...)
		testkit.AwaitStatus(t, first, status.WordTerminated)
		_ = jthread.Go(func() { use(); shared++ }, opts...).Join()
	})
}

// blockInInterruptible returns when the caller is interrupted.
func blockInInterruptible() error {
	unblocked := make(chan struct{})
	return jthread.Interruptible(func() { <-unblocked }, func() { close(unblocked) })
}

func TestInterruptEndsATCPRead(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	for want, unblock := range map[error]func(net.Conn) error{
		net.ErrClosed:          net.Conn.Close,
		os.ErrDeadlineExceeded: func(c net.Conn) error { return c.SetReadDeadline(time.Unix(1, 0)) },
	} {
		conn, err := net.Dial("tcp", listener.Addr().String())
		require.NoError(t, err)
		defer conn.Close()
		peer, err := listener.Accept()
		require.NoError(t, err)
		defer peer.Close()

		read := func() (text string, readErr, err error) {
			err = jthread.Interruptible(func() {
				var buf [1]byte
				var n int
				n, readErr = conn.Read(buf[:])
				text = string(buf[:n])
			}, func() { assert.NoError(t, unblock(conn)) })
			return text, readErr, err
		}
		var reads atomic.Int32
		reader := jthread.Go(func() {
			text, readErr, err := read()
			assert.Equal(t, "x", text)
			require.NoError(t, errors.Join(readErr, err))
			reads.Add(1)
			_, readErr, err = read()
			assert.Equal(t, jthread.ErrClosedByInterrupt, err)
			assert.ErrorIs(t, readErr, want)
		})
		_, err = peer.Write([]byte("x"))
		require.NoError(t, err)
		testkit.Eventually(t, "the second read", func() bool {
			return reads.Load() == 1 && reader.JVMTIState()&status.BitInNative != 0
		})
		assert.Equal(t, status.WordRunnable, reader.Status())
		reader.Interrupt()
		require.NoError(t, reader.Join())
		assert.True(t, reader.IsInterrupted())
	}
}

func TestUnblockIsCalledOnceForInterruptsBeforeOrDuringAndNeverAfter(t *testing.T) {
	interrupt := func() { jthread.Current().Interrupt() }
	nothing := func() {}
	for name, c := range map[string]struct {
		before, during func()
		ops, unblocks  int
		want           error
	}{
		"no interrupt":   {nothing, nothing, 1, 0, nil},
		"cleared before": {func() { interrupt(); jthread.Interrupted() }, nothing, 1, 0, nil},
		"before":         {interrupt, nothing, 0, 1, jthread.ErrClosedByInterrupt},
		"during":         {nothing, interrupt, 1, 1, jthread.ErrClosedByInterrupt},
		"twice":          {nothing, func() { interrupt(); jthread.Interrupted(); interrupt() }, 1, 1, jthread.ErrClosedByInterrupt},
		"cleared by op":  {nothing, func() { interrupt(); jthread.Interrupted() }, 1, 1, jthread.ErrClosedByInterrupt},
		"another thread": {nothing, func() { jthread.Attach(interrupt) }, 1, 0, nil},
	} {
		t.Run(name, func(t *testing.T) {
			jthread.Attach(func() {
				var ops, unblocks int
				c.before()
				assert.Equal(t, c.want, jthread.Interruptible(func() { ops++; c.during() }, func() { unblocks++ }))
				assert.Equal(t, c.want != nil, jthread.Interrupted())
				interrupt()
				assert.Equal(t, []int{c.ops, c.unblocks}, []int{ops, unblocks})
			})
		})
	}
}

func TestInterruptibleOutlastsASlowUnblock(t *testing.T) {
	for name, end := range map[string]func(){"return": func() {}, "panic": func() { panic("op") }, "Goexit": runtime.Goexit} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				unblocked, start := make(chan struct{}), time.Now()
				th := jthread.Go(func() {
					defer func() {
						assert.Equal(t, name == "panic", recover() != nil)
						assert.Equal(t, time.Hour, time.Since(start))
					}()
					_ = jthread.Interruptible(func() { <-unblocked; end() }, func() { close(unblocked); time.Sleep(time.Hour) })
				})
				synctest.Wait()
				go th.Interrupt()
				time.Sleep(time.Minute)
				assert.Equal(t, status.WordRunnable, th.Status())
				th.Interrupt()
				assert.Equal(t, time.Minute, time.Since(start), "a second interrupt does not wait")
				require.NoError(t, th.Join())
			})
		})
	}
}

func TestOpThatPanicsLeavesNoUnblockBehind(t *testing.T) {
	jthread.Attach(func() {
		assert.PanicsWithValue(t, "op", func() {
			_ = jthread.Interruptible(func() { panic("op") }, func() { t.Error("unblock was called") })
		})
		assert.Equal(t, status.WordRunnable, jthread.Current().JVMTIState())
		jthread.Current().Interrupt()
	})
}

func TestUnblockThatPanicsStopsNoOtherEffectOfTheInterrupt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		group := jthread.NewGroup("g")
		th := jthread.Go(func() {
			ctx, cancel := jthread.InterruptContext(t.Context())
			defer cancel()
			err := jthread.Interruptible(func() { <-ctx.Done() }, func() { panic("unblock") })
			assert.Equal(t, jthread.ErrClosedByInterrupt, err)
		}, jthread.WithGroup(group))
		next := startGroupMember(group)
		defer next.Interrupt()
		synctest.Wait()
		assert.PanicsWithValue(t, "unblock", group.Interrupt)
		require.NoError(t, th.Join())
		synctest.Wait()
		assert.False(t, next.IsAlive(), "the next thread of the group")
	})
}

func TestUnblockMayUseItsThread(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		th := jthread.Go(func() {
			self, unblocked := jthread.Current(), make(chan struct{})
			_, cancel := jthread.InterruptContext(t.Context())
			assert.Equal(t, jthread.ErrClosedByInterrupt, jthread.Interruptible(func() { <-unblocked }, func() {
				assert.True(t, self.IsInterrupted())
				self.Interrupt()
				self.Done()
				cancel()
				close(unblocked)
			}))
		})
		synctest.Wait()
		th.Interrupt()
		require.NoError(t, th.Join())
	})
}

func TestInterruptEndsNestedInterruptiblesAndTheWaitInside(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var unblocks atomic.Int32
		var nest func(depth int)
		nest = func(depth int) {
			if depth == 0 {
				assert.Equal(t, jthread.ErrInterrupted, jthread.Sleep(time.Hour))
				return
			}
			err := jthread.Interruptible(func() { nest(depth - 1) }, func() { unblocks.Add(1) })
			assert.Equal(t, jthread.ErrClosedByInterrupt, err)
			assert.True(t, jthread.Interrupted())
		}
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		runOnNewThread(t, func() { nest(3) }, jthread.WithInterruptOn(ctx))
		assert.EqualValues(t, 3, unblocks.Load())
	})
}

func TestFlagThatInterruptibleSetsAgainCancelsAContextMadeMeanwhile(t *testing.T) {
	jthread.Attach(func() {
		var ctx context.Context
		var cancel context.CancelFunc
		_ = jthread.Interruptible(func() {
			jthread.Current().Interrupt()
			jthread.Interrupted()
			ctx, cancel = jthread.InterruptContext(t.Context())
		}, func() {})
		defer cancel()
		assert.True(t, jthread.Current().IsInterrupted())
		assert.Equal(t, jthread.ErrInterrupted, context.Cause(ctx))
	})
}

func TestInterruptThatRacesTheEndOfOpUnblocksExactlyWhenReported(t *testing.T) {
	jthread.Attach(func() {
		self := jthread.Current()
		for round := range 3000 {
			var interrupter sync.WaitGroup
			interrupter.Go(self.Interrupt)
			var err error
			var unblocks int // Plain, so that the race detector checks the order too.
			for calls := 0; err == nil && calls < round%100*10; calls++ {
				err = jthread.Interruptible(func() {}, func() { unblocks++ })
			}
			atReturn := unblocks
			interrupter.Wait()
			require.Equal(t, err != nil, atReturn == 1)
			require.Equal(t, atReturn, unblocks)
			require.True(t, jthread.Interrupted())
		}
	})
}

func TestInterruptibleWithANilFunctionPanicsAndCallsNeither(t *testing.T) {
	never := func() { t.Error("called") }
	testkit.Misuse(t, jthread.ErrIllegalArgument, func() { _ = jthread.Interruptible(nil, never) }, "Interruptible", "nil")
	testkit.Misuse(t, jthread.ErrIllegalArgument, func() { _ = jthread.Interruptible(never, nil) }, "Interruptible", "nil")
}

func TestClosedByInterruptIsARaceEdge(t *testing.T) {
	interruptOrdersAWrite(t, func() { _ = blockInInterruptible() })
}

func TestInterruptibleHidesNoRace(t *testing.T) {
	t.Run("between threads", func(t *testing.T) {
		raceSurvives(t, func() { _ = jthread.Interruptible(func() {}, func() {}) })
	})
	t.Run("between op and unblock", func(t *testing.T) {
		raceIsReported(t, func() {
			var shared int
			th := jthread.Go(func() {
				_ = jthread.Interruptible(func() { shared++; _ = jthread.Sleep(time.Hour) }, func() { shared++ })
			})
			testkit.AwaitStatus(t, th, status.WordSleeping)
			th.Interrupt()
			_ = th.Join()
		})
	})
}
