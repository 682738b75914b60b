package locks

import (
	"context"
	"sync"
	"time"
)

// A Lock is a [ReentrantLock], either side of a [ReentrantRWLock], or anything else
// whose methods do what ReentrantLock's say.
//
// Java: Lock.
type Lock interface {
	sync.Locker
	LockInterruptibly() error
	LockContext(ctx context.Context) error
	TryLock() bool
	TryLockTimeout(d time.Duration) (bool, error)
}
