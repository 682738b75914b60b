// Package bank is the example of the manual.
package bank

import (
	"testing"

	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/explore"
	"github.com/jthreads/jthreads/monitor"
)

func transfer(from, to *monitor.Monitor) {
	from.Lock()
	to.Lock()
	to.Unlock()
	from.Unlock()
}

func TestTransfer(t *testing.T) {
	explore.Test(t, func(t *testing.T) {
		var a, b monitor.Monitor
		bob := jthread.Go(func() { transfer(&b, &a) }, jthread.WithName("bob"))
		transfer(&a, &b)
		_ = bob.Join()
	})
}
