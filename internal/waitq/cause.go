package waitq

import "github.com/jthreads/jthreads/internal/thread"

// Check begins an interruptible call. It returns thread.ErrInterrupted,
// clearing the flag, or else the error of limit's context. It may run user
// code, so no [Mutex] may be held.
func Check(limit thread.Limit) error {
	if thread.Interrupted() {
		return thread.ErrInterrupted
	}
	return limit.Err()
}

// Cause ends an interruptible call that was not granted. It is [Check] again,
// and nil means that the timeout has passed.
func Cause(limit thread.Limit) error { return Check(limit) }
