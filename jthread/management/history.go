package management

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/jthreads/jthreads/internal/callers"
	"github.com/jthreads/jthreads/internal/describe"
	"github.com/jthreads/jthreads/internal/thread"
	"github.com/jthreads/jthreads/jthread/dump"
)

// A history is a stopped recording, arranged for its readers. It never changes.
type history struct {
	start        time.Time
	from, until  instant
	waits        []wait          // by start
	threads      map[uint64]span // the life of each that waited or was alive
	dropped      int
	droppedUntil instant // waits that ended before it may be missing
}

// A wait is a stretch whose stack has been looked up.
type wait struct {
	*stretch
	calls *calls
}

// calls is a stack. Waits with the same stack have the same pointer.
type calls struct {
	frames []dump.Frame
	site   dump.Frame // where the user called this library
}

// newHistory reads l, which has stopped. Waits with no stack get their thread's in late.
func newHistory(l *log, start time.Time, late map[uint64][]describe.Frame) *history {
	stretches, lives := l.contents()
	h := &history{
		start: start, from: l.from.Get(), until: l.until.Get(), threads: map[uint64]span{},
		dropped: int(min(l.stretches.dropped(), math.MaxInt)), droppedUntil: l.from.Get(), waits: make([]wait, len(stretches)),
	}
	if h.dropped > 0 {
		h.droppedUntil = stretches[0].end
	}
	byText := map[string]*calls{}
	share := func(frames []describe.Frame) *calls {
		c := &calls{site: dump.Frame(describe.Site(frames)), frames: make([]dump.Frame, len(frames))}
		var text strings.Builder // The sync.Pool in package fmt would be a race edge.
		for i, f := range frames {
			c.frames[i] = dump.Frame(f)
			text.WriteString(c.frames[i].String())
		}
		byText[text.String()] = cmp.Or(byText[text.String()], c)
		return byText[text.String()]
	}
	byStack := map[*callers.Stack]*calls{}
	callsOf := func(s *stretch) *calls {
		if s.stack == nil {
			return share(late[s.threadID])
		}
		if byStack[s.stack] == nil {
			byStack[s.stack] = share(describe.Calls(s.stack.PCs()))
		}
		return byStack[s.stack]
	}
	for i := range stretches {
		s := &stretches[i]
		h.waits[i] = wait{s, callsOf(s)}
		// All that is known of an adopted goroutine's life is that it spans its waits.
		life, seen := h.threads[s.threadID]
		if !seen {
			life = s.span
		}
		h.threads[s.threadID] = span{s.threadID, s.threadName, min(life.start, s.start), max(life.end, s.end)}
	}
	for _, life := range slices.Backward(lives) { // Of two for a thread that has just ended, the first stands.
		h.threads[life.threadID] = life
	}
	slices.SortStableFunc(h.waits, func(a, b wait) int { return cmp.Compare(a.start, b.start) })
	return h
}

// offset returns how far into the recording i is.
func (h *history) offset(i instant) time.Duration { return time.Duration(i - h.from) }

func (s span) duration() time.Duration { return time.Duration(s.end - s.start) }

// threadsByID returns the lives.
func (h *history) threadsByID() []span {
	return slices.SortedFunc(maps.Values(h.threads), func(a, b span) int { return cmp.Compare(a.threadID, b.threadID) })
}

// ownerName returns the name of the thread that was in w's way, or "".
func (h *history) ownerName(w wait) string {
	if life, ok := h.threads[w.owner.id]; ok {
		return life.threadName
	}
	if g, plain := w.owner.key.Goroutine(); plain && g != 0 {
		return thread.PlainName(g)
	}
	return ""
}

// objectName returns what w waited on, as a dump writes it, or "".
func (w wait) objectName() string {
	if w.object == (describe.Object{}) {
		return ""
	}
	return dump.Object(w.object).String()
}
