package status

import (
	"fmt"
	"slices"
)

// A State is one of Java's six thread states. Its value is Java's ordinal.
//
// Java: Thread.State.
type State uint8

// The six states.
const (
	New          State = iota // not started
	Runnable                  // running, or blocked in I/O, a channel or package sync
	Blocked                   // waiting to enter or re-enter a monitor
	Waiting                   // in Wait, Join or Park with no timeout
	TimedWaiting              // in Sleep, or in Wait, Join or Park with a timeout
	Terminated                // ended
)

var stateNames = [...]string{"NEW", "RUNNABLE", "BLOCKED", "WAITING", "TIMED_WAITING", "TERMINATED"}

// String returns Java's name for s, such as "TIMED_WAITING".
//
// Java: Thread.State.name.
func (s State) String() string {
	if s > Terminated {
		return fmt.Sprintf("State(%d)", uint8(s))
	}
	return stateNames[s]
}

// MarshalText returns Java's name for s, or an error if s is none of the six.
func (s State) MarshalText() ([]byte, error) {
	if s > Terminated {
		return nil, fmt.Errorf("status: %v is not a thread state", s)
	}
	return []byte(stateNames[s]), nil
}

// UnmarshalText sets s from Java's name for it. On an error s is unchanged.
//
// Java: Thread.State.valueOf.
func (s *State) UnmarshalText(text []byte) error {
	i := slices.Index(stateNames[:], string(text))
	if i < 0 {
		return fmt.Errorf("status: %q is not one of the thread states %v", text, stateNames)
	}
	*s = State(i)
	return nil
}
