package main

import (
	"testing"

	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func Example() {
	main()
	// Output:
	// Call   State          Error               Flag afterwards
	// Sleep  TIMED_WAITING  thread interrupted  false
	// Wait   WAITING        thread interrupted  false
	// Join   WAITING        thread interrupted  false
	// Park   WAITING        <nil>               true
	// Lock   BLOCKED        <nil>               true
}
