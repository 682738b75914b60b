// Package copied makes the mistakes that go vet must report.
package copied

import "github.com/jthreads/jthreads/monitor"

type account struct{ mon monitor.Monitor }

func (a account) deposit() { a.mon.Synchronized(nil) }

func clone(m *monitor.Monitor) *monitor.Monitor {
	duplicate := *m
	return &duplicate
}
