package status

import (
	"strconv"
	"strings"
)

// A Word is a set of JVMTI thread state bits.
//
// Java: the result of JVMTI's GetThreadState.
type Word uint32

// The bits of a [Word].
//
// Java: JVMTI_THREAD_STATE_*.
const (
	BitAlive                 Word = 0x0001
	BitTerminated            Word = 0x0002
	BitRunnable              Word = 0x0004
	BitWaitingIndefinitely   Word = 0x0010
	BitWaitingWithTimeout    Word = 0x0020
	BitSleeping              Word = 0x0040
	BitWaiting               Word = 0x0080
	BitInObjectWait          Word = 0x0100
	BitParked                Word = 0x0200
	BitBlockedOnMonitorEnter Word = 0x0400
	BitSuspended             Word = 0x100000
	BitInterrupted           Word = 0x200000
	BitInNative              Word = 0x400000
	BitVendor1               Word = 0x10000000
	BitVendor2               Word = 0x20000000
	BitVendor3               Word = 0x40000000
)

// The nine words that a thread stores.
//
// Java: the values of Thread's threadStatus field.
const (
	WordNew                   Word = 0
	WordRunnable                   = BitAlive | BitRunnable
	WordSleeping                   = waitingTimed | BitSleeping
	WordInObjectWait               = waitingUntimed | BitInObjectWait
	WordInObjectWaitTimed          = waitingTimed | BitInObjectWait
	WordParked                     = waitingUntimed | BitParked
	WordParkedTimed                = waitingTimed | BitParked
	WordBlockedOnMonitorEnter      = BitAlive | BitBlockedOnMonitorEnter
	WordTerminated                 = BitTerminated
)

const (
	waitingUntimed = BitAlive | BitWaiting | BitWaitingIndefinitely
	waitingTimed   = BitAlive | BitWaiting | BitWaitingWithTimeout
)

// State decodes w. The first bit set among RUNNABLE, BLOCKED_ON_MONITOR_ENTER,
// WAITING_INDEFINITELY, WAITING_WITH_TIMEOUT and TERMINATED decides. With none
// of them, a live thread is [Runnable] and any other is [New].
//
// Java: the decoding behind Thread.getState.
func (w Word) State() State {
	switch {
	case w&BitRunnable != 0:
		return Runnable
	case w&BitBlockedOnMonitorEnter != 0:
		return Blocked
	case w&BitWaitingIndefinitely != 0:
		return Waiting
	case w&BitWaitingWithTimeout != 0:
		return TimedWaiting
	case w&BitTerminated != 0:
		return Terminated
	case w&BitAlive == 0:
		return New
	}
	return Runnable
}

// bitNames is in printing order, from the general to the particular.
var bitNames = [...]struct {
	bit  Word
	name string
}{
	{BitAlive, "ALIVE"},
	{BitTerminated, "TERMINATED"},
	{BitRunnable, "RUNNABLE"},
	{BitBlockedOnMonitorEnter, "BLOCKED_ON_MONITOR_ENTER"},
	{BitWaiting, "WAITING"},
	{BitWaitingIndefinitely, "WAITING_INDEFINITELY"},
	{BitWaitingWithTimeout, "WAITING_WITH_TIMEOUT"},
	{BitSleeping, "SLEEPING"},
	{BitInObjectWait, "IN_OBJECT_WAIT"},
	{BitParked, "PARKED"},
	{BitSuspended, "SUSPENDED"},
	{BitInterrupted, "INTERRUPTED"},
	{BitInNative, "IN_NATIVE"},
	{BitVendor1, "VENDOR_1"},
	{BitVendor2, "VENDOR_2"},
	{BitVendor3, "VENDOR_3"},
}

// String names the bits of w, as in "ALIVE|WAITING|WAITING_INDEFINITELY|PARKED".
// The zero word is "NEW", and bits without a name come last, in hexadecimal.
func (w Word) String() string {
	if w == WordNew {
		return "NEW"
	}
	var names []string
	for _, b := range bitNames {
		if w&b.bit != 0 {
			names = append(names, b.name)
			w &^= b.bit
		}
	}
	if w != 0 {
		names = append(names, "0x"+strconv.FormatUint(uint64(w), 16))
	}
	return strings.Join(names, "|")
}
