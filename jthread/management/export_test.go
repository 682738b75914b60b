package management

import (
	"time"

	"github.com/jthreads/jthreads/internal/describe"
	"github.com/jthreads/jthreads/status"
)

// A Script makes a recording of what a test says has happened.
type Script struct {
	log    log
	stacks map[uint64][]describe.Frame
}

// NewScript returns an empty one.
func NewScript(length time.Duration) *Script {
	s := &Script{stacks: map[uint64][]describe.Frame{}}
	s.log.until.Set(instant(length))
	return s
}

// Thread adds a thread, whose waits are all in function.
func (s *Script) Thread(id uint64, name string, born time.Duration, function string) {
	s.log.addLife(span{id, name, instant(born), s.log.until.Get()})
	s.stacks[id] = []describe.Frame{
		{Function: "github.com/jthreads/jthreads/monitor.(*Monitor).Lock", File: "/src/monitor.go", Line: 1},
		{Function: function, File: "/src/app/main.go", Line: 7},
	}
}

// Wait adds a wait for a lock.
func (s *Script) Wait(id uint64, state status.State, start, end time.Duration, lock describe.Object, ownerID uint64) {
	s.log.add(stretch{span{id, "", instant(start), instant(end)}, state, true, lock, detail{owner: owner{id: ownerID}}})
}

// Recording returns the result.
func (s *Script) Recording() *Recording {
	return &Recording{history: newHistory(&s.log, epoch, s.stacks)}
}
