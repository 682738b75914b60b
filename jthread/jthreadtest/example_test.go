package jthreadtest_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/jthreadtest"
	"github.com/jthreads/jthreads/locksupport"
	"github.com/jthreads/jthreads/monitor"
	"github.com/jthreads/jthreads/status"
)

// A recorder stands in for a test, and keeps what it would have failed with.
type recorder struct {
	testing.TB
	failure string
	fatal   bool
}

func (*recorder) Helper()                             {}
func (r *recorder) Errorf(format string, args ...any) { r.failure += fmt.Sprintf(format, args...) }
func (r *recorder) Error(args ...any)                 { r.failure += fmt.Sprint(args...) }
func (r *recorder) Fatalf(format string, args ...any) { r.Errorf(format, args...); r.fatal = true }

func ExampleRun() {
	t := new(recorder) // In a test, its *testing.T.

	jthreadtest.Run(t, func() {
		worker := jthread.Go(func() { panic("boom") }, jthread.WithName("worker"))
		_ = worker.Join()
	})
	firstLine, _, _ := strings.Cut(t.failure, "\n")
	fmt.Println(firstLine)
	// Output: jthreadtest.Run: thread "worker" ended by a panic: boom
}

func ExampleAwaitState() {
	t := new(recorder) // In a test, its *testing.T.

	var m monitor.Monitor
	waiter := jthread.Go(func() {
		m.Synchronized(func() { _ = m.Wait() }) //jvet:ignore waitloop It is notified only once it waits.
	})
	jthreadtest.AwaitState(t, waiter, status.Waiting)
	fmt.Println(waiter.GetState())

	m.Synchronized(m.Notify) // It cannot come too early.
	jthreadtest.AwaitState(t, waiter, status.Terminated)
	fmt.Println(waiter.GetState())
	// Output:
	// WAITING
	// TERMINATED
}

func ExampleVerifyNone() {
	t := new(recorder) // In a test, its *testing.T.

	forgotten := jthread.Go(func() { locksupport.Park(nil) }, jthread.WithName("forgotten"))
	jthreadtest.AwaitState(t, forgotten, status.Waiting)
	jthreadtest.VerifyNone(t)
	fmt.Println(strings.Contains(t.failure, `leaked thread "forgotten"`))

	locksupport.Unpark(forgotten)
	// Output: true
}
