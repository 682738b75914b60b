//jvet:ignore waitloop These tests control when each wait ends.

package conformance

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing/synctest"
	"time"

	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/locksupport"
	"github.com/jthreads/jthreads/monitor"
	"github.com/jthreads/jthreads/status"
)

// stepTime is the fake time that a step is given: enough for any chain of short
// timeouts, and too little for all of a scenario's steps to use up a long one.
const stepTime = 100 * short

// A run is one play of a scenario.
type run struct {
	main     *worker
	workers  []*worker // in the order of the report
	byName   map[string]*worker
	monitors map[string]*countedMonitor
}

type countedMonitor struct {
	monitor.Monitor
	entries int // guarded by the monitor, so the race detector checks its edges
}

// A worker is a thread that does as it is told.
type worker struct {
	run     *run
	name    string
	thread  *jthread.Thread
	todo    chan []command
	current atomic.Pointer[command]

	mu       sync.Mutex
	outcomes []string
}

// play runs s, and returns an error for each step that differs from the record.
// It must be called in a synctest bubble.
func play(s *scenario) error {
	r := newRun(s)
	var errs []error
	for _, st := range s.steps {
		if !r.give(st) {
			return errors.Join(append(errs, fmt.Errorf("line %d: %s is not idle", st.line, st.actor))...)
		}
		time.Sleep(stepTime)
		synctest.Wait()
		if got := r.report(); got != st.recorded {
			errs = append(errs, fmt.Errorf("line %d: %s\n  HotSpot:  %s\n  jthreads: %s", st.line, st.text, st.recorded, got))
		}
	}
	return errors.Join(errs...)
}

func newRun(s *scenario) *run {
	r := &run{byName: map[string]*worker{}, monitors: map[string]*countedMonitor{}}
	r.main = &worker{run: r, name: "main"}
	for _, name := range s.threads {
		w := &worker{run: r, name: name, todo: make(chan []command)}
		w.thread = jthread.New(w.serve, jthread.WithName(name), jthread.WithUncaughtHandler(w.uncaught))
		r.workers, r.byName[name] = append(r.workers, w), w
	}
	for _, st := range s.steps {
		for _, c := range st.commands {
			if r.byName[c.target] == nil {
				r.monitors[c.target] = new(countedMonitor)
			}
		}
	}
	return r
}

// give hands a step to its actor, and reports whether that was idle.
func (r *run) give(st step) bool {
	if st.actor == r.main.name {
		return r.main.obey(st.commands)
	}
	select {
	case r.byName[st.actor].todo <- st.commands:
		return true
	default:
		return false
	}
}

// report describes the settled run as the recorder does.
func (r *run) report() string {
	var words strings.Builder
	outcomes := r.main.drain()
	for _, w := range r.workers {
		words.WriteString(w.name + "=" + hex(w.thread.Status()))
		if w.thread.IsInterrupted() {
			words.WriteByte('!')
		}
		words.WriteByte(' ')
		outcomes += w.drain()
	}
	return words.String() + "|" + outcomes
}

func hex(w status.Word) string { return fmt.Sprintf("%#x", uint32(w)) }

func (w *worker) serve() {
	for w.obey(<-w.todo) {
	}
}

// obey carries out commands, and reports false once one of them is exit.
func (w *worker) obey(commands []command) bool {
	defer w.current.Store(nil)
	for _, c := range commands {
		w.current.Store(&c)
		w.note(w.outcome(c))
		if c.verb == "exit" {
			return false
		}
	}
	return true
}

var errThrown = errors.New("thrown by the scenario")

func (w *worker) uncaught(t *jthread.Thread, err error) {
	if errors.Is(err, errThrown) {
		w.note("uncaught@" + hex(t.Status()))
	} else {
		w.note(err.Error())
	}
}

// outcome performs c, and names its result or the misuse that it panics with.
func (w *worker) outcome(c command) (outcome string) {
	defer func() {
		value := recover()
		switch err, _ := value.(error); {
		case errors.Is(err, jthread.ErrIllegalThreadState):
			outcome = "illegal-thread-state"
		case errors.Is(err, monitor.ErrIllegalMonitorState):
			outcome = "illegal-monitor-state"
		case value != nil:
			panic(value)
		}
	}()
	result, err := w.perform(c)
	switch {
	case errors.Is(err, jthread.ErrInterrupted):
		return "interrupted"
	case err != nil:
		return err.Error()
	}
	return result
}

func (w *worker) perform(c command) (result string, err error) {
	m := w.run.monitors[c.target]
	var t *jthread.Thread
	if target := w.run.byName[c.target]; target != nil {
		t = target.thread
	}
	switch c.verb {
	case "start":
		t.Start()
	case "interrupt":
		t.Interrupt()
	case "unpark":
		locksupport.Unpark(t)
	case "status":
		return hex(t.Status()), nil
	case "join":
		if c.timed {
			return boolResult(t.JoinTimeout(c.timeout))
		}
		err = t.Join()
	case "lock":
		m.Lock()
		m.entries++
	case "unlock":
		m.Unlock()
	case "notify":
		m.Notify()
	case "notifyAll":
		m.NotifyAll()
	case "wait":
		return w.wait(m, c)
	case "holdsLock":
		return boolResult(m.HoldsLock(), nil)
	case "interrupted":
		return boolResult(jthread.Interrupted(), nil)
	case "sleep":
		err = jthread.Sleep(c.timeout)
	case "park":
		if c.timed {
			locksupport.ParkNanos(w, c.timeout)
		} else {
			locksupport.Park(w)
		}
	case "parkUntil":
		locksupport.ParkUntil(w, time.Now().Add(c.timeout))
	case "throw":
		if c.target == "" {
			panic(errThrown)
		}
		m.Synchronized(func() {
			m.entries++
			panic(errThrown)
		})
	case "exit":
	default:
		err = fmt.Errorf("unknown command %q", c.verb)
	}
	return "ok", err
}

func boolResult(b bool, err error) (string, error) { return strconv.FormatBool(b), err }

func (w *worker) wait(m *countedMonitor, c command) (string, error) {
	entries := 0
	if m.HoldsLock() { // Otherwise the wait is misuse, and must say so itself.
		entries = m.entries
		defer func() { m.entries++ }()
	}
	if !c.timed {
		return "ok", m.Wait()
	}
	rival := w.run.blockedOn(c.target)
	for {
		// Timing out and barging back in ahead of a rival changes nothing.
		notified, err := m.WaitTimeout(c.timeout)
		if notified || err != nil || !rival || m.entries != entries {
			return boolResult(notified, err)
		}
	}
}

// blockedOn reports whether some thread is BLOCKED on the named monitor.
func (r *run) blockedOn(name string) bool {
	for _, w := range r.workers {
		if c := w.current.Load(); c != nil && c.target == name && w.thread.GetState() == status.Blocked {
			return true
		}
	}
	return false
}

func (w *worker) note(outcome string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.outcomes = append(w.outcomes, outcome)
}

// drain returns the outcomes since the last report, in the report's form.
func (w *worker) drain() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.outcomes) == 0 {
		return ""
	}
	text := " " + w.name + ":" + strings.Join(w.outcomes, ",")
	w.outcomes = nil
	return text
}
