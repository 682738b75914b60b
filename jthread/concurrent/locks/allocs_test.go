//jvet:ignore waitloop These tests control when each wait ends.

package locks_test

import (
	"testing"
	"time"

	"github.com/jthreads/jthreads/internal/waitq/waitqtest"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/concurrent/locks"
)

func TestLocksAllocateNothingEvenToWait(t *testing.T) {
	eachKind(t, func(t *testing.T, l writeLock) {
		c := l.NewCondition()
		l.Lock()
		peer := jthread.Go(holding(l, func() {
			for c.Signal(); c.Await() == nil; {
				c.Signal()
			}
		}))
		defer func() { l.Unlock(); peer.Interrupt(); <-peer.Done() }()
		waitqtest.NoAllocs(t, func() {
			l.Lock()
			c.Signal()
			_, _ = c.AwaitTimeout(time.Minute)
			l.Unlock()
		})
	})
}

func TestReadLocksAllocateNothingEvenWhenNested(t *testing.T) {
	var outer, inner locks.ReentrantRWLock
	waitqtest.NoAllocs(t, holding(outer.RLocker(), holding(inner.RLocker(), func() {
		_ = outer.RLockInterruptibly()
		_ = inner.TryRLock()
		outer.RUnlock()
		inner.RUnlock()
	})))
}
