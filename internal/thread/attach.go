package thread

import "runtime"

// Attach runs t, which is fresh from New, on the calling goroutine. A panic in
// its body is passed to onPanic, if that is not nil, and goes on to the caller.
func (t *Thread) Attach(onPanic func(*Thread, *PanicError)) {
	id, outer := currentID(), Lookup()
	r := t.needRare()
	r.outer.Store(outer)
	t.key.Set(attachedKey | Key(t.ID()))
	t.goid.Store(uint64(id))
	live.add(t)
	goroutines.replace(id, outer, t)

	count := &indirect[uint16(id)]
	count.Add(1)
	defer count.Add(^uint32(0))
	if os := r.os.Get(); os != nil {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		if lender := outer.withOSThread(); lender != nil {
			lender.osThread().unbind()
			defer lender.osThread().bind(lender)
		}
		os.bind(t)
	}
	returned := false
	defer r.outer.Store(nil)
	defer t.end(outer)
	defer func() {
		if returned {
			return
		}
		if err := t.failed(recover()); err != nil {
			if onPanic != nil {
				onPanic(t, err)
			}
			panic(err.Value)
		}
	}()
	t.inheritInterrupt(outer)
	r.watch.start(t)
	t.runBody()
	returned = true
}

// Outer returns the identity that is set aside while t is attached, or nil.
func (t *Thread) Outer() *Thread {
	if r := t.rare.Get(); r != nil {
		return r.outer.Load()
	}
	return nil
}

// Suspends reports whether key belongs to an identity of t's goroutine that
// cannot run until t has ended.
func (t *Thread) Suspends(key Key) bool {
	if key == t.Key() || t.Key()&attachedKey == 0 {
		return false
	}
	for outer := t.Outer(); outer != nil; outer = outer.Outer() {
		if key == outer.Key() {
			return true
		}
	}
	return key == Key(t.Goroutine()) // The goroutine may never have been adopted.
}
