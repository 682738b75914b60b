package management_test

import (
	"fmt"
	"time"

	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/management"
	"github.com/jthreads/jthreads/monitor"
	"github.com/jthreads/jthreads/status"
)

func ExampleInfo() {
	management.SetMonitoring(true)
	defer management.SetMonitoring(false)

	var m monitor.Monitor
	waiter := jthread.New(func() { m.Synchronized(nil) })
	jthread.Attach(func() {
		m.Synchronized(func() {
			for waiter.Start(); waiter.GetState() != status.Blocked; {
				jthread.Yield()
			}
			info := management.Info(waiter)
			fmt.Println(info.State, "behind", info.LockOwner.Name())
		})
	}, jthread.WithName("holder"))

	<-waiter.Done()
	fmt.Println("blocked", management.Info(waiter).BlockedCount, "time")
	// Output:
	// BLOCKED behind holder
	// blocked 1 time
}

func ExampleRecording() {
	r := management.StartRecording()
	<-jthread.Go(func() { _ = jthread.Sleep(time.Millisecond) }, jthread.WithName("sleeper")).Done()
	r.Stop()

	for _, e := range r.Events() {
		fmt.Println(e.ThreadName, e.State, e.End.Sub(e.Start) >= time.Millisecond)
	}
	// Output: sleeper TIMED_WAITING true
}
