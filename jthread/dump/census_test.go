package dump

import (
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/describe"
	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/internal/thread"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/status"
)

// A scriptedLock lets a test act at the instant when its owner is read.
type scriptedLock struct{ owner func() thread.Key }

func (l *scriptedLock) OwnerKey() thread.Key { return l.owner() }
func (l *scriptedLock) Public() any          { return l }

// waitFor starts a thread that waits for l, afresh after each Signal, until the
// test ends.
func waitFor(t *testing.T, l thread.Lock) *thread.Thread {
	th := thread.New(func() {
		for self := thread.Current(); !self.IsInterrupted(); {
			self.Block(thread.Reason{Kind: thread.ForLock, Blocker: l, Lock: l}, thread.Terms{}, nil)
		}
	}, nil)
	th.Start()
	t.Cleanup(func() {
		th.Interrupt()
		require.NoError(t, (*jthread.Thread)(th).Join())
	})
	testkit.AwaitStatus(t, th, status.WordParked)
	return th
}

func TestCycleIsDroppedIfAMemberMovedWhileOwnersWereRead(t *testing.T) {
	var la, lb scriptedLock
	a, b := waitFor(t, &la), waitFor(t, &lb)
	la.owner, lb.owner = b.Key, a.Key
	require.Len(t, FindDeadlocks(), 1)

	lb.owner = func() thread.Key {
		a.Signal()
		testkit.AwaitStatus(t, a, status.WordParked)
		return a.Key()
	}
	assert.Empty(t, FindDeadlocks())
}

func TestLockThatPassesBetweenItsWaitersIsNoCycle(t *testing.T) {
	var l scriptedLock
	a, b := waitFor(t, &l), waitFor(t, &l)
	l.owner = func() thread.Key {
		l.owner = a.Key
		return b.Key()
	}
	assert.Empty(t, FindDeadlocks())
}

func TestOwnerNewerThanTheListingHasNotEnded(t *testing.T) {
	var l scriptedLock
	waitFor(t, &l)
	attached, release := make(chan *thread.Thread), make(chan struct{})
	var newcomer sync.WaitGroup
	defer newcomer.Wait() // or the next test's dump could show it
	defer close(release)
	l.owner = func() thread.Key {
		newcomer.Go(func() {
			jthread.Attach(func() { attached <- thread.Current(); <-release }, jthread.WithName("newcomer"))
		})
		l.owner = (<-attached).Key
		return l.owner()
	}
	threads := Take().Threads
	require.Len(t, threads, 2)
	assert.Equal(t, "newcomer", threads[1].Name)
	assert.Equal(t, &Wait{Kind: WaitLock, Object: Object(describe.Value(&l)), Owner: threads[1].Goroutine}, threads[0].Wait)
}

func TestOwnerThatLetGoBeforeItEndedIsNotBlamed(t *testing.T) {
	var l scriptedLock
	waitFor(t, &l)
	ended := jthread.Go(nil)
	require.NoError(t, ended.Join())
	l.owner = func() thread.Key {
		l.owner = func() thread.Key { return 0 }
		return (*thread.Thread)(ended).Key()
	}
	assert.Equal(t, &Wait{Kind: WaitLock, Object: Object(describe.Value(&l))}, Take().Threads[0].Wait)
}

func TestThreadHasEndedThoughItsGoroutineLingers(t *testing.T) {
	release := make(chan struct{})
	defer close(release)
	ended := thread.New(nil, nil)
	require.True(t, ended.MakeWorker(func() { <-release }))
	ended.Start()
	testkit.AwaitStatus(t, ended, status.WordTerminated)
	waitFor(t, &scriptedLock{ended.Key})
	assert.True(t, Take().Threads[0].Wait.OwnerEnded)
}
