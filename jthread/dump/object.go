package dump

import (
	"reflect"
	"strings"

	"github.com/jthreads/jthreads/internal/thread"
)

// The public names of the types that the core knows by their implementations,
// which have the same addresses.
const (
	monitorType = "monitor.Monitor"
	threadType  = "jthread.Thread"
)

// wait describes what s was waiting for, less its owner, or returns nil.
func (s *sighting) wait() *Wait {
	switch s.Kind {
	case thread.Entering:
		return &Wait{Kind: WaitEnter, Object: Object{address(s.Lock), monitorType}}
	case thread.Reentering:
		return &Wait{Kind: WaitReenter, Object: Object{address(s.Lock), monitorType}}
	case thread.InWaitSet:
		return &Wait{Kind: WaitNotify, Object: Object{address(s.Lock), monitorType}}
	case thread.Joining:
		return &Wait{Kind: WaitJoin, Object: Object{address(s.Blocker), threadType}}
	case thread.ForLock:
		return &Wait{Kind: WaitLock, Object: describe(s.Lock.Public())}
	}
	if s.Blocker == nil {
		return nil
	}
	return &Wait{Kind: WaitPark, Object: describe(s.Blocker)}
}

// describe looks only at the type and address of v. Its contents belong to a
// running program, and its methods could block or panic.
func describe(v any) Object {
	t := reflect.TypeOf(v)
	if t.Kind() == reflect.Chan && t.Name() == "" {
		// One channel is one object, whichever way its waiters use it.
		return Object{address(v), "chan " + t.Elem().String()}
	}
	return Object{address(v), strings.TrimPrefix(t.String(), "*")}
}

func address(v any) uint64 {
	switch r := reflect.ValueOf(v); r.Kind() {
	case reflect.Pointer, reflect.UnsafePointer, reflect.Chan, reflect.Map:
		return uint64(r.Pointer())
	}
	return 0
}
