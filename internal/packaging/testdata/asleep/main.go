// This program ends with every goroutine waiting, after a timed wait that was cut short.
package main

import (
	"runtime"
	"time"

	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/locksupport"
	"github.com/jthreads/jthreads/status"
)

func main() {
	// Go waits out any stopped timer that is left on an idle processor, its own too.
	runtime.GOMAXPROCS(1)
	self := jthread.Current()
	jthread.Go(func() {
		for self.GetState() != status.TimedWaiting {
			jthread.Yield()
		}
		locksupport.Unpark(self)
	})
	locksupport.ParkNanos(nil, time.Hour)
	locksupport.Park(nil)
}
