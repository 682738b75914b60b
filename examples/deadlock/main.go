// Deadlock makes two transfers lock two accounts in opposite orders, notices
// that they are stuck, and prints a thread dump that says why.
package main

import (
	"fmt"
	"log"
	"os"
	"sync"
	"time"

	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/dump"
	"github.com/jthreads/jthreads/monitor"
)

type account struct {
	mon     monitor.Monitor
	balance int
}

// transfer has the classic fault: the order of its locks depends on its
// arguments. It calls between while it has only the first.
func transfer(from, to *account, amount int, between func()) {
	from.mon.Lock()
	defer from.mon.Unlock()
	between()
	to.mon.Lock()
	defer to.mon.Unlock()
	from.balance -= amount
	to.balance += amount
}

func main() {
	// Meeting between the two locks makes the unlucky timing certain.
	var both sync.WaitGroup
	both.Add(2)
	meet := func() { both.Done(); both.Wait() }

	left, right := &account{balance: 100}, &account{balance: 100}
	jthread.Go(func() { transfer(left, right, 10, meet) }, jthread.WithName("left-to-right"))
	jthread.Go(func() { transfer(right, left, 20, meet) }, jthread.WithName("right-to-left"))

	// A watchdog asks the cheap question, and takes a dump only when it must.
	for len(dump.FindDeadlocks()) == 0 {
		time.Sleep(10 * time.Millisecond)
	}
	if err := dump.Take().WriteText(os.Stdout); err != nil {
		log.Fatal(err)
	}
	fmt.Println("\nEach transfer holds the account that the other needs. To fix it, lock accounts in one fixed order.")
}
