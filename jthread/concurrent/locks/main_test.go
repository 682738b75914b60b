package locks_test

import (
	"context"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/jthreads/jthreads/internal/waitq/waitqtest"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/concurrent/locks"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// writeLock is what a ReentrantLock and a ReentrantRWLock have in common.
type writeLock interface {
	locks.Lock
	IsLocked() bool
	QueuedThreads() []*jthread.Thread
	IsHeldByCurrentThread() bool
	HoldCount() int
	QueueLength() int
	Owner() *jthread.Thread
	NewCondition() *locks.Condition
}

var kinds = map[string]func() writeLock{
	"unfair":          func() writeLock { return new(locks.ReentrantLock) },
	"fair":            func() writeLock { return locks.NewFairLock() },
	"read-write":      func() writeLock { return new(locks.ReentrantRWLock) },
	"fair read-write": func() writeLock { return locks.NewFairRWLock() },
}

// eachKind runs test on a new lock of each kind, in real time.
func eachKind(t *testing.T, test func(*testing.T, writeLock)) {
	for name, newLock := range kinds {
		t.Run(name, func(t *testing.T) { test(t, newLock()) })
	}
}

// eachKindInBubble is eachKind under synctest.
func eachKindInBubble(t *testing.T, test func(*testing.T, writeLock)) {
	for name, newLock := range kinds {
		waitqtest.Bubble(t, name, func(t *testing.T) { test(t, newLock()) })
	}
}

// holding returns a function that runs body with a hold on l.
func holding(l sync.Locker, body func()) func() {
	return func() {
		l.Lock()
		defer l.Unlock()
		body()
	}
}

func nothing() {}

// acquisition describes a way to take l, where allow releases what is in the way.
func acquisition(t *testing.T, l writeLock, allow, release func(),
	plain func() error, withContext func(context.Context) error, timed func(time.Duration) (bool, error),
) waitqtest.Subject {
	released := func(err error) error {
		if err == nil {
			release()
		}
		return err
	}
	return waitqtest.Subject{
		Blocker: l,
		Plain:   func() error { return released(plain()) },
		Context: func(ctx context.Context) error { return released(withContext(ctx)) },
		Timed: func(d time.Duration) (bool, error) {
			ok, err := timed(d)
			if ok {
				release()
			}
			return ok, err
		},
		Allow: allow,
		Verify: func(bool) {
			require.Zero(t, l.QueueLength())
			require.True(t, l.TryLock(), "the lock is free")
		},
	}
}
