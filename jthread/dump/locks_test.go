package dump_test

import (
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/jthread/concurrent/locks"
	"github.com/jthreads/jthreads/jthread/dump"
	"github.com/jthreads/jthreads/monitor"
	"github.com/jthreads/jthreads/status"
)

func TestCycleOfLocksAndMonitorsHasHotSpotsShape(t *testing.T) {
	forEver(t, func(t *testing.T) {
		l, rw := new(locks.ReentrantLock), new(locks.ReentrantRWLock)
		want := ring(t, "t", new(monitor.Monitor), l, locks.NewFairLock(), rw)
		assert.Equal(t, ids(want), ids(dump.FindDeadlocks()...))

		s, o := dump.Take(), object(l, "locks.ReentrantLock")
		assert.Equal(t, module+"jthread/concurrent/locks.(*ReentrantLock).Lock", named(t, s, "t0").Stack[0].Function)
		assert.Equal(t, []dump.Object{object(rw, "locks.ReentrantRWLock")}, named(t, s, "t3").Locked)
		assert.Contains(t, named(t, s, "t0").String(), "\t- parking to wait for  "+o.String()+"\n\t- locked <")
		assert.Contains(t, named(t, s, "t1").String(), ")\n\n   Locked ownable synchronizers:\n\t- "+o.String()+"\n")
		assert.Contains(t, text(t, s), fmt.Sprintf(
			"\"t0\":\n  waiting for ownable synchronizer 0x%016x, (a locks.ReentrantLock),\n  which is held by \"t1\"\n", o.Address))
	})
}

func TestTimedAndReadingWaitersFormCyclesAsInJava(t *testing.T) {
	var (
		l  locks.ReentrantLock
		rw locks.ReentrantRWLock
	)
	writer := start(t, "writer", status.WordParked, func() {
		holding(&rw, func() {
			idle()
			_, _ = l.TryLockTimeout(time.Hour)
		})
	})
	defer writer.Interrupt()
	reader := start(t, "reader", status.WordParked, func() { holding(&l, func() { pass(rw.RLocker()) }) })
	require.Empty(t, dump.FindDeadlocks())
	writer.Interrupt()
	testkit.AwaitStatus(t, writer, status.WordParkedTimed)
	assert.Equal(t, [][]uint64{{writer.ID(), reader.ID()}}, ids(dump.FindDeadlocks()...))
}

func TestSignalledWaiterWantsItsLock(t *testing.T) {
	type lock interface {
		sync.Locker
		NewCondition() *locks.Condition
	}
	for name, c := range map[string]struct {
		lock lock
		kind string
	}{
		"plain": {new(locks.ReentrantLock), "locks.ReentrantLock"},
		"rw":    {new(locks.ReentrantRWLock), "locks.ReentrantRWLock"},
	} {
		t.Run(name, func(t *testing.T) {
			var outer locks.ReentrantLock
			cond := c.lock.NewCondition()
			waiter := start(t, "waiter", status.WordParked, func() {
				holding(&outer, func() { holding(c.lock, cond.AwaitUninterruptibly) })
			})
			assert.Equal(t, &dump.Wait{Kind: dump.WaitPark, Object: object(cond, "locks.Condition")}, named(t, dump.Take(), "waiter").Wait)

			signaller := start(t, "signaller", status.WordParked, func() {
				holding(c.lock, func() { cond.Signal(); _ = outer.LockInterruptibly() })
			})
			assert.Equal(t, [][]uint64{{waiter.ID(), signaller.ID()}}, ids(dump.FindDeadlocks()...))
			s := dump.Take()
			owner, o := named(t, s, "signaller"), object(c.lock, c.kind)
			assert.Equal(t, &dump.Wait{Kind: dump.WaitLock, Object: o, Owner: owner.Goroutine}, named(t, s, "waiter").Wait)
			assert.Equal(t, []dump.Object{o}, owner.Locked)
		})
	}
}
