// This program ends with every goroutine waiting, after a timed wait that was cut short.
package main

import (
	"time"

	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/locksupport"
	"github.com/jthreads/jthreads/status"
)

func main() {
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
