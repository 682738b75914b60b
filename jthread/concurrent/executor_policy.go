package concurrent

import "github.com/jthreads/jthreads/internal/pool"

// CallerRunsPolicy is a [PoolConfig].Rejected that runs r on the submitter, without the
// hooks. Like the other policies, it only returns [ErrRejected] if e has been shut down.
//
// Java: ThreadPoolExecutor.CallerRunsPolicy.
func CallerRunsPolicy(r Runnable, e *Executor) error {
	if e.forTask("CallerRunsPolicy", r == nil).IsShutdown() {
		return ErrRejected
	}
	r.Run()
	return nil
}

// DiscardPolicy is a [PoolConfig].Rejected that drops r, and so cancels its future.
//
// Java: ThreadPoolExecutor.DiscardPolicy, which leaves the future pending.
func DiscardPolicy(r Runnable, e *Executor) error {
	if e.forTask("DiscardPolicy", r == nil).IsShutdown() {
		return ErrRejected
	}
	pool.Drop(r)
	return nil
}

// DiscardOldestPolicy is a [PoolConfig].Rejected that drops the task at the front of the
// queue, until there is room for r. With nothing queued, it drops r.
//
// Java: ThreadPoolExecutor.DiscardOldestPolicy, which leaves the future pending.
func DiscardOldestPolicy(r Runnable, e *Executor) error {
	return e.forTask("DiscardOldestPolicy", r == nil).DiscardOldest(r)
}
