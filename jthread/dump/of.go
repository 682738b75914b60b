package dump

import (
	"slices"

	"github.com/jthreads/jthreads/internal/thread"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/status"
)

// Of returns t's entry in a dump, with its stack. A NEW or ended thread has none.
// For any other it stops the world as [Take] does, since Go shows the stack of
// another goroutine only along with all the rest.
//
// It panics with [jthread.ErrIllegalArgument] if t is nil.
//
// Java: Thread.getStackTrace.
func Of(t *jthread.Thread) Thread {
	if t == nil {
		panic(thread.Misuse(thread.ErrIllegalArgument, "dump.Of: the thread is nil"))
	}
	s := sight((*thread.Thread)(t))
	if s.Status == status.WordNew || s.Status == status.WordTerminated {
		return s.thread()
	}
	before := countCallbacks()
	v := newSurvey(takeCensus(), before)
	threads := v.threads()
	if i := slices.IndexFunc(threads, func(e Thread) bool { return e.ID == t.ID() }); i >= 0 {
		return threads[i]
	}
	// It has just ended, or is a plain goroutine that a dump omits.
	if s = sight(s.t); s.Status == status.WordTerminated {
		return s.thread()
	}
	return v.addThread(&s).Thread
}
