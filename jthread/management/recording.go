package management

import (
	"math"
	"slices"
	"sync"
	"time"

	"github.com/jthreads/jthreads/internal/describe"
	"github.com/jthreads/jthreads/internal/goid"
	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/thread"
	"github.com/jthreads/jthreads/jthread/dump"
	"github.com/jthreads/jthreads/status"
)

// A Recording holds every wait of every thread from [StartRecording] to Stop. Its
// other methods panic with jthread.ErrIllegalThreadState before Stop, and are then
// safe for concurrent use.
//
// Java: jdk.jfr.Recording.
type Recording struct {
	start time.Time

	mu      sync.Mutex
	log     *log     // until Stop
	history *history // after it
}

// An Event is one stretch in one waiting state, cut to the recording. One that began
// before the recording or outlasts it counts.
//
// Java: the events jdk.JavaMonitorEnter, JavaMonitorWait, ThreadPark and ThreadSleep.
type Event struct {
	ThreadID   uint64
	ThreadName string
	State      status.State
	Start, End time.Time
	Object     dump.Object // what it waited on; zero for a sleep
	OwnerID    uint64      // who held the lock that it wanted, at Start, or 0
	// Stack has the innermost calls, 50 or more, as a dump shows them. It may be empty
	// for a wait that began before the recording. Events share it.
	Stack []dump.Frame
}

// StartRecording starts a recording. Several may run at once, and monitoring is on
// while any does. One that is started or stopped in a synctest bubble, which cannot
// read the real clock, is empty.
//
// Java: Recording.start.
func StartRecording() *Recording {
	control.Lock()
	defer control.Unlock()
	r := &Recording{start: time.Now(), log: new(log)}
	r.log.id.Set(lastLogID.Add(1))
	r.log.from.Set(instant(r.start.Sub(epoch)))
	r.log.until.Set(math.MaxInt64)
	configure(append(running(), r.log))
	return r
}

// Stop ends r, and may be repeated. If a wait has outlasted the whole recording, Stop
// gets its stack by stopping the world, as dump.Take does.
//
// Java: Recording.stop.
func (r *Recording) Stop() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.log == nil {
		return
	}
	catchUpAll()
	end := time.Now()
	r.log.endAt(instant(end.Sub(epoch)))
	unfinished := detach(r.log)
	if r.history = new(history); !prim.InBubble(r.start) && !prim.InBubble(end) {
		stacks := addUnfinished(r.log, unfinished)
		r.history = newHistory(r.log, r.start, stacks)
	}
	r.log = nil
}

// catchUpAll returns once every wait that the caller can have seen has its start time.
func catchUpAll() {
	control.Lock()
	defer control.Unlock()
	for _, t := range everyThread() {
		ledgerOf(t).catchUp(t)
	}
}

// An unfinished wait is one that outlasts a recording.
type unfinished struct {
	stretch
	thread  *thread.Thread
	episode uint64
}

// detach stops the threads from writing to l, and tells it of those that are alive.
func detach(l *log) (waits []unfinished) {
	control.Lock()
	defer control.Unlock()
	for _, t := range everyThread() {
		o := ledgerOf(t).catchUp(t)
		if s, open := ledgerOf(t).flush(t, l); open {
			waits = append(waits, unfinished{s, t, o.Episode})
		}
		if born := ledgerOf(t).born.Get(); !t.IsAdopted() && born >= 0 {
			l.addLife(span{t.ID(), t.Name(), born, math.MaxInt64})
		}
	}
	configure(slices.DeleteFunc(running(), func(other *log) bool { return other == l }))
	return waits
}

// addUnfinished adds waits to l. For those that no tracer saw begin, it returns the
// stacks by thread ID, and learns which are in a bubble.
func addUnfinished(l *log, waits []unfinished) map[uint64][]describe.Frame {
	traces := map[goid.ID]describe.Trace{}
	if slices.ContainsFunc(waits, func(w unfinished) bool { return w.stack == nil }) {
		for id, text := range goid.Stacks() {
			traces[id] = text
		}
	}
	var parser describe.Parser
	stacks := map[uint64][]describe.Frame{}
	for _, w := range waits {
		trace := traces[w.thread.Goroutine()]
		if trace.InBubble() {
			continue
		}
		if l.add(w.stretch); w.stack == nil && w.episode != 0 && w.thread.Observe().Episode == w.episode {
			stacks[w.threadID] = slices.Clone(parser.Stack(trace))
		}
	}
	return stacks
}

// stopped returns r's history, or panics naming the public call op.
func (r *Recording) stopped(op string) *history {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.history == nil {
		panic(thread.Misuse(thread.ErrIllegalThreadState, "%s: the recording has not been stopped", op))
	}
	return r.history
}

// Events returns the events by Start. Waits in a synctest bubble are left out.
//
// Java: RecordingFile.readAllEvents.
func (r *Recording) Events() []Event {
	h := r.stopped("Events")
	events := make([]Event, len(h.waits))
	for i, w := range h.waits {
		events[i] = Event{
			ThreadID: w.threadID, ThreadName: w.threadName, State: w.state,
			Start: h.start.Add(h.offset(w.start)), End: h.start.Add(h.offset(w.end)),
			Object: dump.Object(w.object), OwnerID: w.owner.id, Stack: w.calls.frames,
		}
	}
	return events
}

// Dropped returns how many events have been lost: past 100,000, those that ended
// first go.
//
// Java: the event jdk.DataLoss.
func (r *Recording) Dropped() int { return r.stopped("Dropped").dropped }
