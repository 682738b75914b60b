package locks_test

import (
	"math/rand/v2"
	"sync"
	"testing"
	"testing/synctest"
	"time"
	"weak"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/internal/waitq/waitqtest"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/concurrent/locks"
	"github.com/jthreads/jthreads/monitor"
	"github.com/jthreads/jthreads/status"
)

func TestReadLockingObeysTheWaitingRules(t *testing.T) {
	waitqtest.Check(t, func(t *testing.T) waitqtest.Subject {
		l := new(locks.ReentrantRWLock)
		l.Lock()
		return acquisition(t, l, l.Unlock, l.RUnlock, l.RLockInterruptibly, l.RLockContext, l.TryRLockTimeout)
	})
}

func TestWaitingForAReaderObeysTheWaitingRules(t *testing.T) {
	waitqtest.Check(t, func(t *testing.T) waitqtest.Subject {
		l := new(locks.ReentrantRWLock)
		l.RLock()
		return acquisition(t, l, l.RUnlock, l.Unlock, l.LockInterruptibly, l.LockContext, l.TryLockTimeout)
	})
}

// A holder is a thread that takes a lock and keeps it until told to leave.
type holder struct {
	*waitqtest.Call
	leave func()
}

func hold(l sync.Locker) holder {
	leave := make(chan struct{})
	return holder{waitqtest.Do(holding(l, func() { <-leave })), func() { close(leave); synctest.Wait() }}
}

func (h holder) holds(t *testing.T) {
	t.Helper()
	synctest.Wait()
	require.Equal(t, status.WordRunnable, h.Status())
}

func TestReadersShareAndTakeTurnsWithWriters(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := new(locks.ReentrantRWLock)
		a, b, writer := hold(l.RLocker()), hold(l.RLocker()), hold(l)
		c, d, lastWriter := hold(l.RLocker()), hold(l.RLocker()), hold(l)
		a.holds(t)
		b.holds(t)
		require.Nil(t, l.Owner())
		require.Equal(t, 4, l.QueueLength())

		a.leave()
		writer.Waits(t, status.WordParked, l)
		b.leave()
		require.Same(t, writer.Thread, l.Owner())
		c.Interrupt()
		c.Waits(t, status.WordParked, l)

		writer.leave()
		c.holds(t)
		d.holds(t)
		require.True(t, c.IsInterrupted())
		c.leave()
		d.leave()
		lastWriter.holds(t)
		lastWriter.leave()
	})
}

func TestOnlyHoldersAndTryRLockPassAWaitingWriter(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := new(locks.ReentrantRWLock)
		l.RLock()
		writer := waitqtest.Do(holding(l, nothing))
		waitqtest.Do(func() {
			assert.Equal(t, waitqtest.ErrTimedOut, waitqtest.Outcome(l.TryRLockTimeout(0)))
			assert.True(t, l.TryRLock())
			l.RUnlock()
		}).Returns(t, nil)

		l.RLock()
		require.True(t, l.TryRLock())
		require.NoError(t, l.RLockInterruptibly())
		require.NoError(t, waitqtest.Outcome(l.TryRLockTimeout(0)))
		for holds := 5; holds > 0; holds-- {
			require.Equal(t, holds, l.ReadHoldCount())
			writer.Waits(t, status.WordParked, l)
			l.RUnlock()
		}
		writer.Returns(t, nil)
	})
}

func TestNewReaderDefersToAWriterThatHasJustBeenWoken(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := new(locks.ReentrantRWLock)
		for _, first := range []sync.Locker{l, l.RLocker()} {
			written := false
			first.Lock()
			waitqtest.Do(holding(l, func() { written = true }))
			first.Unlock()
			holding(l.RLocker(), func() { require.True(t, written) })()
		}
	})
}

func TestWriterThatGivesUpLetsTheReadersBehindItIn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := new(locks.ReentrantRWLock)
		l.RLock()
		writer, reader := waitqtest.Go(l.LockInterruptibly), hold(l.RLocker())
		reader.Waits(t, status.WordParked, l)
		writer.Interrupt()
		reader.holds(t)
		reader.leave()
	})
}

func TestWriterCanDowngrade(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := new(locks.ReentrantRWLock)
		l.Lock()
		reader, writer := hold(l.RLocker()), hold(l)
		holding(l.RLocker(), nothing)()
		l.RLock()
		require.True(t, l.TryRLock())
		holding(l, nothing)() // It is still the writer, so this is no upgrade.
		l.Unlock()

		reader.holds(t)
		reader.leave()
		require.Equal(t, []int{0, 2}, []int{l.HoldCount(), l.ReadHoldCount()})
		l.RUnlock()
		writer.Waits(t, status.WordParked, l)
		l.RUnlock()
		writer.holds(t)
		writer.leave()
	})
}

func TestReaderCannotUpgrade(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l, start := new(locks.ReentrantRWLock), time.Now()
		l.RLock()
		require.False(t, l.TryLock())
		require.Equal(t, waitqtest.ErrTimedOut, waitqtest.Outcome(l.TryLockTimeout(time.Hour)))
		require.Zero(t, time.Since(start))
		for op, call := range map[string]func(){
			"Lock":              l.Lock,
			"LockInterruptibly": func() { _ = l.LockInterruptibly() },
			"LockContext":       func() { _ = l.LockContext(t.Context()) },
		} {
			testkit.Misuse(t, monitor.ErrIllegalMonitorState, call, op+":", "upgraded")
		}
		l.RUnlock()
		require.True(t, l.TryLock())
	})
}

func TestRUnlockWithoutAReadHoldPanicsAndChangesNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := new(locks.ReentrantRWLock)
		refused := func() { testkit.Misuse(t, monitor.ErrIllegalMonitorState, l.RUnlock, "RUnlock", "no read hold") }
		refused()
		holding(l, refused)()
		holding(l.RLocker(), func() {
			waitqtest.Do(refused).Returns(t, nil)
			jthread.Attach(refused)
			testkit.Misuse(t, monitor.ErrIllegalMonitorState, l.Unlock, "not owner")
			waitqtest.Do(func() { assert.False(t, l.TryLock()) })
		})()
		refused()
		require.True(t, l.TryLock())
	})
}

func TestReadHoldsAreCountedForEachLock(t *testing.T) {
	var (
		all   [4]locks.ReentrantRWLock
		holds [len(all)]int
	)
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		i := random.IntN(len(all))
		if l := &all[i]; holds[i] == 0 && l.TryLock() {
			l.Unlock()
		} else {
			require.Positive(t, holds[i], "a lock without holds is free")
		}
		if random.IntN(6) == 0 {
			all[i].RLock()
			holds[i]++
		} else if holds[i] > 0 {
			all[i].RUnlock()
			holds[i]--
		}
		require.Equal(t, holds[i], all[i].ReadHoldCount())
	}
}

func TestThreadKeepsNoLockThatItHasReleased(t *testing.T) {
	first, second := new(locks.ReentrantRWLock), new(locks.ReentrantRWLock)
	refs := []weak.Pointer[locks.ReentrantRWLock]{weak.Make(first), weak.Make(second)}
	holding(first.RLocker(), holding(second.RLocker(), nothing))()
	testkit.Collected(t, "each lock", func() bool { return refs[0].Value() == nil && refs[1].Value() == nil })
}
