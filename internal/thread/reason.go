package thread

// A Reason says why a thread waits. It decides the status that the thread shows,
// and is all that dumps, statistics and recordings know of the wait.
type Reason struct {
	Kind    Kind
	Blocker any  // what it is parked on, as users know it, or the *Thread that it joins
	Lock    Lock // the monitor or lock that it wants, or will want back
}

// A Kind is a kind of wait.
type Kind uint8

// The kinds, with the fields of Reason that each has.
const (
	Queued      Kind = iota // in a synchroniser or on a channel: Blocker
	Parking                 // for its permit: Blocker, which may be nil
	Sleeping                // in Sleep
	Joining                 // for a thread's end: Blocker
	ForLock                 // for a lock that is no monitor: Blocker, Lock
	OnCondition             // for a signal, and then ForLock: Blocker, Lock
	Entering                // for a monitor: Lock
	InWaitSet               // for a notification, and then Reentering: Lock
	Reentering              // for the monitor that it waited on: Lock
)

// A Lock is something with one owner that a thread can wait for. Dumps and
// deadlock detection follow it.
type Lock interface {
	// OwnerKey returns the owner's key, or 0. It must not block.
	OwnerKey() Key
	// Public returns the pointer by which users know the lock, or for a monitor one
	// with the same address.
	Public() any
}

// WantsLock reports whether the thread is held up by the owner of r.Lock.
func (r Reason) WantsLock() bool {
	return r.Kind == ForLock || r.Kind == Entering || r.Kind == Reentering
}

// relocking returns what r becomes once its thread has left the wait set. As in
// Java, a signalled thread's blocker is still its condition until it is woken.
func (r Reason) relocking() Reason {
	if r.Kind == InWaitSet {
		return Reason{Kind: Reentering, Lock: r.Lock}
	}
	return Reason{Kind: ForLock, Blocker: r.Blocker, Lock: r.Lock}
}
