package main

import (
	"testing"

	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func Example() {
	main()
	// Output:
	// The worker                         State          Word   Bits
	// is created                         NEW            0x0    NEW
	// is started                         RUNNABLE       0x5    ALIVE|RUNNABLE
	// wants a monitor that main holds    BLOCKED        0x401  ALIVE|BLOCKED_ON_MONITOR_ENTER
	// gets it, and calls Wait            WAITING        0x191  ALIVE|WAITING|WAITING_INDEFINITELY|IN_OBJECT_WAIT
	// is notified, and wants it back     BLOCKED        0x401  ALIVE|BLOCKED_ON_MONITOR_ENTER
	// gets it, and calls WaitTimeout     TIMED_WAITING  0x1a1  ALIVE|WAITING|WAITING_WITH_TIMEOUT|IN_OBJECT_WAIT
	// is notified, and calls Park        WAITING        0x291  ALIVE|WAITING|WAITING_INDEFINITELY|PARKED
	// is unparked, and calls ParkNanos   TIMED_WAITING  0x2a1  ALIVE|WAITING|WAITING_WITH_TIMEOUT|PARKED
	// is unparked, and calls Sleep       TIMED_WAITING  0xe1   ALIVE|WAITING|WAITING_WITH_TIMEOUT|SLEEPING
	// is interrupted, and returns        TERMINATED     0x2    TERMINATED
}
