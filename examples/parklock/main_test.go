package main

import (
	"testing"

	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func Example() {
	main()
	// Output:
	// first is WAITING on a *main.FairLock
	// second is WAITING on a *main.FairLock
	// third is WAITING on a *main.FairLock
	// main interrupts second, which keeps its place, and unlocks
	// first has the lock; interrupted: false
	// second has the lock; interrupted: true
	// third has the lock; interrupted: false
}
