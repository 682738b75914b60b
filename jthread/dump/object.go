package dump

import (
	"cmp"

	"github.com/jthreads/jthreads/internal/describe"
	"github.com/jthreads/jthreads/internal/thread"
)

// waitKinds has every kind of wait that is not shown as WaitPark.
var waitKinds = map[thread.Kind]WaitKind{
	thread.Entering:   WaitEnter,
	thread.Reentering: WaitReenter,
	thread.InWaitSet:  WaitNotify,
	thread.Joining:    WaitJoin,
	thread.ForLock:    WaitLock,
}

// wait describes what s was waiting for, less its owner, or returns nil.
func (s *sighting) wait() *Wait {
	object := Object(describe.Awaited(s.Reason))
	if object == (Object{}) {
		return nil
	}
	return &Wait{Kind: cmp.Or(waitKinds[s.Kind], WaitPark), Object: object}
}
