package concurrent_test

import (
	"fmt"
	"time"

	"github.com/jthreads/jthreads/jthread/concurrent"
)

func ExampleSemaphore() {
	megabytes := concurrent.NewSemaphore(100)
	if err := megabytes.Acquire(80); err != nil {
		return
	}
	fmt.Println(megabytes.TryAcquireTimeout(50, time.Millisecond))
	megabytes.Release(80)
	fmt.Println(megabytes.TryAcquireTimeout(50, time.Millisecond))
	fmt.Println(megabytes.Available())
	// Output:
	// false <nil>
	// true <nil>
	// 50
}
