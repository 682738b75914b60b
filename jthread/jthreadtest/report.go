package jthreadtest

import (
	"github.com/jthreads/jthreads/internal/goid"
	"github.com/jthreads/jthreads/internal/thread"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/dump"
)

// ending says what ended t, if that was not its body's return.
func ending(t *jthread.Thread) string {
	if err := t.Err(); err != nil {
		return "; it ended with: " + err.Error()
	}
	return ""
}

// whereabouts returns t's entry in a dump, and that of the thread in its way.
func whereabouts(t *jthread.Thread) string {
	var own *dump.Thread
	threads, byGoroutine := dump.Take().Threads, map[uint64]*dump.Thread{}
	for i := range threads {
		byGoroutine[threads[i].Goroutine] = &threads[i]
		if threads[i].ID == t.ID() {
			own = &threads[i]
		}
	}
	switch {
	case own == nil:
		return goTrace((*thread.Thread)(t).Goroutine())
	case own.Wait == nil || own.Wait.Owner == 0:
		return own.String()
	}
	return own.String() + "\nIt waits for:\n" + byGoroutine[own.Wait.Owner].String()
}

// goTrace describes a thread that a dump omits: a NEW one, or an adopted
// goroutine that does not wait.
func goTrace(g goid.ID) string {
	if g == 0 {
		return "It has not been started."
	}
	for id, trace := range goid.Stacks() {
		if id == g {
			return string(trace)
		}
	}
	return "Its goroutine has exited."
}
