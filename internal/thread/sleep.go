package thread

import (
	"time"

	"github.com/jthreads/jthreads/internal/prim"
)

// Sleep pauses the caller for d, or until its terms end the wait.
func Sleep(terms Terms, d time.Duration) error {
	if d < 0 {
		return terms.Err()
	}
	t := Current()
	if d > 0 && terms.Err() == nil {
		t.Block(Reason{Kind: Sleeping}, terms.withTimeout(d), nil)
	}
	return t.Check(terms)
}

// Yield lets other goroutines run.
func Yield() { prim.Yield() }
