package thread

import "github.com/jthreads/jthreads/status"

// Join waits for t to end, and reports whether it is not alive.
func (t *Thread) Join(terms Terms) (ended bool, err error) {
	t.checkJoinable("Join")
	if terms.Timed() && t.Status() == status.WordNew {
		panic(Misuse(ErrIllegalThreadState, "JoinTimeout: thread %q has not been started", t.Name()))
	}
	if ended = t.gone(); ended || terms.Expired() {
		return ended, nil
	}
	self := Current()
	if terms.Err() == nil && (!t.enlist(self) || self.Block(Reason{Kind: Joining, Blocker: t}, terms, &t.mu) || t.delist(self)) {
		t.edges.end.Acquire()
		return true, nil
	}
	return false, self.Check(terms)
}

func (t *Thread) checkJoinable(op string) {
	if t.IsAdopted() {
		panic(Misuse(ErrIllegalThreadState,
			"%s: thread %q is an adopted goroutine, whose end cannot be seen", op, t.Name()))
	}
}

// gone is !IsAlive, except that it lets an end that is under way finish, so
// that t's Done channel is closed by the time Join returns.
func (t *Thread) gone() bool {
	if t.IsAlive() {
		return false
	}
	t.mu.Lock()
	t.mu.Unlock() //nolint:staticcheck // Only the wait matters.
	return true
}

// enlist makes self a joiner of t and leaves t.mu locked, unless t has ended.
func (t *Thread) enlist(self *Thread) bool {
	t.mu.Lock()
	if !t.IsAlive() {
		t.mu.Unlock()
		return false
	}
	t.joiners.Push(self.WaitNode())
	return true
}

// delist undoes enlist for a joiner that gave up, and reports whether t has ended.
// The end wins over any other cause.
func (t *Thread) delist(self *Thread) (ended bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.joiners.Remove(self.WaitNode())
	return !t.IsAlive()
}

// IsAlive reports whether t has started and not ended.
func (t *Thread) IsAlive() bool {
	if t.state.load().alive() {
		return true
	}
	t.edges.end.Acquire()
	return false
}

// Done returns a channel that is closed when t has ended.
func (t *Thread) Done() <-chan struct{} {
	t.checkJoinable("Done")
	t.mu.Lock()
	defer t.mu.Unlock()
	done := &t.needLate().done
	if done.Get() == nil {
		if t.Status() == status.WordTerminated {
			done.Set(closedChannel)
		} else {
			done.Set(make(chan struct{}))
		}
	}
	if done.Get() == closedChannel {
		t.edges.end.Acquire() // Its close carries no edge from t.
	}
	return done.Get()
}

// closedChannel is the Done channel of threads that ended without one. It
// belongs to no synctest bubble.
var closedChannel = func() chan struct{} {
	c := make(chan struct{})
	close(c)
	return c
}()

// Err returns what ended t abnormally, or nil.
func (t *Thread) Err() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	l := t.late.Get()
	if l == nil || t.Status() != status.WordTerminated || l.err.Get() == nil {
		return nil
	}
	t.edges.end.Acquire()
	return l.err.Get()
}
