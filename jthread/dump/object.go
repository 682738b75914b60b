package dump

import (
	"reflect"
	"strings"

	"github.com/jthreads/jthreads/internal/mon"
	"github.com/jthreads/jthreads/status"
)

// The public names of the types that the core knows by their implementations,
// which have the same addresses.
const (
	monitorType = "monitor.Monitor"
	threadType  = "jthread.Thread"
)

// A conditionLock can name its public lock, for a signalled waiter whose blocker
// is still the condition.
type conditionLock interface{ Public() any }

// wait describes what s was waiting for, less its owner, or returns nil.
func (s *sighting) wait() *Wait {
	if _, ok := s.Lock.(*mon.Monitor); ok {
		w := &Wait{Kind: WaitEnter, Object: Object{address(s.Lock), monitorType}}
		if s.InWaitSet {
			w.Kind = WaitNotify
		} else if s.Relocking {
			w.Kind = WaitReenter
		}
		return w
	}
	if l, ok := s.Lock.(conditionLock); ok && s.Relocking {
		return &Wait{Kind: WaitLock, Object: describe(l.Public())}
	}
	switch {
	case s.wantsLock():
		return &Wait{Kind: WaitLock, Object: describe(s.Blocker)}
	case s.Blocker == nil:
		return nil
	case s.Status&status.BitInObjectWait != 0:
		return &Wait{Kind: WaitJoin, Object: Object{address(s.Blocker), threadType}}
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
