//jvet:ignore waitloop These tests control when each wait ends.

package jthread_test

import (
	"context"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/locksupport"
	"github.com/jthreads/jthreads/monitor"
	"github.com/jthreads/jthreads/status"
)

// A raceStage has a writer and a reader of one variable. The writer writes and
// then does its part; the reader does its part and then reads. Nothing but their
// parts orders them for the detector, so these tests use no bubble, no channel
// and no testing.T, each of which would add edges.
type raceStage struct {
	writer, reader *jthread.Thread
	m, other       monitor.Monitor
	cues           prim.Uint32 // The detector does not see prim.
}

type raceParts struct{ writer, reader func(*raceStage) }

func (s *raceStage) cue()           { s.cues.Add(1) }
func (s *raceStage) after(n uint32) { spinUntil(func() bool { return s.cues.Load() >= n }) }

func spinUntil(cond func() bool) {
	for !cond() {
		runtime.Gosched()
	}
}

func spinUntilState(th *jthread.Thread, state status.State) {
	spinUntil(func() bool { return th.GetState() == state })
}

// play returns what the reader read, which is 1 if it came second.
func (p raceParts) play() (read int) {
	s, shared := new(raceStage), new(int)
	s.writer = jthread.New(func() { *shared = 1; p.writer(s) })
	s.reader = jthread.New(func() { p.reader(s); read = *shared })
	s.writer.Start()
	s.reader.Start()
	<-s.reader.Done()
	<-s.writer.Done()
	return read
}

func TestPromisedEdgeSilencesTheDetector(t *testing.T) {
	type stage = *raceStage
	var (
		end           = func(stage) {}
		endOnWait     = func(s stage) { spinUntil(func() bool { return s.reader.Status()&status.BitWaiting != 0 }) }
		unlock        = func(s stage) { s.m.Synchronized(s.cue) }
		notify        = func(s stage) { endOnWait(s); s.m.Synchronized(s.m.Notify) }
		interrupt     = func(s stage) { s.reader.Interrupt(); s.cue() }
		interruptWait = func(s stage) { endOnWait(s); s.reader.Interrupt() }
		unpark        = func(s stage) { spinUntilState(s.reader, status.Runnable); locksupport.Unpark(s.reader); s.cue() }
		unparkWait    = func(s stage) { endOnWait(s); locksupport.Unpark(s.reader) }
		ended         = func(s stage) { spinUntilState(s.writer, status.Terminated) }
		wait          = func(s stage) { s.m.Synchronized(func() { _ = s.m.Wait() }) }
	)
	for name, parts := range map[string]raceParts{
		"end to Join":        {endOnWait, func(s stage) { _ = s.writer.Join() }},
		"end to JoinTimeout": {endOnWait, func(s stage) { _, _ = s.writer.JoinTimeout(time.Hour) }},
		"end to JoinContext": {endOnWait, func(s stage) { _ = s.writer.JoinContext(context.Background()) }},
		"end to late Join":   {end, func(s stage) { ended(s); _ = s.writer.Join() }},
		"end to Done":        {func(s stage) { s.after(1) }, func(s stage) { done := s.writer.Done(); s.cue(); <-done }},
		"end to late Done":   {end, func(s stage) { ended(s); <-s.writer.Done() }},
		"end to IsAlive":     {end, func(s stage) { spinUntil(func() bool { return !s.writer.IsAlive() }) }},
		"end to Err":         {func(stage) { runtime.Goexit() }, func(s stage) { ended(s); _ = s.writer.Err() }},

		"Unlock to Lock":    {unlock, func(s stage) { s.after(1); s.m.Lock() }},
		"Unlock to TryLock": {unlock, func(s stage) { s.after(1); spinUntil(s.m.TryLock) }},
		"Unlock to blocked Lock": {
			func(s stage) { s.m.Synchronized(func() { s.cue(); spinUntilState(s.reader, status.Blocked) }) },
			func(s stage) { s.after(1); s.m.Lock() },
		},
		"Unlock to Wait": {notify, wait},
		"Unlock to Wait that timed out": {
			func(s stage) { s.after(1); unlock(s) },
			func(s stage) {
				s.m.Lock()
				for s.cue(); s.cues.Load() < 2; {
					_, _ = s.m.WaitTimeout(time.Microsecond)
				}
			},
		},
		"Wait to Lock": {wait, func(s stage) { spinUntilState(s.writer, status.Waiting); s.m.Synchronized(s.m.Notify) }},

		"Interrupt to Interrupted":   {interrupt, func(stage) { spinUntil(jthread.Interrupted) }},
		"Interrupt to IsInterrupted": {func(s stage) { s.writer.Interrupt() }, func(s stage) { spinUntil(s.writer.IsInterrupted) }},
		"Interrupt to late Sleep":    {interrupt, func(s stage) { s.after(1); _ = jthread.Sleep(time.Hour) }},
		"Interrupt to Sleep":         {interruptWait, func(stage) { _ = jthread.Sleep(time.Hour) }},
		"Interrupt to Join":          {interruptWait, func(s stage) { _ = s.reader.Join() }},
		"Interrupt to Wait":          {interruptWait, wait},
		"Interrupt to Park":          {interruptWait, func(stage) { locksupport.Park(nil) }},

		"Unpark to Park":           {unparkWait, func(stage) { locksupport.Park(nil) }},
		"Unpark to ParkNanos":      {unparkWait, func(stage) { locksupport.ParkNanos(nil, time.Hour) }},
		"Unpark to late Park":      {unpark, func(s stage) { s.after(1); locksupport.Park(nil) }},
		"Unpark to past ParkUntil": {unpark, func(s stage) { s.after(1); locksupport.ParkUntil(nil, time.Time{}) }},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, 1, parts.play()) })
	}

	t.Run("Start to body", func(t *testing.T) {
		shared := 0
		th := jthread.New(func() { shared++ })
		shared = 1
		th.Start()
		joinAll(t, th)
		assert.Equal(t, 2, shared)
	})
}

// All hands out threads with no edge, so reading them must need none.
func TestThreadFoundByAllCanBeInspectedWithoutARace(t *testing.T) {
	var found prim.Pointer[jthread.Thread]
	var wg sync.WaitGroup
	wg.Go(func() {
		th := jthread.New(func() { locksupport.Park(string([]byte("blocker"))) })
		th.SetName(string([]byte("made elsewhere")))
		th.Start()
		spinUntilState(th, status.Waiting)
		found.Store(th)
	})
	spinUntil(func() bool { return found.Load() != nil })
	for _, th := range jthread.All() {
		if th == found.Load() {
			assert.Contains(t, th.String(), "made elsewhere")
			assert.NotNil(t, locksupport.Blocker(th))
			th.SetName("renamed")
			th.Interrupt()
			joinAll(t, th)
		}
	}
	wg.Wait()
	assert.Equal(t, "renamed", found.Load().Name())
}

func TestUsersRaceIsStillReported(t *testing.T) {
	if testing.Short() {
		t.Skip("runs child processes")
	}
	type stage = *raceStage
	inTurn := func(writer, reader func(stage)) raceParts {
		return raceParts{
			func(s stage) { spinUntilState(s.reader, status.Runnable); writer(s); s.cue(); s.after(2) },
			func(s stage) { s.after(1); reader(s); s.cue() },
		}
	}
	// Repeating use catches an edge that is there only sometimes, as a sync.Pool's is.
	both := func(use func(stage)) raceParts {
		often := func(s stage) {
			for range 10 {
				use(s)
			}
		}
		return inTurn(often, often)
	}
	for name, parts := range map[string]raceParts{
		"GetState of an ended thread": {func(stage) {}, func(s stage) { spinUntilState(s.writer, status.Terminated) }},
		"Status and Blocker of a parked thread": {func(s stage) { locksupport.Park(s) }, func(s stage) {
			spinUntil(func() bool { return s.writer.Status() == status.WordParked && locksupport.Blocker(s.writer) == s })
			locksupport.Unpark(s.writer)
		}},
		"Current":  both(func(stage) { jthread.Current() }),
		"adoption": both(func(stage) { runOnPlainGoroutine(func() { jthread.Current() }) }),
		"All":      both(func(stage) { jthread.All() }),
		"Name":     both(func(s stage) { s.writer.SetName(s.writer.Name()) }),
		"String":   both(func(s stage) { _ = s.writer.String() }),
		"New":      both(func(stage) { jthread.New(nil, jthread.WithName("x")) }),
		"Go":       both(func(stage) { _ = jthread.Go(nil).Join() }),
		"Attach":   both(func(stage) { jthread.Attach(nil) }),
		"Sleep":    both(func(stage) { _ = jthread.Sleep(time.Microsecond); jthread.Yield() }),
		"timeouts": both(func(s stage) { locksupport.ParkNanos(s, 1); _, _ = s.writer.JoinTimeout(1) }),
		"queries of a live thread": both(func(s stage) {
			_, _, _, _ = s.writer.IsAlive(), s.writer.IsInterrupted(), s.writer.Done(), s.writer.Err()
		}),
		"different monitors": inTurn(
			func(s stage) { s.m.Lock(); _, _ = s.m.WaitTimeout(1); s.m.Unlock() },
			func(s stage) { s.other.Lock(); _, _ = s.other.WaitTimeout(1); s.other.Unlock() }),
		"failed TryLock": inTurn(
			func(s stage) { s.m.Synchronized(nil); s.m.Lock() },
			func(s stage) { _ = s.m.TryLock(); s.m.HoldsLock() }),
		"undetected Interrupt": inTurn(
			func(s stage) { s.reader.Interrupt() },
			func(s stage) { s.reader.Interrupt(); s.other.Synchronized(nil); _ = jthread.Sleep(-1) }),
		"unconsumed Unpark": inTurn(
			func(s stage) { locksupport.Unpark(s.reader) },
			func(s stage) { locksupport.Unpark(s.reader); locksupport.ParkNanos(nil, 0); _ = jthread.Sleep(1) }),
	} {
		t.Run(name, func(t *testing.T) {
			testkit.RaceReported(t, func() {
				runtime.GOMAXPROCS(1) // so that both use the same per-processor caches
				parts.play()
			})
		})
	}
}
