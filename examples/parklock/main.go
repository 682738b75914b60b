// Parklock builds a first-come, first-served lock on Park and Unpark, and shows
// threads passing through it in order.
package main

import (
	"fmt"

	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/locksupport"
	"github.com/jthreads/jthreads/status"
)

func main() {
	var lock FairLock
	lock.Lock()

	var threads []*jthread.Thread
	for _, name := range []string{"first", "second", "third"} {
		t := jthread.Go(func() {
			lock.Lock()
			defer lock.Unlock()
			fmt.Printf("%s has the lock; interrupted: %v\n", name, jthread.Interrupted())
		})
		for t.GetState() == status.Runnable {
			jthread.Yield()
		}
		fmt.Printf("%s is %v on a %T\n", name, t.GetState(), locksupport.Blocker(t))
		threads = append(threads, t)
	}

	fmt.Println("main interrupts second, which keeps its place, and unlocks")
	threads[1].Interrupt()
	lock.Unlock()
	for _, t := range threads {
		<-t.Done()
	}
}
