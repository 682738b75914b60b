package dump_test

import (
	"cmp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/concurrent"
	"github.com/jthreads/jthreads/jthread/concurrent/locks"
	"github.com/jthreads/jthreads/jthread/dump"
	"github.com/jthreads/jthreads/status"
)

func TestWaiterShowsItsSynchroniserAndItsCall(t *testing.T) {
	const queue = "concurrent.BlockingQueue[int]"
	var (
		handoff  = concurrent.NewSynchronousQueue[int]()
		priority = concurrent.NewPriorityQueue(cmp.Compare[int])
		delay    = concurrent.NewDelayQueue(func(int) time.Time { return time.Now().Add(time.Hour) })
		deque    = concurrent.NewBlockingDeque[int](1)
		fair     = concurrent.NewFairSemaphore(0)
		barrier  = concurrent.NewCyclicBarrier(2, nil)
	)
	require.True(t, delay.Offer(1))
	for _, c := range []struct {
		object dump.Object
		method string
		word   status.Word
		call   func()
	}{
		{object(handoff, queue), "Put", status.WordParked, func() { _ = handoff.Put(1) }},
		{object(priority, queue), "Take", status.WordParked, func() { _, _ = priority.Take() }},
		{object(delay, queue), "Take", status.WordParkedTimed, func() { _, _ = delay.Take() }},
		{object(deque, "concurrent.BlockingDeque[int]"), "TakeLast", status.WordParked, func() { _, _ = deque.TakeLast() }},
		{object(fair, "concurrent.Semaphore"), "Acquire", status.WordParked, func() { _ = fair.Acquire(1) }},
		{object(barrier, "concurrent.CyclicBarrier"), "Await", status.WordParked, func() { _, _ = barrier.Await() }},
	} {
		t.Run(c.method, func(t *testing.T) {
			start(t, "waiter", c.word, c.call)
			waiter := named(t, dump.Take(), "waiter")
			assert.Equal(t, &dump.Wait{Kind: dump.WaitPark, Object: c.object}, waiter.Wait)
			assert.True(t, strings.HasSuffix(waiter.Stack[0].Function, ")."+c.method), waiter.Stack[0].Function)
		})
	}
}

func TestPartyShowsItsBarrierDuringTheAction(t *testing.T) {
	b := concurrent.NewCyclicBarrier(2, func() error { idle(); return nil })
	start(t, "first", status.WordParked, func() { _, _ = b.Await() })
	start(t, "last", status.WordParked, func() { _, _ = b.Await() })
	assert.Contains(t, named(t, dump.Take(), "first").String(), "parking to wait for  "+object(b, "concurrent.CyclicBarrier").String())
	assert.Empty(t, dump.FindDeadlocks())
}

func TestDeadlockIsFollowedThroughTheOwnerOfASynchronizer(t *testing.T) {
	var l locks.ReentrantLock
	s := locks.NewSynchronizer(0, locks.Rules{TryAcquireShared: func(*locks.Synchronizer, int64) int64 { return -1 }})
	waiter := start(t, "waiter", status.WordParked, func() { holding(&l, func() { _ = s.AcquireSharedInterruptibly(1) }) })
	owner := start(t, "owner", status.WordParked, func() { _ = l.LockInterruptibly() })
	for _, innocent := range []*jthread.Thread{nil, waiter, jthread.New(func() {})} {
		s.SetOwner(innocent)
		require.Same(t, innocent, s.Owner())
		require.Empty(t, dump.FindDeadlocks())
	}

	s.SetOwner(owner)
	assert.Equal(t, [][]uint64{{waiter.ID(), owner.ID()}}, ids(dump.FindDeadlocks()...))
	snapshot, o := dump.Take(), object(s, "locks.Synchronizer")
	holder := named(t, snapshot, "owner")
	assert.Equal(t, &dump.Wait{Kind: dump.WaitLock, Object: o, Owner: holder.Goroutine}, named(t, snapshot, "waiter").Wait)
	assert.Equal(t, []dump.Object{o}, holder.Locked)
}

func TestSynchronizerWhoseOwnerHasEndedMayYetBeReleased(t *testing.T) {
	s := locks.NewSynchronizer(0, locks.Rules{TryAcquire: func(*locks.Synchronizer, int64) bool { return false }})
	jthread.Attach(func() { s.SetOwner(jthread.Current()) })
	start(t, "waiter", status.WordParked, func() { _ = s.AcquireInterruptibly(1) })
	dumped := text(t, dump.Take())
	assert.Contains(t, dumped, "- owner has ended")
	assert.NotContains(t, dumped, "never be released")
}
