package uses

import (
	"context"
	"errors"
	"log"
	"sync"
	"time"

	"github.com/jthreads/jthreads/internal/vet/testdata/helpers"
	"github.com/jthreads/jthreads/jthread/concurrent/locks"
)

func unlocksOnEveryPath(b *box) {
	b.Lock()
	if b.ready {
		b.Unlock()
		return
	}
	if coin() {
		defer func() { b.Unlock() }()
		return
	}
	defer b.leave()
}

func neverReturnsHolding(b *box) {
	b.Lock()
	if b.ready {
		panic("ready")
	} else if coin() {
		log.Fatal("tails")
	} else {
		b.Unlock()
	}
}

func onlyLocks(b *box) {
	b.Synchronized(nil)
	b.Lock()
	for !b.ready {
		b.Unlock()
		b.Lock()
	}
}

func lockWhenReady(b *box) {
	for {
		b.Lock()
		if b.ready {
			return
		}
		b.Unlock()
	}
}

func letsGoMeanwhile(b *box) {
	b.Unlock()
	if work() != nil {
		return
	}
	b.Lock()
}

func returnsTheUnlock(b *box) func() {
	b.Lock()
	switch {
	case b.ready:
		return b.Unlock
	case b.shared:
		return func() { b.leave() }
	}
	b.Unlock()
	return func() {}
}

type guard struct{ b *box }

func returnsAGuard(b *box) guard {
	b.Lock()
	if b.ready {
		return guard{b}
	}
	b.Unlock()
	return guard{}
}

func holdsOnSuccess(b *box) (int, error) {
	b.Lock()
	if err := work(); err != nil {
		b.Unlock()
		return 0, err
	}
	if coin() {
		b.Unlock()
		return 0, work()
	}
	return 1, nil
}

func holdsIfTrue(b *box) bool {
	b.Lock()
	if b.ready {
		return true
	}
	b.Unlock()
	return false
}

func holdsIfFound(b *box) *box {
	b.Lock()
	if b.next == nil {
		b.Unlock()
		return nil
	}
	return b.next
}

func holdsIfItsNamedResultIsNil(b *box) (err error) {
	b.Lock()
	if err = work(); err != nil {
		b.Unlock()
	}
	return
}

func unlocksOnErrorWhenDeferred(b *box) (err error) {
	b.Lock()
	defer func() {
		if err != nil {
			b.Unlock()
		}
	}()
	return work()
}

func usesAHelperThatHoldsOnSuccess(b *box) {
	if !holdsIfTrue(b) {
		return
	}
	b.Unlock()
}

func repeatsAField(b *box) {
	if b.shared {
		b.Lock()
	}
	if !b.shared {
		return
	}
	b.Unlock()
}

func repeatsInOtherWords(b *box, n int) {
	if n > 0 {
		b.Lock()
	}
	if n >= 1 {
		b.Unlock()
	}
}

func repeatsACall(b *box) {
	b.Lock()
	if coin() {
		b.Unlock()
	}
	if !coin() {
		b.Unlock()
	}
}

func choosesAMode(b *box, mode int) {
	switch mode {
	case 0:
		b.rw.RLock()
	default:
		b.rw.Lock()
	}
	if mode != 0 {
		b.rw.Unlock()
	} else {
		b.rw.RUnlock()
	}
}

func attempts(ctx context.Context, l *locks.ReentrantLock) error {
	if l.LockInterruptibly() != nil {
		return errClosed
	}
	l.Unlock()
	switch ok, err := l.TryLockTimeout(time.Second); {
	case err != nil:
		return err
	case !ok:
		return errClosed
	}
	l.Unlock()
	err := l.LockContext(ctx)
	if errors.Is(err, context.Canceled) {
		return errClosed
	} else if err != nil {
		return err
	}
	l.Unlock()
	return nil
}

func unlocksByHelpers(b *box, t *helpers.Table) {
	b.Lock()
	t.Open()
	helpers.Global.Lock()
	if b.ready {
		b.leave()
		t.Shut()
		helpers.Leave()
		return
	}
	helpers.Global.Unlock()
	t.Guard.Unlock()
	b.Unlock()
}

func letGo(l sync.Locker) { l.Unlock() }

func (b *box) letGo() { letGo(&b.Monitor) }

func (g guard) finish() { g.b.Unlock() }

func unlockAll(boxes ...*box) {
	for _, b := range boxes {
		b.Unlock()
	}
}

func unlocksThroughAnInterface(b *box) {
	b.Lock()
	if b.ready {
		b.letGo()
		return
	}
	b.Unlock()
}

func unlocksByAnotherName(b *box, g guard) {
	b.Lock()
	if b.ready {
		g.finish()
		return
	}
	b.Unlock()
}

func unlocksInABatch(b *box) {
	b.Lock()
	if b.ready {
		unlockAll(b)
		return
	}
	b.Unlock()
}

func unlocksByACallback(b *box, release func(), once *sync.Once) {
	b.Lock()
	switch {
	case b.ready:
		release()
	case b.shared:
		once.Do(b.Unlock)
	default:
		b.Unlock()
	}
}

func unlocksInEveryCase(b *box, in, out chan int) {
	b.Lock()
	select {
	case <-in:
		b.Unlock()
	case out <- 1:
		b.Unlock()
	}
}

func goesHandOverHand(b *box) {
	b.Lock()
	for b.next != nil {
		next := b.next
		next.Lock()
		b.Unlock()
		b = next
	}
	b.Unlock()
}

func countsHolds(l *locks.ReentrantLock, n int) {
	for range n {
		l.Lock()
	}
	for l.HoldCount() > 0 {
		l.Unlock()
	}
}

func recurses(b *box, n int) {
	b.Lock()
	if n > 0 {
		recurses(b, n-1)
	}
	b.Unlock()
}

func notesThatItHolds(b *box) {
	b.Lock()
	if b.shared {
		b.locked = true
	} else {
		b.Unlock()
	}
}

type shard[T any] struct {
	*locks.ReentrantRWLock
	items []T
}

func (s *shard[T]) done() { s.ReadLock().Unlock() }

func readsThroughAView[T any, L locks.Lock](s *shard[T], other L) {
	s.RLock()
	other.Lock()
	defer other.Unlock()
	if len(s.items) == 0 {
		s.done()
		return
	}
	view := s.ReadLock()
	view.Unlock()
}
