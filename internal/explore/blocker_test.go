//go:build jthreads_explore

package explore_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/explore"
	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/monitor"
	"github.com/jthreads/jthreads/status"
)

func TestInterruptibleUnblocksOnceAndNeverLate(t *testing.T) {
	for name, outcomes := range map[string][]string{
		"op blocks":   {"before", "during"},
		"op finishes": {"before", "during", "after"},
	} {
		t.Run(name, func(t *testing.T) {
			explore.Check(t, explore.Scenario{Preemptions: 4, Outcomes: outcomes, Body: func(r *explore.Run) {
				var begun, finished prim.Uint32
				var ran bool
				var err error
				worker := r.Thread("worker", func() {
					err = jthread.Interruptible(func() {
						ran = true
						r.Await(func() bool { return name == "op finishes" || begun.Load() > 0 })
					}, func() { begun.Add(1); finished.Add(1) })
					require.Equal(r, err != nil, finished.Load() == 1, "unblock has finished")
					require.True(r, err == nil || jthread.Current().IsInterrupted())
					require.Zero(r, jthread.Current().JVMTIState()&status.BitInNative)
				})
				r.Go("rival", worker.Interrupt)
				worker.Interrupt()
				r.Wait()
				if err == nil {
					r.Reach("after")
					require.Zero(r, begun.Load())
					return
				}
				require.ErrorIs(r, err, jthread.ErrClosedByInterrupt)
				require.Equal(r, uint32(1), begun.Load())
				r.Reach(map[bool]string{false: "before", true: "during"}[ran])
			}})
		})
	}
}

func TestInterruptCancelsEveryInterruptContext(t *testing.T) {
	explore.Check(t, explore.Scenario{Preemptions: 5, Body: func(r *explore.Run) {
		worker := r.Thread("worker", func() {
			outer, cancelOuter := jthread.InterruptContext(context.Background())
			defer cancelOuter()
			_, cancelInner := jthread.InterruptContext(context.Background())
			r.Go("canceller", cancelInner)
			require.ErrorIs(r, jthread.Sleep(explore.Forever), jthread.ErrInterrupted)
			r.Await(func() bool { return outer.Err() != nil })
			require.ErrorIs(r, context.Cause(outer), jthread.ErrInterrupted)
		})
		worker.Interrupt()
	}})
}

func TestInterruptContextNamesTheFirstCause(t *testing.T) {
	explore.Check(t, explore.Scenario{Preemptions: 5, Outcomes: []string{"interrupt", "cancel"}, Body: func(r *explore.Run) {
		worker := r.Thread("worker", func() {
			ctx, cancel := jthread.InterruptContext(context.Background())
			before := jthread.Current().IsInterrupted()
			cancel()
			cause := context.Cause(ctx)
			if after := jthread.Current().IsInterrupted(); before {
				r.Reach("interrupt")
				require.ErrorIs(r, cause, jthread.ErrInterrupted)
			} else if !after {
				r.Reach("cancel")
				require.ErrorIs(r, cause, context.Canceled)
			}
			require.Error(r, cause)
		})
		worker.Interrupt()
	}})
}

// A channelOp is a blocking call on a channel of one slot.
type channelOp struct {
	name    string
	full    int // the values in the channel while the call blocks
	call    func(chan int) error
	unblock func(chan int)
}

var channelOps = []channelOp{
	{"Recv", 0, func(ch chan int) error { _, _, err := jthread.Recv(ch); return err }, func(ch chan int) { ch <- 1 }},
	{"Send", 1, func(ch chan int) error { return jthread.Send(ch, 1) }, func(ch chan int) { <-ch }},
}

func (op channelOp) channel() chan int {
	ch := make(chan int, 1)
	for range op.full {
		ch <- 0
	}
	return ch
}

func TestAnInterruptedChannelCallLosesNoValue(t *testing.T) {
	for _, op := range channelOps {
		t.Run(op.name, func(t *testing.T) {
			explore.Check(t, explore.Scenario{Preemptions: 5, Outcomes: []string{"done", "interrupted"}, Body: func(r *explore.Run) {
				ch := op.channel()
				var err error
				worker := r.Thread("worker", func() {
					err = op.call(ch)
					if err != nil {
						noWakeUpIsLeft(r)
					}
				})
				r.Go("peer", func() { r.Step("channel"); op.unblock(ch) })
				worker.Interrupt()
				r.Wait()
				require.Equal(r, err == nil, len(ch) == op.full, "the call took effect")
				interruptSeenOnce(r, worker, err, "done")
			}})
		})
	}
}

func TestAChannelWinsOverALaterInterrupt(t *testing.T) {
	for _, op := range channelOps {
		t.Run(op.name, func(t *testing.T) {
			explore.Check(t, explore.Scenario{Preemptions: 5, Body: func(r *explore.Run) {
				ch := op.channel()
				worker := r.Thread("worker", func() {
					require.NoError(r, op.call(ch))
					require.ErrorIs(r, jthread.Sleep(explore.Forever), jthread.ErrInterrupted)
				})
				r.AwaitStatus(worker, status.WordParked)
				r.Step("channel")
				op.unblock(ch)
				worker.Interrupt()
			}})
		})
	}
}

// guardedContext is a user's context that keeps its channel under a monitor.
type guardedContext struct {
	context.Context
	m *monitor.Monitor
}

func (c guardedContext) Done() <-chan struct{} {
	c.m.Lock()
	defer c.m.Unlock()
	return c.Context.Done()
}

func TestAContextMayUseTheLibrary(t *testing.T) {
	explore.Check(t, explore.Scenario{Preemptions: 4, Body: func(r *explore.Run) {
		var m monitor.Monitor
		ctx, cancel := r.WithCancel()
		r.Thread("sleeper", func() {
			require.ErrorIs(r, jthread.SleepContext(guardedContext{ctx, &m}, explore.Forever), context.Canceled)
		})
		m.Synchronized(cancel)
	}})
}
