package stress

import (
	"slices"
	"time"

	"github.com/jthreads/jthreads/status"
)

// This file is the documented behaviour as a sequential program. It shares no code with the
// library, and program_test.go runs the two side by side.

// An op is a call that a thread makes, or an event from outside.
type op string

const (
	opLock        op = "Lock"
	opTryLock     op = "TryLock"
	opUnlock      op = "Unlock"
	opWait        op = "Wait"
	opNotify      op = "Notify"
	opNotifyAll   op = "NotifyAll"
	opSleep       op = "Sleep"
	opPark        op = "Park"
	opJoin        op = "Join"
	opRecv        op = "Recv"
	opInterrupted op = "Interrupted"
	opExit        op = "exit"

	opStart     op = "Start"
	opAttach    op = "Attach"
	opInterrupt op = "Interrupt"
	opUnpark    op = "Unpark"
	opCancel    op = "cancel"
	opSend      op = "send"
	opTick      op = "tick"
)

// A limit selects among the forms of a wait: Wait, WaitTimeout, WaitContext.
type limit string

const (
	untimed     limit = ""
	timed       limit = "Timeout"
	cancellable limit = "Context"
)

// A call is one step of a program.
type call struct {
	Op              op
	Limit           limit
	Duration        time.Duration
	Thread, Monitor int // Thread makes the call, or the event happens to it
	Target          int // the thread that is joined
}

// An outcome is how a call returned.
type outcome string

const (
	pending     outcome = ""
	yes         outcome = "nil or true"
	no          outcome = "false"
	interrupted outcome = "ErrInterrupted"
	cancelled   outcome = "Canceled"
	refused     outcome = "panic"
)

type modelThread struct {
	word         status.Word
	flag, permit bool
	outcome      outcome // of the call that returned in this step

	// The call that it is in.
	call                call
	deadline            time.Duration
	cancelled, notified bool
	holds               int // to have on entering the monitor
}

func (t *modelThread) alive() bool   { return t.word&status.BitAlive != 0 }
func (t *modelThread) idle() bool    { return t.word == status.WordRunnable }
func (t *modelThread) waiting() bool { return t.word&status.BitWaiting != 0 }

func (t *modelThread) finish(o outcome) { t.word, t.outcome = status.WordRunnable, o }

// cause is the outcome of a wait that its event did not end.
func (t *modelThread) cause() outcome {
	switch {
	case t.flag:
		t.flag = false
		return interrupted
	case t.cancelled:
		return cancelled
	case t.call.Op == opSleep:
		return yes
	}
	return no
}

type modelMonitor struct {
	owner   *modelThread
	holds   int
	waiters []*modelThread // oldest first
}

type model struct {
	now      time.Duration
	threads  [programThreads]modelThread
	monitors [2]modelMonitor
}

func truth(b bool) outcome {
	if b {
		return yes
	}
	return no
}

// allows reports whether c can be made now, and leaves a program that can
// still be ended: monitors are awaited in order, and no thread ends with one.
func (m *model) allows(c call) bool {
	t := &m.threads[c.Thread]
	first, second := m.monitors[0].owner == t, m.monitors[1].owner == t
	switch c.Op {
	case opStart, opInterrupt, opUnpark, opCancel, opSend, opTick:
		return true
	case opAttach:
		return t.word == status.WordNew
	case opLock:
		return t.idle() && (c.Monitor == 1 || first || !second)
	case opWait:
		return t.idle() && (c.Monitor == 1 || !second)
	case opExit:
		return t.idle() && !first && !second
	}
	return t.idle()
}

// apply takes one step, up to the choice that admit makes.
func (m *model) apply(c call) {
	t := &m.threads[c.Thread]
	switch c.Op {
	case opAttach:
		*t = modelThread{word: status.WordRunnable}
	case opStart:
		if t.word == status.WordNew {
			t.word = status.WordRunnable
		} else {
			t.outcome = refused
		}
	case opInterrupt:
		t.flag, t.permit = true, t.alive()
	case opUnpark:
		t.permit = t.alive()
	case opCancel:
		t.cancelled = t.call.Limit == cancellable
	case opSend:
		if t.waiting() && t.call.Op == opRecv {
			t.finish(yes)
		}
	case opTick:
		m.now += max(c.Duration, 0)
	default:
		t.call, t.deadline, t.cancelled, t.notified = c, 0, false, false
		m.begin(t, c)
	}
	for i := range m.threads {
		if t := &m.threads[i]; t.waiting() {
			m.wake(t)
		}
	}
}

func (m *model) begin(t *modelThread, c call) {
	mon, target := &m.monitors[c.Monitor], &m.threads[c.Target]
	expired := c.Limit == timed && c.Duration <= 0
	block := func(word, timedWord status.Word) {
		if t.word = word; c.Limit == timed || c.Op == opSleep {
			t.word, t.deadline = timedWord, m.now+max(c.Duration, 0)
		}
	}
	if slices.Contains([]op{opUnlock, opWait, opNotify, opNotifyAll}, c.Op) && mon.owner != t {
		t.finish(refused)
		return
	}
	switch c.Op {
	case opLock, opTryLock:
		switch {
		case mon.owner == nil || mon.owner == t:
			mon.owner = t
			mon.holds++
			t.finish(yes)
		case c.Op == opTryLock:
			t.finish(no)
		default:
			t.word, t.holds, t.notified = status.WordBlockedOnMonitorEnter, 1, true
		}
	case opUnlock:
		if mon.holds--; mon.holds == 0 {
			mon.owner = nil
		}
		t.finish(yes)
	case opWait:
		if t.flag {
			t.finish(t.cause())
			return
		}
		t.holds = mon.holds
		*mon = modelMonitor{waiters: append(mon.waiters, t)}
		block(status.WordInObjectWait, status.WordInObjectWaitTimed)
	case opNotify, opNotifyAll:
		for first := true; len(mon.waiters) > 0 && (first || c.Op == opNotifyAll); first = false {
			w := mon.waiters[0]
			w.word, w.notified, mon.waiters = status.WordBlockedOnMonitorEnter, true, mon.waiters[1:]
		}
		t.finish(yes)
	case opSleep:
		if c.Duration < 0 {
			t.finish(yes)
		} else {
			block(status.WordSleeping, status.WordSleeping)
		}
	case opPark:
		if expired {
			t.finish(yes)
		} else {
			block(status.WordParked, status.WordParkedTimed)
		}
	case opRecv:
		t.word = status.WordParked
	case opJoin:
		switch {
		case c.Limit == timed && target.word == status.WordNew:
			t.finish(refused)
		case !target.alive() || expired:
			t.finish(truth(!target.alive()))
		default:
			block(status.WordInObjectWait, status.WordInObjectWaitTimed)
		}
	case opInterrupted:
		t.finish(truth(t.flag))
		t.flag = false
	case opExit:
		t.word = status.WordTerminated
	}
}

// wake ends t's wait if anything has happened that should.
func (m *model) wake(t *modelThread) {
	over := t.flag || t.cancelled || t.word&status.BitWaitingWithTimeout != 0 && t.deadline <= m.now
	switch c := t.call; {
	case c.Op == opJoin && !m.threads[c.Target].alive():
		t.finish(yes)
	case c.Op == opPark && (over || t.permit):
		t.permit = false
		t.finish(yes)
	case over && c.Op == opWait:
		mon := &m.monitors[c.Monitor]
		mon.waiters = slices.DeleteFunc(mon.waiters, func(w *modelThread) bool { return w == t })
		t.word = status.WordBlockedOnMonitorEnter
	case over:
		t.finish(t.cause())
	}
}

// admit gives each free monitor to one of the threads that want it. The
// documentation leaves open which, so it takes the library's choice if it made one.
func (m *model) admit(chosen func(thread int) bool) {
	for _, anyone := range []bool{false, true} {
		for i := range m.threads {
			t := &m.threads[i]
			mon := &m.monitors[t.call.Monitor]
			if t.word != status.WordBlockedOnMonitorEnter || mon.owner != nil || !anyone && !chosen(i) {
				continue
			}
			mon.owner, mon.holds = t, t.holds
			if t.notified {
				t.finish(yes)
			} else {
				t.finish(t.cause())
			}
		}
	}
}
