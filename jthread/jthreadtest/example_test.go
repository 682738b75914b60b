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
func (r *recorder) Fatalf(format string, args ...any) { r.Errorf(format, args...); r.fatal = true }

func ExampleAwaitState() {
	t := new(recorder) // In a test, its *testing.T.

	var m monitor.Monitor
	waiter := jthread.Go(func() { m.Synchronized(func() { _ = m.Wait() }) })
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
