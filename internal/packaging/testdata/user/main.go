// A user's program that imports the four core packages.
package main

import (
	"fmt"

	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/locksupport"
	"github.com/jthreads/jthreads/monitor"
	"github.com/jthreads/jthreads/status"
)

func main() {
	var m monitor.Monitor
	t := jthread.Go(func() { m.Synchronized(func() { locksupport.Park(nil) }) })
	for t.GetState() == status.Runnable {
		jthread.Yield()
	}
	fmt.Println(t.GetState(), m.TryLock())
	locksupport.Unpark(t)
	<-t.Done()
	fmt.Println(t.GetState(), m.TryLock())
}
