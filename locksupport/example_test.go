package locksupport_test

import (
	"fmt"
	"sync/atomic"

	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/locksupport"
	"github.com/jthreads/jthreads/status"
)

// A thread parks in a loop until the condition that it waits for holds.
func Example() {
	var open atomic.Bool
	visitor := jthread.Go(func() {
		for !open.Load() {
			locksupport.Park("the gate")
		}
		fmt.Println("through")
	})

	for visitor.GetState() != status.Waiting {
		jthread.Yield()
	}
	fmt.Println("parked on", locksupport.Blocker(visitor))

	open.Store(true)
	locksupport.Unpark(visitor)
	<-visitor.Done()
	// Output:
	// parked on the gate
	// through
}

// The permit may come first, so no wake-up is lost between a check and Park.
func ExampleUnpark() {
	jthread.Attach(func() {
		locksupport.Unpark(jthread.Current())
		locksupport.Park(nil)
		fmt.Println("did not block")
	})
	// Output: did not block
}
