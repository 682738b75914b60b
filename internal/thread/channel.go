package thread

import "github.com/jthreads/jthreads/internal/prim"

// Recv receives from ch unless the caller is interrupted first. If both happen
// the value wins, since it cannot be put back, and the flag stays set.
func Recv[T any](ch <-chan T) (v T, ok bool, err error) {
	if Interrupted() {
		return v, false, ErrInterrupted
	}
	select {
	case v, ok = <-ch:
		return v, ok, nil
	default:
	}
	err = onChannel(ch, func(bell *prim.Bell) (received bool) {
		v, ok, received = prim.Recv(bell, ch)
		return received
	})
	return v, ok, err
}

// Send sends v on ch unless the caller is interrupted first. If both happen
// the value is sent, and the flag stays set.
func Send[T any](ch chan<- T, v T) error {
	if Interrupted() {
		return ErrInterrupted
	}
	select {
	case ch <- v:
		return nil
	default:
	}
	return onChannel(ch, func(bell *prim.Bell) bool { return prim.Send(bell, ch, v) })
}

// onChannel shows the caller as parked on ch while op selects between ch and
// the bell. op reports whether ch was chosen.
func onChannel(ch any, op func(*prim.Bell) bool) error {
	t := Current()
	if t.Prepare(Queued, ch, nil) && t.selectOn(op) {
		return nil
	}
	return t.Cause(Limit{})
}

func (t *Thread) selectOn(op func(*prim.Bell) bool) bool {
	heard := false
	defer func() { // A send panics if the channel is closed.
		if !t.parker.Unlisten(heard) {
			t.giveUp()
		}
		t.Resume()
	}()
	heard = !op(t.parker.Listen())
	return !heard
}
