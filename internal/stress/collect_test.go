//jvet:ignore waitloop These tests control when each wait ends.

package stress

import (
	"context"
	"runtime"
	"testing"
	"time"
	"weak"

	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/locksupport"
	"github.com/jthreads/jthreads/monitor"
	"github.com/jthreads/jthreads/status"
)

// A thing is what a wait refers to.
type thing struct {
	monitor.Monitor
	ctx    context.Context
	thread *jthread.Thread // ends when it is unparked
	_      [64]byte
}

// waitsOnAThing are the ways to wait for one, and to end that wait. Where end is
// nil, an interrupt does.
var waitsOnAThing = map[string]struct {
	word status.Word
	wait func(*thing)
	end  func(*thing, *jthread.Thread)
}{
	"Wait, notified": {status.WordInObjectWait, func(x *thing) { x.Synchronized(func() { _ = x.Wait() }) },
		func(x *thing, _ *jthread.Thread) { x.Synchronized(x.Notify) }},
	"Wait, interrupted": {status.WordInObjectWait, func(x *thing) { x.Synchronized(func() { _ = x.Wait() }) }, nil},
	"WaitTimeout": {status.WordInObjectWaitTimed, func(x *thing) { x.Synchronized(func() { _, _ = x.WaitTimeout(time.Hour) }) },
		func(x *thing, _ *jthread.Thread) { x.Synchronized(x.NotifyAll) }},
	"WaitContext": {status.WordInObjectWait, func(x *thing) { x.Synchronized(func() { _ = x.WaitContext(x.ctx) }) }, nil},
	"Lock":        {status.WordBlockedOnMonitorEnter, func(x *thing) { x.Synchronized(func() {}) }, func(*thing, *jthread.Thread) {}},
	"Park": {status.WordParked, func(x *thing) { locksupport.Park(x) },
		func(_ *thing, th *jthread.Thread) { locksupport.Unpark(th) }},
	"ParkNanos":    {status.WordParkedTimed, func(x *thing) { locksupport.ParkNanos(x, time.Hour) }, nil},
	"SleepContext": {status.WordSleeping, func(x *thing) { _ = jthread.SleepContext(x.ctx, time.Hour) }, nil},
	"Send":         {status.WordParked, func(x *thing) { ch := make(chan *thing, 1); ch <- x; _ = jthread.Send(ch, x) }, nil},
	"Join":         {status.WordInObjectWait, func(x *thing) { _ = x.thread.Join() }, nil},
}

// waitOnAThing has three threads wait on a new thing, ends the waits, and has
// each call then.
func waitOnAThing(t *testing.T, way string, then func()) (*thing, []*jthread.Thread) {
	type key struct{}
	c, x := waitsOnAThing[way], new(thing)
	x.ctx = context.WithValue(t.Context(), key{}, x)
	x.thread = jthread.Go(func() { locksupport.Park(nil) })
	if c.word == status.WordBlockedOnMonitorEnter {
		x.Lock()
		defer x.Unlock()
	}
	things := make(chan *thing) // A closure would keep x for as long as it ran.
	var threads []*jthread.Thread
	for range 3 {
		th := jthread.Go(func() { c.wait(<-things); then() })
		things <- x
		testkit.AwaitStatus(t, th, c.word)
		threads = append(threads, th)
	}
	for _, th := range threads {
		if c.end == nil {
			th.Interrupt()
		} else {
			c.end(x, th)
		}
	}
	return x, threads
}

func gone[T any](p *T) func() bool {
	ref := weak.Make(p)
	return func() bool { return ref.Value() == nil }
}

func TestEndedThreadIsCollectedWhileWhatItWaitedOnAndWithRemains(t *testing.T) {
	for way := range waitsOnAThing {
		for kept := range 3 {
			x, threads := waitOnAThing(t, way, func() {})
			var others []func() bool
			for i, th := range threads {
				require.NoError(t, th.Join())
				if i != kept {
					others = append(others, gone(th))
				}
			}
			peer := threads[kept]
			testkit.Collected(t, "a thread after "+way, func() bool { return others[0]() && others[1]() })
			runtime.KeepAlive(peer)
			locksupport.Unpark(x.thread)
			require.NoError(t, x.thread.Join())
		}
	}
}

func TestWhatAThreadWaitedOnIsCollectedWhileItLives(t *testing.T) {
	for way := range waitsOnAThing {
		release := make(chan struct{})
		x, threads := waitOnAThing(t, way, func() { <-release })
		locksupport.Unpark(x.thread)
		require.NoError(t, x.thread.Join())
		thingGone, joinedGone := gone(x), gone(x.thread)
		testkit.Collected(t, "the object of "+way, func() bool { return thingGone() && joinedGone() })
		close(release)
		for _, th := range threads {
			require.NoError(t, th.Join())
		}
	}
}

func TestEndedThreadKeepsNeitherItsBodyNorItsCreator(t *testing.T) {
	var child *jthread.Thread
	var capturedGone func() bool
	creator := jthread.Go(func() {
		captured := new(thing)
		capturedGone = gone(captured)
		child = jthread.Go(func() { captured.Synchronized(func() {}) })
	})
	require.NoError(t, creator.Join())
	require.NoError(t, child.Join())
	testkit.Collected(t, "the creator", gone(creator))
	testkit.Collected(t, "what the body captured", capturedGone)
	runtime.KeepAlive(child)
}

func TestAttachedAndAdoptedThreadsAreCollected(t *testing.T) {
	var inner *jthread.Thread
	var outerGone, valueGone func() bool
	var local jthread.Local[*thing]
	done := make(chan struct{})
	go func() {
		defer close(done)
		local.Set(new(thing))
		outerGone, valueGone = gone(jthread.Current()), gone(local.Get())
		jthread.Attach(func() { inner = jthread.Current() })
	}()
	<-done
	testkit.Collected(t, "the adopted thread and its local", func() bool {
		reclaimSome(t) // Only an adoption after the exit frees them, and done is closed before it.
		return outerGone() && valueGone()
	})
	innerGone := gone(inner)
	inner = nil
	testkit.Collected(t, "the attached thread", innerGone)
}
