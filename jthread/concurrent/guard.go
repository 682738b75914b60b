package concurrent

import (
	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/waitq"
)

// A guard is the mutex of some tasks and their futures. A pool has one, and so
// has each worker, for the tasks that are handed straight to it. Whoever needs
// both locks the pool's first.
type guard struct {
	mu   waitq.Mutex
	pool prim.Var[*Executor]
}
