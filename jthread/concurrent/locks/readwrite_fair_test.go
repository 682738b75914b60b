package locks_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/waitq/waitqtest"
	"github.com/jthreads/jthreads/jthread/concurrent/locks"
)

func TestFairReadLockObeysTheWaitingRules(t *testing.T) {
	waitqtest.Check(t, func(t *testing.T) waitqtest.Subject {
		l := locks.NewFairRWLock()
		l.Lock()
		read := l.ReadLock()
		return acquisition(t, l, l.Unlock, read.Unlock, read.LockInterruptibly, read.LockContext, read.TryLockTimeout)
	})
}

func TestFairRWLockGoesInOrderWithAdjacentReadersTogether(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l, start := locks.NewFairRWLock(), time.Now()
		l.Lock()
		sides := []locks.Lock{l.ReadLock(), l.ReadLock(), l, l, l.ReadLock(), l, l.ReadLock(), l.ReadLock()}
		turns := make([]time.Duration, len(sides))
		for i, side := range sides {
			waitqtest.Do(holding(side, func() { turns[i] = time.Since(start); time.Sleep(time.Nanosecond) }))
		}
		l.Unlock()
		l.Lock() // behind them all
		require.Equal(t, []time.Duration{0, 0, 1, 2, 3, 4, 5, 5, 6}, append(turns, time.Since(start)))
	})
}

func TestOnlyTryAndReentryBargeOnAFairRWLock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := locks.NewFairRWLock()
		l.RLock()
		writer := waitqtest.Do(l.Lock)
		holding(l.ReadLock(), nothing)()
		waitqtest.Go(func() error { return waitqtest.Outcome(l.TryRLockTimeout(0)) }).Returns(t, waitqtest.ErrTimedOut)
		waitqtest.Go(func() error { defer l.RUnlock(); return waitqtest.Outcome(l.ReadLock().TryLock(), nil) }).Returns(t, nil)

		l.RUnlock()
		require.ErrorIs(t, waitqtest.Outcome(l.TryLockTimeout(0)), waitqtest.ErrTimedOut, "though the writer may not have run yet")
		writer.Returns(t, nil)
	})
}
