package main

import (
	"testing"

	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func Example() {
	main()
	// Output:
	// the buffer is full, so the producer is WAITING
	// took one
	// took two
	// took three
	// took four
	// took five
	// the buffer is empty, so the consumer is WAITING
	// the consumer stops: thread interrupted
}
