package concurrent

import (
	"time"

	"github.com/jthreads/jthreads/internal/pool"
)

func (e *Executor) resize(op string, change func(*pool.Sizes)) { e.impl(op).Resize(op, change) }

// SetCorePoolSize sets the core size. Raising it starts workers for the tasks that wait.
// Workers above it leave once they have been idle for the keep-alive. It panics with
// jthread.ErrIllegalArgument if n is negative or more than the maximum, which for a fixed
// or bounded pool is at first its size.
//
// Java: ThreadPoolExecutor.setCorePoolSize.
func (e *Executor) SetCorePoolSize(n int) {
	e.resize("SetCorePoolSize", func(s *pool.Sizes) { s.Core = n })
}

// SetMaximumPoolSize sets the maximum size. Workers above it leave when their tasks end;
// none is interrupted. A bounded pool is full at its maximum plus its backlog. It panics
// with jthread.ErrIllegalArgument if n is less than the core size, or than 1.
//
// Java: ThreadPoolExecutor.setMaximumPoolSize.
func (e *Executor) SetMaximumPoolSize(n int) {
	e.resize("SetMaximumPoolSize", func(s *pool.Sizes) { s.Max = n })
}

// SetKeepAlive sets how long a worker beyond the core stays idle. A shorter time begins now
// for those that are. It panics with jthread.ErrIllegalArgument if d is negative, or is
// zero while core workers may time out.
//
// Java: ThreadPoolExecutor.setKeepAliveTime.
func (e *Executor) SetKeepAlive(d time.Duration) {
	e.resize("SetKeepAlive", func(s *pool.Sizes) { s.KeepAlive = d })
}

// AllowCoreThreadTimeOut says whether the keep-alive applies to every worker. Turning it on
// with a keep-alive of zero panics with jthread.ErrIllegalArgument.
//
// Java: ThreadPoolExecutor.allowCoreThreadTimeOut.
func (e *Executor) AllowCoreThreadTimeOut(on bool) {
	e.resize("AllowCoreThreadTimeOut", func(s *pool.Sizes) { s.CoreExpires = on })
}

// PrestartCoreThreads starts the core workers that are missing, and returns how many. It
// starts none after a shutdown.
//
// Java: ThreadPoolExecutor.prestartAllCoreThreads.
func (e *Executor) PrestartCoreThreads() int { return e.impl("PrestartCoreThreads").Prestart() }

// PoolStats are a pool's settings and counts. A worker is active, and its task is not
// completed, until that task's stages and AfterExecute have run, which may be just after
// a Get has returned.
//
// Java: the getters of ThreadPoolExecutor.
type PoolStats struct {
	CoreSize, MaxSize                      int
	KeepAlive                              time.Duration
	PoolSize, ActiveCount, LargestPoolSize int
	Queued                                 int   // waiting tasks, scheduled ones included
	CompletedTasks                         int64 // each run of a periodic task counts
}

// Stats returns e's settings and counts. It calls the Len of a [TaskQueue].
//
// Java: the getters of ThreadPoolExecutor.
func (e *Executor) Stats() PoolStats {
	s := e.impl("Stats").Stats()
	return PoolStats{
		CoreSize: s.Core, MaxSize: s.Max, KeepAlive: s.KeepAlive,
		PoolSize: s.Size, ActiveCount: s.Active, LargestPoolSize: s.Largest,
		Queued: s.Queued, CompletedTasks: s.Completed,
	}
}
