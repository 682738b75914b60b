// States leads a real thread through all six of Java's states, and prints each
// of the nine status words as another thread sees it.
package main

import (
	"fmt"
	"time"

	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/locksupport"
	"github.com/jthreads/jthreads/monitor"
	"github.com/jthreads/jthreads/status"
)

const row = "%-34s %-14v %-6v %v\n"

func main() {
	var m monitor.Monitor
	proceed := make(chan struct{})

	worker := jthread.New(func() {
		<-proceed // A thread that is blocked on a channel stays RUNNABLE.

		m.Lock()
		_ = m.Wait() //jvet:ignore waitloop Each is notified once, when it is seen to wait.
		_, _ = m.WaitTimeout(time.Hour)
		m.Unlock()

		locksupport.Park(nil)
		locksupport.ParkNanos(nil, time.Hour)

		_ = jthread.Sleep(time.Hour)
	}, jthread.WithName("worker"))

	// show waits for the worker to reach a word, and prints what it reads there.
	show := func(event string, awaited status.Word) {
		word := worker.Status()
		for ; word != awaited; word = worker.Status() {
			jthread.Yield()
		}
		fmt.Printf(row, event, word.State(), fmt.Sprintf("%#x", uint32(word)), word)
	}

	fmt.Printf(row, "The worker", "State", "Word", "Bits")
	show("is created", status.WordNew)

	worker.Start()
	show("is started", status.WordRunnable)

	m.Lock()
	close(proceed)
	show("wants a monitor that main holds", status.WordBlockedOnMonitorEnter)

	m.Unlock()
	show("gets it, and calls Wait", status.WordInObjectWait)

	m.Lock()
	m.Notify()
	show("is notified, and wants it back", status.WordBlockedOnMonitorEnter)

	m.Unlock()
	show("gets it, and calls WaitTimeout", status.WordInObjectWaitTimed)

	m.Synchronized(m.Notify)
	show("is notified, and calls Park", status.WordParked)

	locksupport.Unpark(worker)
	show("is unparked, and calls ParkNanos", status.WordParkedTimed)

	locksupport.Unpark(worker)
	show("is unparked, and calls Sleep", status.WordSleeping)

	worker.Interrupt()
	show("is interrupted, and returns", status.WordTerminated)
}
