package describe

import (
	"reflect"
	"strings"

	"github.com/jthreads/jthreads/internal/thread"
)

// An Object is a monitor, lock, thread or blocker. It converts to a dump.Object.
type Object struct {
	Address uint64
	Type    string
}

// MonitorType is the Type of a monitor.
const MonitorType = "monitor.Monitor"

// Awaited describes what a wait is for, or returns the zero Object. The core knows
// monitors and threads by their implementations, which have the same addresses.
func Awaited(why thread.Reason) Object {
	switch why.Kind {
	case thread.Entering, thread.Reentering, thread.InWaitSet:
		return Object{address(why.Lock), MonitorType}
	case thread.Joining:
		return Object{address(why.Blocker), "jthread.Thread"}
	case thread.ForLock:
		return Value(why.Lock.Public())
	}
	if why.Blocker == nil {
		return Object{}
	}
	return Value(why.Blocker)
}

// Value describes v. It looks only at its type and address: the contents
// belong to a running program, and the methods could block or panic.
func Value(v any) Object {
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

// NeedsItsOwner reports whether only its owner can release the lock o. A
// Synchronizer's rules may let anyone.
func (o Object) NeedsItsOwner() bool { return o.Type != "locks.Synchronizer" }
