package thread

import (
	"time"

	"github.com/jthreads/jthreads/internal/prim"
)

// Sleep pauses the caller for d, or until the context of limit ends.
func Sleep(limit Limit, d time.Duration) error {
	if d < 0 {
		return limit.Err()
	}
	t := Current()
	if d > 0 && limit.Err() == nil && t.Prepare(sleeping, nil, nil) {
		t.Await(limit.orAfter(d))
		t.Resume()
	}
	return t.Cause(limit)
}

// Yield lets other goroutines run.
func Yield() { prim.Yield() }
