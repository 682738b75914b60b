package thread

import "time"

// patience is how long running threads may pass one that is queued for a lock.
const patience = time.Millisecond

// StartPatience notes that t, the caller, is about to queue for a lock.
func (t *Thread) StartPatience() { t.waits().due.Set(clock() + patience) }

// StopPatience notes that it has the lock.
func (t *Thread) StopPatience() { t.waits().due.Set(0) }

// Overdue reports whether t, which is queued, should be handed the lock rather than
// woken to compete for it.
func (t *Thread) Overdue() bool { return t.waits().due.Get() != 0 && clock() > t.waits().due.Get() }
