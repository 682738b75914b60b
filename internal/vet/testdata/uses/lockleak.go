package uses

import (
	"context"
	"errors"
	"time"

	"github.com/jthreads/jthreads/internal/vet/testdata/helpers"
	"github.com/jthreads/jthreads/jthread/concurrent/locks"
	"github.com/jthreads/jthreads/monitor"
)

type box struct {
	monitor.Monitor
	rw                    locks.ReentrantRWLock
	ready, shared, locked bool
	next                  *box
}

func (b *box) enter() { b.Lock() }
func (b *box) leave() { b.Unlock() }
func (b *box) look()  { b.Synchronized(nil) }

func work() error { return nil }
func coin() bool  { return true }

var errClosed = errors.New("closed")

func returnsEarly(m *monitor.Monitor) error {
	m.Lock()
	if err := work(); err != nil {
		return err // want `^lockleak: this return still holds m, which another path releases; unlock it here, or write "defer m.Unlock\(\)" after locking it$`
	}
	m.Unlock()
	return nil
}

func fallsOffTheEnd(b *box) {
	b.rw.RLock()
	if b.ready {
		b.rw.RUnlock()
		return
	}
} // want `^lockleak: .* holds b.rw, .*"defer b.rw.RUnlock\(\)"`

func defersTooLate(b *box) {
	b.Lock()
	if b.ready {
		return // want `^lockleak:`
	}
	defer b.Monitor.Unlock()
}

func keepsOneOfTwoHolds(b *box) {
	b.Lock()
	defer b.Unlock()
	b.Lock()
	if b.ready {
		return // want `^lockleak:`
	}
	b.Unlock()
}

func checksTwice(b *box) {
	if b.ready {
		return
	}
	b.Lock()
	if b.ready {
		return // want `^lockleak:`
	}
	b.Unlock()
}

func tossesTwice(b *box) {
	b.Lock()
	if coin() {
		b.Unlock()
		return
	}
	if coin() {
		return // want `^lockleak:`
	}
	b.Unlock()
}

func leaksUnderARepeatedField(b *box) {
	if b.shared {
		b.Lock()
	}
	if b.ready {
		return // want `^lockleak:`
	}
	if b.shared {
		b.Unlock()
	}
}

func leaksUnderARepeatedParameter(b *box, n int) {
	if n > 0 {
		b.Lock()
	}
	if b.ready {
		return // want `^lockleak:`
	}
	if n <= 0 {
		return
	}
	b.Unlock()
}

func leaksUnderAFlag(b *box) {
	var locked bool
	if coin() {
		b.Lock()
		locked = true
	}
	if b.ready {
		return // want `^lockleak:`
	}
	if locked {
		b.Unlock()
	}
}

func leaksAfterTryLock(b *box) bool {
	if !b.TryLock() {
		return false
	}
	if b.ready {
		return false // want `^lockleak:`
	}
	b.Unlock()
	return true
}

func leaksAfterLockContext(ctx context.Context, l *locks.ReentrantLock) error {
	err := l.LockContext(ctx)
	if err != nil {
		return err
	}
	if err = work(); err != nil {
		return err // want `^lockleak:`
	}
	l.Unlock()
	return nil
}

func leaksAfterATimedAttempt(b *box) error {
	if ok, err := b.rw.TryLockTimeout(time.Second); err != nil || !ok {
		return err
	}
	if b.ready {
		return errClosed // want `^lockleak:`
	}
	b.rw.Unlock()
	return nil
}

func leaksOnOneOfTwoSuccesses(b *box) error {
	b.Lock()
	if b.ready {
		return nil // want `^lockleak:`
	}
	b.Unlock()
	return nil
}

func leaksBetweenHelpers(b *box) {
	b.enter()
	if b.ready {
		b.look()
		return // want `^lockleak: .* holds the lock that b.enter takes, .*"defer b.leave\(\)"`
	}
	b.leave()
}

func leaksBetweenAnotherPackagesHelpers(t *helpers.Table) {
	t.Guard.Lock()
	if coin() {
		t.Touch()
		return // want `^lockleak:`
	}
	t.Shut()
}

func leaksThroughAnAlias(b *box) {
	l := &b.rw
	unlock := func() { b.rw.Unlock() }
	l.Lock()
	if b.ready {
		return // want `^lockleak:`
	}
	unlock()
}

func leaksFromALoop(b *box) {
	for {
		b.Lock()
		if b.ready {
			return // want `^lockleak:`
		}
		b.Unlock()
	}
}

func leaksAnElement(boxes []*box) {
	for _, b := range boxes {
		b.Lock()
		if b.ready {
			return // want `^lockleak:`
		}
		b.Unlock()
	}
}

func leaksInACase(b *box, ch chan int) {
	b.Lock()
	select {
	case <-ch:
		b.Unlock()
	default:
	}
} // want `^lockleak:`

func leaksInALiteral(b *box) func() {
	return func() {
		b.Lock()
		switch {
		case b.ready:
			return // want `^lockleak:`
		}
		b.Unlock()
	}
}

func leaksTheReadLockOnly(b *box) {
	b.rw.Lock()
	b.rw.RLock()
	b.rw.Unlock()
	if b.ready {
		return // want `^lockleak: .*RUnlock`
	}
	b.rw.RUnlock()
}

func leaksAnInterface(l locks.Lock) {
	l.Lock()
	if coin() {
		return // want `^lockleak:`
	}
	l.Unlock()
}

func leaksAView[T any](s *shard[T]) {
	s.ReadLock().Lock()
	if coin() {
		return // want `^lockleak: .* holds s.ReadLock\(\),`
	}
	s.done()
}
