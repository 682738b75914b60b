package thread

import "github.com/jthreads/jthreads/internal/prim"

// Recv receives from ch unless the caller is interrupted first.
func Recv[T any](ch <-chan T) (v T, ok bool, err error) {
	err = onChannel(ch, cap(ch) > 0, func() bool {
		select {
		case v, ok = <-ch:
			return true
		default:
			return false
		}
	}, func(bell *prim.Bell) (received bool) {
		v, ok, received = prim.Recv(bell, ch)
		return received
	})
	return v, ok, err
}

// Send sends v on ch unless the caller is interrupted first.
func Send[T any](ch chan<- T, v T) error {
	return onChannel(ch, cap(ch) > 0, func() bool {
		select {
		case ch <- v:
			return true
		default:
			return false
		}
	}, func(bell *prim.Bell) bool { return prim.Send(bell, ch, v) })
}

// onChannel does an operation on ch, showing the caller as parked on ch while
// it blocks. try does it if ch is ready, and wait unless it hears the bell first.
//
// An interrupt on entry wins. After that the channel does, and the flag stays set.
// The other end of an unbuffered channel cannot see a thread that spins, so none does.
func onChannel(ch any, spins bool, try func() bool, wait func(*prim.Bell) bool) error {
	if Interrupted() {
		return ErrInterrupted
	}
	if try() {
		return nil
	}
	t := Current()
	// A select with both cases ready picks either, hence the second try.
	if t.Prepare(Reason{Kind: Queued, Blocker: ch}, Terms{}) && t.awaitChannel(spins, try, wait) || try() {
		return nil
	}
	return t.Check(Terms{})
}

// awaitChannel is Await and Resume for a wait that a channel ends, and reports
// whether it did.
func (t *Thread) awaitChannel(spins bool, try func() bool, wait func(*prim.Bell) bool) (done bool) {
	var listening, heard bool
	defer func() { // A send panics if the channel is closed.
		if !listening || !t.parker.Unlisten(heard) {
			t.giveUp(0)
		}
		t.Resume()
	}()
	if spins && t.spinTime() > 0 {
		if t.spin(Terms{}, func() bool { done = try(); return done }); done {
			return true
		}
	}
	listening = true
	heard = !wait(t.parker.Listen())
	return !heard
}
