// Package measure times implementations of one job against each other.
package measure

import (
	"fmt"
	"runtime"
	"sync/atomic"
	"time"
)

// A Meter records one run: the time and the allocations between Start and
// Stop, and the first thing that went wrong.
type Meter struct {
	watch         Stopwatch // or nil
	began         time.Time
	elapsed       time.Duration
	before, after runtime.MemStats
	failure       atomic.Pointer[error]
}

// A Stopwatch is a timer of someone else's, such as a testing.B.
type Stopwatch interface {
	ResetTimer()
	StopTimer()
}

// Start ends the run's setup.
func (m *Meter) Start() {
	if m.watch != nil {
		m.watch.ResetTimer()
	}
	runtime.ReadMemStats(&m.before)
	m.began = time.Now()
}

// Stop begins the run's teardown.
func (m *Meter) Stop() {
	m.elapsed = time.Since(m.began)
	runtime.ReadMemStats(&m.after)
	if m.watch != nil {
		m.watch.StopTimer()
	}
}

// Record stands in for Start and Stop when another process did the timing.
func (m *Meter) Record(elapsed time.Duration) { m.elapsed = elapsed }

// Check fails the run if err is not nil. Any goroutine may call it.
func (m *Meter) Check(err error) {
	if err != nil {
		m.fail(err)
	}
}

// Expect fails the run unless got equals want. Any goroutine may call it.
func (m *Meter) Expect(what string, got, want int) {
	if got != want {
		m.mismatch(what, got, want)
	}
}

// The failing paths are outlined, so that a check in a timed loop costs one branch.

//go:noinline
func (m *Meter) mismatch(what string, got, want int) {
	m.fail(fmt.Errorf("%s: got %d, want %d", what, got, want))
}

//go:noinline
func (m *Meter) fail(err error) { m.failure.CompareAndSwap(nil, &err) }

// Err returns the run's first failure.
func (m *Meter) Err() error {
	if err := m.failure.Load(); err != nil {
		return *err
	}
	return nil
}
