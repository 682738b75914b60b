package monitor_test

import (
	"fmt"
	"time"

	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/monitor"
)

// A guarded block: one thread waits until another has made a condition true.
func Example() {
	var (
		m       monitor.Monitor
		message string
	)
	jthread.Go(func() {
		m.Synchronized(func() {
			message = "hello"
			m.NotifyAll()
		})
	})

	m.Lock()
	defer m.Unlock()
	for message == "" {
		if err := m.Wait(); err != nil {
			fmt.Println(err)
			return
		}
	}
	fmt.Println(message)
	// Output: hello
}

func ExampleMonitor_Synchronized() {
	var m monitor.Monitor
	m.Synchronized(func() {
		m.Synchronized(func() { fmt.Println("inner:", m.HoldsLock()) })
		fmt.Println("outer:", m.HoldsLock())
	})
	fmt.Println("after:", m.HoldsLock())
	// Output:
	// inner: true
	// outer: true
	// after: false
}

func ExampleMonitor_WaitTimeout() {
	var m monitor.Monitor
	m.Lock()
	defer m.Unlock()
	notified, err := m.WaitTimeout(time.Millisecond) //jvet:ignore waitloop Nothing is awaited but the timeout.
	fmt.Println(notified, err, m.HoldsLock())
	// Output: false <nil> true
}
