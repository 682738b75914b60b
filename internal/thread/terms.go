package thread

import (
	"context"
	"math"
	"time"

	"github.com/jthreads/jthreads/internal/goid"
	"github.com/jthreads/jthreads/internal/prim"
)

// Terms say what can end a wait besides its event: an interrupt, a context, a
// timeout. With the zero value only an interrupt does.
//
// They are packed into four words, the most that the compiler keeps in registers.
type Terms struct {
	ctx  context.Context // nil, the caller's, or noInterrupt
	done <-chan struct{} // read early: ctx is the user's code, and may itself wait

	// time is 0 for no timeout, and the timeout if it is positive. Start makes it
	// negative: the complement of the deadline on the clock.
	time time.Duration
}

// noInterrupt marks terms that an interrupt does not end. Those have no context.
type noInterrupt struct{ context.Context }

var uninterruptible context.Context = noInterrupt{context.Background()}

// expired is the time of terms whose deadline is the clock's zero.
const expired = ^time.Duration(0)

var epoch = time.Now()

// clock is monotonic, and reads as Unix time did at the epoch. So it is positive in a
// synctest bubble too, and overflows when a bubble's clock stops, in 2262.
func clock() time.Duration { return time.Duration(epoch.UnixNano()) + time.Since(epoch) }

// After returns the terms of a wait that lasts at most d.
func After(d time.Duration) Terms { return Terms{}.withTimeout(d) }

// Until returns the terms of a wait that ends with ctx. It panics, naming the
// public call op, if ctx is nil.
func Until(ctx context.Context, op string) Terms {
	CheckContext(ctx, op)
	return Terms{ctx: ctx, done: ctx.Done()}
}

// OrAfter returns terms that also end after d.
func (terms Terms) OrAfter(d time.Duration) Terms {
	if terms.Timed() && terms.Left() <= d {
		return terms
	}
	return terms.withTimeout(d)
}

func (terms Terms) withTimeout(d time.Duration) Terms {
	if terms.time = d; d <= 0 {
		terms.time = expired
	}
	return terms
}

// Untimed returns terms without their timeout.
func (terms Terms) Untimed() Terms {
	terms.time = 0
	return terms
}

// Uninterruptible returns terms under which an interrupt only sets the flag. They
// must have no context.
func (terms Terms) Uninterruptible() Terms {
	terms.ctx = uninterruptible
	return terms
}

// Interruptible reports whether an interrupt ends the wait.
func (terms Terms) Interruptible() bool {
	_, no := terms.ctx.(noInterrupt)
	return !no
}

// Start starts the timeout, for a call that spins or waits more than once.
// Otherwise it runs from the start of each wait, and no clock is read.
func (terms Terms) Start() Terms {
	if terms.time > 0 {
		now := clock()
		terms.time = ^(now + min(terms.time, math.MaxInt64-now))
	}
	return terms
}

// Timed reports whether there is a timeout.
func (terms Terms) Timed() bool { return terms.time != 0 }

// Unlimited reports whether there is neither a timeout nor a context that can end.
func (terms Terms) Unlimited() bool { return terms.done == nil && terms.time == 0 }

// Left returns what is left of the timeout, of which there must be one.
func (terms Terms) Left() time.Duration {
	if terms.time >= expired {
		return max(terms.time, 0)
	}
	return ^terms.time - clock()
}

// Expired reports whether there is a timeout, and nothing is left of it.
func (terms Terms) Expired() bool { return terms.time < 0 && passed(^terms.time) }

// passed is kept out of line, so that Expired is not.
//
//go:noinline
func passed(deadline time.Duration) bool { return deadline == 0 || deadline <= clock() }

// Err returns the error of the context, if there is one.
func (terms Terms) Err() error {
	if terms.ctx == nil {
		return nil
	}
	return terms.ctx.Err()
}

// Check says why a call cannot begin, or why its wait ended without the event:
// ErrInterrupted, clearing the caller's flag; else the context's error; else nil,
// which after a wait means the timeout. It may run the user's code.
func (terms Terms) Check() error {
	if terms.Interruptible() && Interrupted() {
		return ErrInterrupted
	}
	return terms.Err()
}

// Check is terms.Check for a caller that knows its thread, t.
func (t *Thread) Check(terms Terms) error {
	if terms.Interruptible() && t.TakeInterrupt() {
		return ErrInterrupted
	}
	return terms.Err()
}

// Begin is Check for a call that may go on to wait. It also returns the caller's
// thread, or nil if that has yet to be adopted.
func (terms Terms) Begin() (t *Thread, err error) {
	if id := prim.FastID(); goid.FastWorks {
		t = probe(goroutines.shard(id).head(id), id) // as Current does, to save calls
	}
	if t == nil {
		t = Lookup()
	}
	if t != nil && terms.Interruptible() && t.TakeInterrupt() {
		return t, ErrInterrupted
	}
	return t, terms.Err()
}
