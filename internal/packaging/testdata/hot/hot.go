// Package hot makes the calls that must be inlined.
package hot

import (
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/concurrent/locks"
	"github.com/jthreads/jthreads/monitor"
)

func Calls(m *monitor.Monitor, l *locks.ReentrantLock, t *jthread.Thread, v *jthread.Local[int]) {
	m.Lock()
	m.Notify()
	_ = m.Wait()
	m.Unlock()
	l.Lock()
	l.Unlock()
	t.GetState()
	v.Get()
}
