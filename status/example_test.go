package status_test

import (
	"encoding/json"
	"fmt"

	"github.com/jthreads/jthreads/status"
)

func ExampleWord() {
	w := status.Word(0x2a1) // as read from a JVM
	fmt.Println(w.State())
	fmt.Println(w)
	fmt.Println(w == status.WordParkedTimed, w&status.BitParked != 0)
	// Output:
	// TIMED_WAITING
	// ALIVE|WAITING|WAITING_WITH_TIMEOUT|PARKED
	// true true
}

func ExampleState_MarshalText() {
	text, err := json.Marshal(map[status.State]int{status.Blocked: 2, status.Runnable: 7})
	fmt.Println(string(text), err)
	// Output: {"BLOCKED":2,"RUNNABLE":7} <nil>
}
