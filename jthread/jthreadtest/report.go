package jthreadtest

import (
	"fmt"
	"slices"
	"strings"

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
	s := dump.Take()
	i := slices.IndexFunc(s.Threads, func(e dump.Thread) bool { return e.ID == t.ID() })
	if i < 0 {
		return goTrace((*thread.Thread)(t).Goroutine())
	}
	own := s.Threads[i]
	if own.Wait == nil || own.Wait.Owner == 0 {
		return own.String()
	}
	return own.String() + "\nIt waits for:\n" + byGoroutine(s)[own.Wait.Owner].String()
}

// byGoroutine returns the thread that runs on each goroutine.
func byGoroutine(s *dump.Snapshot) map[uint64]*dump.Thread {
	running := map[uint64]*dump.Thread{}
	for i := range s.Threads {
		running[s.Threads[i].Goroutine] = &s.Threads[i]
	}
	return running
}

// dumpOf cuts s down to the threads of g, and returns it as text.
func dumpOf(g *jthread.Group, s *dump.Snapshot) string {
	members := map[uint64]bool{}
	for _, t := range g.Threads() {
		members[t.ID()] = true
	}
	s.Threads = slices.DeleteFunc(s.Threads, func(t dump.Thread) bool { return !members[t.ID] })
	if len(s.Threads) == 0 {
		return ""
	}
	running := byGoroutine(s)
	foreign := func(cycle []uint64) bool {
		return !slices.ContainsFunc(cycle, func(g uint64) bool { return running[g] != nil })
	}
	s.Deadlocks, s.JoinCycles = slices.DeleteFunc(s.Deadlocks, foreign), slices.DeleteFunc(s.JoinCycles, foreign)
	var text strings.Builder
	_ = s.WriteText(&text) // A Builder does not fail.
	return text.String()
}

// names lists threads with their states.
func names(threads []*jthread.Thread) string {
	list := make([]string, len(threads))
	for i, t := range threads {
		list[i] = fmt.Sprintf("%q (%v)", t.Name(), t.GetState())
	}
	return strings.Join(list, ", ")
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
