package locks_test

import (
	"fmt"
	"time"

	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/concurrent/locks"
)

func ExampleReentrantLock_TryLockTimeout() {
	var l locks.ReentrantLock
	l.Lock()
	defer l.Unlock()

	impatient := jthread.Go(func() { fmt.Println(l.TryLockTimeout(time.Millisecond)) })
	_ = impatient.Join()

	fmt.Println(l.TryLockTimeout(time.Millisecond)) // The owner may take it again.
	defer l.Unlock()
	fmt.Println(l.HoldCount(), l.Owner() == jthread.Current())
	// Output:
	// false <nil>
	// true <nil>
	// 2 true
}

func ExampleCondition() {
	var (
		l       locks.ReentrantLock
		arrived = l.NewCondition()
		message string
	)
	jthread.Go(func() {
		l.Lock()
		defer l.Unlock()
		message = "hello"
		arrived.Signal()
	})

	l.Lock()
	defer l.Unlock()
	for message == "" {
		if err := arrived.Await(); err != nil {
			return
		}
	}
	fmt.Println(message)
	// Output: hello
}

// A writer downgrades, so that nobody can change what it has written before it
// has read it.
func ExampleReentrantRWLock() {
	var l locks.ReentrantRWLock
	cache := map[string]int{}

	l.Lock()
	cache["answer"] = 42
	l.RLock()
	l.Unlock()

	defer l.RUnlock()
	fmt.Println(cache["answer"], l.HoldCount(), l.ReadHoldCount())
	// Output: 42 0 1
}
