package thread

import "sync"

// After a goroutine switch the processor mispredicts every return, and each costs a
// tenth of the whole hand-over. So Block and Await leave no frame above the parker:
// they are a call before the sleep, the sleep and a call after it, joined in the way
// that [Keyed] describes so that the compiler inlines them.

func block(t *Thread, why Reason, terms Terms, held sync.Locker,
	begin func(*Thread, Reason, Terms, sync.Locker) progress, sleep func(*Thread, progress) progress, end func(*Thread, progress) bool,
) bool {
	return end(t, sleep(t, begin(t, why, terms, held)))
}

func await(t *Thread, terms Terms,
	begin func(*Thread, Terms) progress, sleep func(*Thread, progress) progress, end func(*Thread, progress) bool,
) bool {
	return end(t, sleep(t, begin(t, terms)))
}

// progress is what one part of a wait tells the next.
type progress struct {
	refused  bool // the wait did not begin
	sleepDue bool
	alarmSet bool
}

func (t *Thread) beginAwait(terms Terms) progress {
	if terms.Unlimited() && t.spinTime() == 0 && !Profiling() {
		return progress{sleepDue: true}
	}
	return t.beginSlow(terms)
}

// beginSlow is beginAwait with a limit, a spin or a profile. It does the sleeping
// itself if that takes more than the parker's Wait.
func (t *Thread) beginSlow(terms Terms) (p progress) {
	if t.spinTime() > 0 {
		terms = terms.Start()
		if t.spin(terms, terms.cancelled); t.parker.Pending() && !t.state.load().has(charged) && t.parker.TryWait() {
			return p
		}
	}
	if terms.Timed() {
		left := terms.Left()
		if left <= 0 {
			t.giveUp(timedOut)
			return p
		}
		t.needExtra().alarm.set(t, left)
		p.alarmSet = true
	}
	switch {
	case terms.done != nil:
		if !t.parker.Unlisten(t.parker.Listen().WaitOr(terms.done)) {
			t.giveUp(0)
		}
	case Profiling():
		t.sleep()
	default:
		p.sleepDue = true
	}
	return p
}

func (t *Thread) sleepIfDue(p progress) progress {
	if p.sleepDue {
		t.parker.Wait()
	}
	return p
}

func (t *Thread) endAwait(p progress) (claimed bool) {
	w := t.state.load()
	for ; w.has(charged); w = t.state.load() {
		t.state.clear(charged)
		t.sleep()
	}
	if p.alarmSet {
		t.waits().extra.Get().alarm.cancel(t)
	}
	return w.has(signalled)
}

// sleep blocks until t is woken.
func (t *Thread) sleep() {
	if Profiling() && t.chargeable() {
		t.parker.WaitProfiled()
	} else {
		t.parker.Wait()
	}
}

// giveUp ends t's own wait, with an outcome as for settle.
func (t *Thread) giveUp(outcome word) {
	if !t.state.settle(outcome) {
		// A waker got there first. It wins, and its wake-up must not be left
		// for the next wait.
		t.sleep()
	}
}
