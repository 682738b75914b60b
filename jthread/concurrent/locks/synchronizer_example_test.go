package locks_test

import (
	"fmt"

	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/concurrent/locks"
)

// A fair mutex that is not reentrant, and that deadlock detection can follow.
func ExampleSynchronizer() {
	mutex := locks.NewSynchronizer(0, locks.Rules{
		TryAcquire: func(s *locks.Synchronizer, _ int64) bool {
			if s.HasQueuedPredecessors() || !s.CompareAndSetState(0, 1) {
				return false
			}
			s.SetOwner(jthread.Current())
			return true
		},
		TryRelease: func(s *locks.Synchronizer, _ int64) bool {
			s.SetOwner(nil)
			s.SetState(0)
			return true
		},
	})
	mutex.Acquire(1)
	fmt.Println(mutex.TryAcquireTimeout(1, 0))
	next := jthread.Go(func() {
		mutex.Acquire(1)
		defer mutex.Release(1)
		fmt.Println(mutex.Owner().Name())
	}, jthread.WithName("next"))
	mutex.Release(1)
	_ = next.Join()
	// Output:
	// false <nil>
	// next
}
