// Interrupt interrupts a thread in each kind of wait, and shows what the call
// returns and what becomes of the interrupt flag.
package main

import (
	"fmt"
	"time"

	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/locksupport"
	"github.com/jthreads/jthreads/monitor"
	"github.com/jthreads/jthreads/status"
)

const row = "%-6s %-14v %-19v %v\n"

func main() {
	var m monitor.Monitor
	fmt.Printf(row, "Call", "State", "Error", "Flag afterwards")

	// Where Java throws InterruptedException, the error replaces the flag.
	<-interrupt("Sleep", func() error { return jthread.Sleep(time.Hour) }).Done()

	<-interrupt("Wait", func() error {
		m.Lock()
		defer m.Unlock() // Wait has the monitor again, even when it fails.
		//jvet:ignore waitloop Only an interrupt ends it.
		return m.Wait()
	}).Done()

	parked := jthread.Go(func() { locksupport.Park(nil) })
	<-interrupt("Join", parked.Join).Done()
	locksupport.Unpark(parked)
	<-parked.Done()

	// Park returns, and leaves the flag for its caller to check.
	<-interrupt("Park", func() error {
		locksupport.Park(nil)
		return nil
	}).Done()

	// Lock goes on waiting until the monitor is free.
	m.Lock()
	blocked := interrupt("Lock", func() error {
		m.Lock()
		defer m.Unlock()
		return nil
	})
	m.Unlock()
	<-blocked.Done()
}

// interrupt starts a thread that makes call, and interrupts it once it waits.
func interrupt(name string, call func() error) *jthread.Thread {
	var state status.State
	t := jthread.Go(func() {
		err := call()
		flag := jthread.Interrupted()
		// Interrupt happens before its detection, so state is safe to read.
		fmt.Printf(row, name, state, err, flag)
	})
	for state = t.GetState(); state == status.Runnable; state = t.GetState() {
		jthread.Yield()
	}
	t.Interrupt()
	return t
}
