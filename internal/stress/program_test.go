//jvet:ignore waitloop These tests control when each wait ends.

package stress

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/locksupport"
	"github.com/jthreads/jthreads/monitor"
	"github.com/jthreads/jthreads/status"
)

const programThreads = 5

// forms lists the calls that have more than one.
var forms = map[op][]limit{
	opWait:  {untimed, timed, cancellable},
	opJoin:  {untimed, timed, cancellable},
	opSleep: {untimed, cancellable},
	opPark:  {untimed, timed},
}

func TestRandomProgramsBehaveAsTheModel(t *testing.T) {
	monitors := []op{opLock, opLock, opLock, opTryLock, opUnlock, opUnlock, opUnlock, opWait, opWait, opWait, opNotify, opNotify, opNotifyAll}
	waits := []op{opSleep, opPark, opPark, opJoin, opRecv, opUnpark, opSend}
	endings := []op{opInterrupt, opInterrupted, opCancel, opTick}
	lives := []op{opStart, opAttach, opJoin, opExit}
	for name, ops := range map[string][]op{
		"monitors":   slices.Concat(monitors, endings),
		"waits":      slices.Concat(waits, endings),
		"lives":      slices.Concat(lives, lives, endings, []op{opPark, opUnpark}),
		"everything": slices.Concat(monitors, waits, endings, endings, lives),
	} {
		calls := rapid.Custom(func(t *rapid.T) call {
			c := call{
				Op:       rapid.SampledFrom(ops).Draw(t, "op"),
				Duration: rapid.SampledFrom([]time.Duration{2, 1, 3, 0, 10, -1}).Draw(t, "duration"),
				Thread:   rapid.IntRange(0, programThreads-1).Draw(t, "thread"),
				Monitor:  rapid.IntRange(0, 3).Draw(t, "monitor") / 3,
				Target:   rapid.IntRange(0, programThreads-1).Draw(t, "target"),
			}
			if forms[c.Op] != nil {
				c.Limit = rapid.SampledFrom(forms[c.Op]).Draw(t, "limit")
			}
			return c
		})
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			var program []call
			for i := range rapid.IntRange(2, programThreads).Draw(t, "started") {
				program = append(program, call{Op: []op{opStart, opAttach}[i%2], Thread: i})
			}
			// A slice of slices makes programs long, yet lets them shrink to nothing.
			parts := rapid.SliceOfN(rapid.SliceOf(calls), 20, 20).Draw(t, "program")
			program = append(program, slices.Concat(parts...)...)
			rapid.SyncTest(t, func(t *rapid.T) { compare(t, program) })
		}))
	}
}

// compare runs program on the library and on the model, one settled step at a time.
func compare(t *rapid.T, program []call) {
	var want model
	got := newMachine()
	defer got.stop()
	for _, c := range program {
		if c = want.aim(c); !want.allows(c) {
			continue
		}
		t.Logf("%+v", c)
		got.apply(c)
		synctest.Wait()
		want.apply(c)
		want.admit(func(i int) bool { return len(got.workers[i].returned) > 0 })

		type view struct {
			Word    status.Word
			Flag    bool
			Outcome outcome
		}
		for i := range programThreads {
			w, m := &got.workers[i], &want.threads[i]
			seen := view{w.thread.Status(), w.thread.IsInterrupted(), pending}
			if len(w.returned) > 0 {
				seen.Outcome = <-w.returned
			}
			if expected := (view{m.word, m.flag, m.outcome}); seen != expected {
				t.Fatalf("thread %d is %+v, want %+v", i, seen, expected)
			}
			m.outcome = pending
		}
	}
}

// aim turns most calls that would be skipped or refused into ones that do something.
func (m *model) aim(c call) call {
	needsOwner := slices.Contains([]op{opUnlock, opWait, opNotify, opNotifyAll}, c.Op) && c.Target != programThreads-1
	for i := range programThreads {
		next := c
		next.Thread = (c.Thread + i) % programThreads
		if m.allows(next) && (!needsOwner || m.monitors[c.Monitor].owner == &m.threads[next.Thread]) {
			return next
		}
	}
	if needsOwner {
		c.Op, c.Limit = opLock, untimed
		return m.aim(c)
	}
	return c
}

// A machine runs calls on the library.
type machine struct {
	workers  [programThreads]worker
	monitors [2]monitor.Monitor
}

// A worker is a thread that makes the calls it is sent. Between them it is
// blocked on a channel, and so RUNNABLE.
type worker struct {
	thread   *jthread.Thread
	calls    chan func() outcome
	inbox    chan int
	cancel   context.CancelFunc
	returned chan outcome
}

func newMachine() *machine {
	m := new(machine)
	for i := range m.workers {
		w := &m.workers[i]
		*w = worker{calls: make(chan func() outcome), inbox: make(chan int), cancel: func() {}, returned: make(chan outcome, 1)}
		w.thread = jthread.New(func() { m.serve(w) })
	}
	return m
}

func (m *machine) serve(w *worker) {
	for next := <-w.calls; next != nil; next = <-w.calls {
		w.returned <- attempt(next)
	}
	for i := range m.monitors {
		for m.monitors[i].HoldsLock() {
			m.monitors[i].Unlock()
		}
	}
}

func (m *machine) stop() {
	for i := range m.workers {
		close(m.workers[i].calls)
		m.workers[i].thread.Interrupt()
	}
}

func attempt(f func() outcome) (o outcome) {
	defer func() {
		v := recover()
		if err, _ := v.(error); errors.Is(err, monitor.ErrIllegalMonitorState) || errors.Is(err, jthread.ErrIllegalThreadState) {
			o = refused
		} else if v != nil {
			o = outcome(fmt.Sprint(v))
		}
	}()
	return f()
}

func outcomeOf(ok bool, err error) outcome {
	switch {
	case err == nil:
		return truth(ok)
	case !ok && errors.Is(err, jthread.ErrInterrupted):
		return interrupted
	case !ok && errors.Is(err, context.Canceled):
		return cancelled
	}
	return outcome(fmt.Sprint(ok, err))
}

func (m *machine) apply(c call) {
	switch w := &m.workers[c.Thread]; c.Op {
	case opStart:
		if attempt(func() outcome { w.thread.Start(); return yes }) != yes {
			w.returned <- refused
		}
	case opAttach:
		go jthread.Attach(func() { w.thread = jthread.Current(); m.serve(w) })
	case opInterrupt:
		w.thread.Interrupt()
	case opUnpark:
		locksupport.Unpark(w.thread)
	case opCancel:
		w.cancel()
	case opSend:
		select {
		case w.inbox <- 1:
		default:
		}
	case opTick:
		time.Sleep(c.Duration)
	case opExit:
		w.calls <- nil
	default:
		var ctx context.Context
		ctx, w.cancel = context.WithCancel(context.Background())
		target := m.workers[c.Target].thread
		w.calls <- func() outcome { return perform(ctx, c, &m.monitors[c.Monitor], target, w.inbox) }
	}
}

func perform(ctx context.Context, c call, mon *monitor.Monitor, target *jthread.Thread, inbox <-chan int) outcome {
	var err error
	switch string(c.Op) + string(c.Limit) {
	case "Wait":
		err = mon.Wait()
	case "WaitTimeout":
		return outcomeOf(mon.WaitTimeout(c.Duration))
	case "WaitContext":
		err = mon.WaitContext(ctx)
	case "Join":
		err = target.Join()
	case "JoinTimeout":
		return outcomeOf(target.JoinTimeout(c.Duration))
	case "JoinContext":
		err = target.JoinContext(ctx)
	case "Sleep":
		err = jthread.Sleep(c.Duration)
	case "SleepContext":
		err = jthread.SleepContext(ctx, c.Duration)
	case "Park":
		locksupport.Park(nil)
	case "ParkTimeout":
		locksupport.ParkNanos(nil, c.Duration)
	case "Recv":
		_, _, err = jthread.Recv(inbox)
	case "Lock":
		mon.Lock()
	case "TryLock":
		return truth(mon.TryLock())
	case "Unlock":
		mon.Unlock()
	case "Notify":
		mon.Notify()
	case "NotifyAll":
		mon.NotifyAll()
	case "Interrupted":
		return truth(jthread.Interrupted())
	default:
		return "no such call"
	}
	return outcomeOf(err == nil, err)
}
