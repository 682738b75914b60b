package uses

import "github.com/jthreads/jthreads/monitor"

func notifiesAfterUnlock(m *monitor.Monitor) {
	m.Lock()
	m.Unlock()
	m.Notify() // want `^unheld: m.Notify panics, since the monitor has been released by now; call it before Unlock, or inside Synchronized$`
}

func notifiesAfterSynchronized(b *box) {
	b.Synchronized(func() { b.ready = true })
	b.Monitor.NotifyAll() // want `^unheld:`
}

func releasesOnBothPaths(b *box) {
	b.Lock()
	if b.ready {
		b.Unlock()
	} else {
		b.leave()
	}
	for !b.ready {
		_ = b.Wait() // want `^unheld:`
	}
}

func releasesItsCallersHold(m *monitor.Monitor) {
	m.Unlock()
	m.Notify() // want `^unheld:`
}

func releasesBothHolds(m *monitor.Monitor) {
	m.Lock()
	m.Lock()
	m.Unlock()
	m.Notify()
	m.Unlock()
	m.Notify() // want `^unheld:`
}

func holdsAnother(a, b *monitor.Monitor) {
	a.Synchronized(nil)
	b.Lock()
	defer b.Unlock()
	b.Notify()
	a.Notify() // want `^unheld:`
}

func releasesInItsOwnGoroutine(m *monitor.Monitor) {
	m.Lock()
	defer m.Unlock()
	go func() {
		m.Synchronized(nil)
		m.Notify() // want `^unheld:`
	}()
}

// Correct uses.

func callerHolds(m *monitor.Monitor) { m.Notify() }

func releasesOnOnePath(b *box, early bool) {
	b.Lock()
	if early {
		b.Unlock()
	}
	if b.ready {
		b.Notify()
	}
	if !early {
		b.Unlock()
	}
}

func takesItAgain(m *monitor.Monitor) {
	m.Unlock()
	m.Lock()
	m.Synchronized(nil)
	m.Notify()
}

func takesItAgainByAHelper(b *box) {
	b.Synchronized(nil)
	b.enter()
	b.Notify()
	b.leave()
}

func takesItAgainByTrying(m *monitor.Monitor) {
	m.Synchronized(nil)
	if m.TryLock() {
		m.Notify()
		m.Unlock()
	}
}

func asksFirst(m *monitor.Monitor) {
	m.Unlock()
	if m.HoldsLock() {
		m.Notify()
	}
}

func nestsInSynchronized(m *monitor.Monitor) {
	m.Synchronized(nil)
	m.Synchronized(m.Notify)
	m.Synchronized(func() {
		m.Lock()
		m.Unlock()
		m.Notify()
		func() {
			m.Synchronized(nil)
			m.Notify()
		}()
	})
}

func defersNotify(m *monitor.Monitor) {
	m.Synchronized(nil)
	defer m.Unlock()
	defer m.Notify()
	m.Lock()
}

func movesOn(m, next *monitor.Monitor) {
	m.Unlock()
	m = next
	m.Notify()
}
