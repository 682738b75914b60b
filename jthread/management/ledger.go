package management

import (
	"cmp"
	"time"

	"github.com/jthreads/jthreads/internal/callers"
	"github.com/jthreads/jthreads/internal/describe"
	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/thread"
	"github.com/jthreads/jthreads/status"
)

// A ledger is what is known of one thread's waits. A wait is one stretch, or two if
// the thread leaves a wait set and then waits for its lock.
type ledger struct {
	born prim.Var[instant] // if that was during a recording

	// Used by the thread alone.
	label  label
	coming prim.Var[foresight]

	mu              prim.Mutex // guards the rest
	step            prim.Var[step]
	blocked, waited tally
	clock           prim.Var[clock]
	name            prim.Var[string] // since a default one is made anew at each call
	stoppedLog      prim.Var[uint64] // the ID of the last log that has all that it will get from here

	// The stretch that is open, if state is not NEW.
	state  prim.Var[status.State]
	start  prim.Var[instant]
	reason prim.Var[thread.Reason]
	detail prim.Var[detail]
}

type tally struct {
	count prim.Var[int64]
	time  prim.Var[time.Duration]
}

// detail is what only a recording asks of a stretch.
type detail struct {
	stack *callers.Stack
	owner owner
}

// An owner is the holder of a lock, if key is not 0.
type owner struct {
	key thread.Key
	id  uint64
}

func ownerOf(t *thread.Thread, o *thread.Observation) owner {
	if key := ownerInTheWay(t, o); key != 0 {
		return owner{key, key.ThreadID()}
	}
	return owner{}
}

// foresight is the owner that a thread saw just before a wait.
type foresight struct {
	episode uint64
	owner   owner
}

// A step puts in order what a thread's tracer reports, and what others observe.
type step uint64

func stepOf(episode uint64, event thread.Event) step { return step(episode<<2) | step(event) }

func ledgerOf(t *thread.Thread) *ledger { return thread.Notes[ledger](t) }

func (l *ledger) tally(state status.State) *tally {
	if state == status.Blocked {
		return &l.blocked
	}
	return &l.waited
}

// advance enters a step of a wait: it closes one stretch, opens one, or both.
func (l *ledger) advance(t *thread.Thread, event thread.Event, o *thread.Observation) {
	var next detail
	if recording() {
		if event == thread.WaitBegan || event == thread.WaitEnded && l.lacksStack() {
			next.stack = callers.Capture(1) // less trace
		}
		if event == thread.WaitRelocks {
			next.owner = ownerOf(t, o)
		} else if seen := l.coming.Get(); seen.episode == o.Episode {
			next.owner = seen.owner
		}
	}
	at := now()

	l.mu.Lock()
	defer l.mu.Unlock()
	s, step := current.Load(), stepOf(o.Episode, event)
	if s == nil || step < l.step.Get() {
		return
	}
	if l.clock.Get() == unknownClock {
		l.clock.Set(clockOfCaller()) // A notifier is in the same bubble.
	}
	if l.state.Get() != status.New && step > l.step.Get() { // If they are equal, it was discovered first.
		if len(s.logs.Get()) > 0 && l.clock.Get() == realClock {
			next.stack = l.record(t, s, at, next.stack)
		}
		l.close(at)
	}
	l.step.Set(step)
	if event != thread.WaitEnded {
		l.open(at, o, next)
		// A signalled thread goes on WAITING, so that is no new wait.
		if state := l.state.Get(); event == thread.WaitBegan || state == status.Blocked {
			l.tally(state).count.Set(l.tally(state).count.Get() + 1)
		}
	}
}

// lacksStack reports whether the open stretch began before any recording did.
func (l *ledger) lacksStack() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.detail.Get().stack == nil
}

func (l *ledger) open(at instant, o *thread.Observation, d detail) {
	l.state.Set(o.Status.State())
	l.start.Set(at)
	l.reason.Set(o.Reason)
	l.detail.Set(d)
}

func (l *ledger) close(at instant) {
	total := &l.tally(l.state.Get()).time
	total.Set(total.Get() + at.since(l.start.Get()))
	l.state.Set(status.New)
	l.reason.Set(thread.Reason{})
	l.detail.Set(detail{})
}

// record gives the open stretch, which is ending, to each log that still wants it. It
// returns its stack, for which late stands in if there is none.
func (l *ledger) record(t *thread.Thread, s *settings, at instant, late *callers.Stack) *callers.Stack {
	ended := l.stretch(t, at)
	ended.stack = cmp.Or(ended.stack, late)
	for i := range s.logs.Get() {
		if log := s.logs.Get()[i].Get(); log.id.Get() != l.stoppedLog.Get() {
			log.add(ended)
		}
	}
	return ended.stack
}

func (l *ledger) stretch(t *thread.Thread, end instant) stretch {
	why, d := l.reason.Get(), l.detail.Get()
	if d.owner.key != 0 && d.owner.id == 0 {
		d.owner.id = d.owner.key.ThreadID() // It may have been adopted since.
	}
	if t.IsNamed() || l.name.Get() == "" {
		l.name.Set(t.Name())
	}
	return stretch{span{t.ID(), l.name.Get(), l.start.Get(), end}, l.state.Get(), why.WantsLock(), describe.Awaited(why), d}
}

// observedStep returns the step that began what o shows. It reports false if the
// thread was not waiting.
func observedStep(o *thread.Observation) (step, bool) {
	if o.Kind == thread.Reentering {
		return stepOf(o.Episode, thread.WaitRelocks), true
	}
	return stepOf(o.Episode, thread.WaitBegan), o.Episode != 0
}

// discover enters the wait that t is in, if that began before monitoring or before a
// recording did. It is not counted. The caller holds control, so its end will be traced.
func (l *ledger) discover(t *thread.Thread) {
	o := t.Observe()
	step, waiting := observedStep(&o)
	if !waiting {
		return
	}
	d := detail{owner: ownerOf(t, &o)}
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case l.state.Get() == status.New && step > l.step.Get():
		l.step.Set(step)
		l.open(now(), &o, d)
	case l.reason.Get().WantsLock() && l.reason.Get().Lock == o.Lock && l.detail.Get() == detail{}:
		l.detail.Set(d)
	}
}

// catchUp returns what t is doing, once l shows as much: a thread's status changes
// just before its tracer is told.
func (l *ledger) catchUp(t *thread.Thread) thread.Observation {
	for ; ; prim.Yield() {
		o := t.Observe()
		step, waiting := observedStep(&o)
		l.mu.Lock()
		entered := step <= l.step.Get()
		l.mu.Unlock()
		if entered || !waiting || current.Load() == nil {
			return o
		}
	}
}

// totals returns the counts and times.
func (l *ledger) totals() ThreadInfo {
	l.mu.Lock()
	defer l.mu.Unlock()
	info := ThreadInfo{
		BlockedCount: l.blocked.count.Get(), BlockedTime: l.blocked.time.Get(),
		WaitedCount: l.waited.count.Get(), WaitedTime: l.waited.time.Get(),
	}
	switch present := now().since(l.start.Get()); l.state.Get() {
	case status.Blocked:
		info.BlockedTime += present
	case status.Waiting, status.TimedWaiting:
		info.WaitedTime += present
	}
	return info
}

// suspend closes the open stretch, since monitoring has been turned off.
func (l *ledger) suspend(at instant) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.state.Get() != status.New {
		l.close(at)
		l.step.Set(0) // It may be discovered again.
	}
}

// end tells the logs how long t, which is the caller, has lived.
func (l *ledger) end(t *thread.Thread) {
	if clockOfCaller() == realClock {
		for _, log := range running() {
			log.addLife(span{t.ID(), t.Name(), l.born.Get(), now()})
		}
	}
}

// flush returns the open stretch for a log that has stopped, and sends that no more.
func (l *ledger) flush(t *thread.Thread, log *log) (s stretch, open bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.stoppedLog.Set(log.id.Get())
	if l.state.Get() == status.New || l.clock.Get() == bubbleClock {
		return stretch{}, false
	}
	return l.stretch(t, now()), true
}
