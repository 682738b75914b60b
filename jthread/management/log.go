package management

import (
	"github.com/jthreads/jthreads/internal/describe"
	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/status"
)

// A span is some of one thread's time.
type span struct {
	threadID   uint64
	threadName string
	start, end instant
}

// A stretch is a span in one waiting state.
type stretch struct {
	span
	state   status.State
	forLock bool
	object  describe.Object
	detail
}

// A log is the part of a Recording that threads write to.
type log struct {
	id prim.Var[uint64]

	mu          prim.Mutex
	from, until prim.Var[instant]
	stretches   latest[stretch] // as they ended
	lives       latest[span]
}

var lastLogID prim.Uint64

// cut cuts s to the recording, and reports whether any of it is left.
func (l *log) cut(s *span) bool {
	s.start, s.end = max(s.start, l.from.Get()), min(s.end, l.until.Get())
	return s.start <= s.end
}

func (l *log) add(s stretch) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.cut(&s.span) {
		l.stretches.next().Set(s)
	}
}

func (l *log) addLife(life span) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.cut(&life) {
		l.lives.next().Set(life)
	}
}

// endAt has l refuse what begins later.
func (l *log) endAt(end instant) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.until.Set(end)
}

// contents returns what l holds. A thread may still be about to add its life.
func (l *log) contents() ([]stretch, []span) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.stretches.values(), l.lives.values()
}
