package dump

import (
	"cmp"
	"runtime"
	"slices"

	"github.com/jthreads/jthreads/internal/describe"
	"github.com/jthreads/jthreads/internal/goid"
	"github.com/jthreads/jthreads/internal/thread"
	"github.com/jthreads/jthreads/status"
)

// A survey turns a census into the entries of a dump.
type survey struct {
	*census
	callbacks callbacks // as counted before the census

	// These two are newer than every owner that the census read, so an owner
	// that they lack is not merely new.
	alive  map[thread.Key]*thread.Thread
	traces map[goid.ID]describe.Trace

	entries []*entry
	running map[goid.ID]*entry   // the newest entry of each goroutine
	shown   map[thread.Lock]bool // the locks that are in an entry's Locked
	parser  describe.Parser
}

// An entry is a Thread in the making.
type entry struct {
	Thread
	key thread.Key
}

func newSurvey(c *census, before callbacks) *survey {
	n := len(c.sightings)
	v := &survey{
		census:    c,
		callbacks: before,
		alive:     make(map[thread.Key]*thread.Thread, n),
		traces:    make(map[goid.ID]describe.Trace, runtime.NumGoroutine()),
		running:   make(map[goid.ID]*entry, n),
		shown:     map[thread.Lock]bool{},
	}
	for _, t := range append(thread.All(), thread.Adopted()...) {
		if t.Goroutine() != 0 {
			v.alive[t.Key()] = t
		}
	}
	for id, text := range goid.Stacks() {
		v.traces[id] = text
	}
	return v
}

// threads returns the entries, by ID.
func (v *survey) threads() []Thread {
	waits := make([]*Wait, len(v.sightings))
	for i := range v.sightings {
		if s := &v.sightings[i]; s.waiting() || s.Status == status.WordRunnable && !s.t.IsAdopted() {
			waits[i] = v.addThread(s).Wait
		}
	}
	for i, w := range waits {
		// A condition is not the lock that its Lock field says has an owner.
		if s := &v.sightings[i]; s.owner != 0 && w.Kind != WaitPark {
			v.fillOwner(w, s)
		}
	}

	slices.SortFunc(v.entries, func(a, b *entry) int {
		return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(a.Goroutine, b.Goroutine))
	})
	threads := slices.Grow([]Thread(nil), len(v.entries))
	for _, e := range v.entries {
		threads = append(threads, e.Thread)
	}
	return threads
}

// fillOwner says in w, the wait of s, who is in its way.
func (v *survey) fillOwner(w *Wait, s *sighting) {
	e := v.entryOf(s.owner)
	if e == nil {
		w.OwnerEnded = s.Lock != nil && abandoned(s.Lock, s.owner, v.callbacks)
		return
	}
	w.Owner, w.OwnerSetAside = e.Goroutine, e.key != s.owner
	if s.Lock != nil && !v.shown[s.Lock] {
		v.shown[s.Lock] = true
		e.Locked = append(e.Locked, w.Object)
	}
}

// entryOf returns the entry that runs on the goroutine of key's owner, adding
// one if need be. It returns nil if that owner seems to have ended.
func (v *survey) entryOf(key thread.Key) *entry {
	if i, ok := v.heldUp[key]; ok {
		return v.running[v.sightings[i].t.Goroutine()]
	}
	if t := v.alive[key]; t != nil {
		if !v.exists(t.Goroutine()) {
			return nil
		}
		if e := v.running[t.Goroutine()]; e != nil && e.ID >= t.ID() {
			return e
		}
		if s := sight(t); s.Status != status.WordTerminated {
			return v.addThread(&s)
		}
		return nil
	}
	// The goroutine of a started thread outlives it by a moment.
	g, plain := key.Goroutine()
	if !plain || !v.exists(g) || v.traces[g].StartedAsThread() {
		return nil
	}
	if e := v.running[g]; e != nil {
		return e
	}
	return v.add(key, Thread{
		Name:      thread.PlainName(g),
		Goroutine: uint64(g),
		Priority:  thread.NormPriority,
		Status:    status.WordRunnable,
	})
}

func (v *survey) exists(g goid.ID) bool { return v.traces[g] != nil || runsCallbacks(g) }

func (v *survey) addThread(s *sighting) *entry {
	var key thread.Key
	t := s.thread()
	if t.Goroutine != 0 {
		key = s.t.Key()
	}
	return v.add(key, t)
}

// thread returns as much of an entry as needs no trace.
func (s *sighting) thread() Thread {
	return Thread{
		ID:        s.t.ID(),
		Name:      s.t.Name(),
		Goroutine: uint64(s.t.Goroutine()),
		NativeID:  s.t.NativeID(),
		Daemon:    s.t.IsDaemon(),
		Priority:  s.t.Priority(),
		State:     s.Status.State(),
		Status:    s.Status,
		Wait:      s.wait(),
	}
}

// add completes t from its goroutine's trace, and lists it.
func (v *survey) add(key thread.Key, t Thread) *entry {
	g := goid.ID(t.Goroutine)
	t.State = t.Status.State()
	frames := v.parser.Stack(v.traces[g])
	t.Stack = slices.Grow(t.Stack, len(frames))
	for _, f := range frames {
		t.Stack = append(t.Stack, Frame(f))
	}
	if t.State == status.Runnable {
		t.GoStatus = v.traces[g].Status()
	}
	e := &entry{t, key}
	v.entries = append(v.entries, e)
	if older := v.running[g]; older == nil || older.ID < e.ID {
		v.running[g] = e
	}
	return e
}
