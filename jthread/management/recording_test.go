package management_test

import (
	"io"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
	"weak"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/concurrent/locks"
	"github.com/jthreads/jthreads/jthread/dump"
	"github.com/jthreads/jthreads/jthread/management"
	"github.com/jthreads/jthreads/locksupport"
	"github.com/jthreads/jthreads/monitor"
	"github.com/jthreads/jthreads/status"
)

func record(work func()) *management.Recording {
	r := management.StartRecording()
	defer r.Stop()
	work()
	return r
}

func eventsOf(r *management.Recording, th *jthread.Thread) []management.Event {
	return slices.DeleteFunc(r.Events(), func(e management.Event) bool { return e.ThreadID != th.ID() })
}

func object(pointer any, typ string) dump.Object {
	return dump.Object{Address: uint64(reflect.ValueOf(pointer).Pointer()), Type: typ}
}

// rally has two threads park n times each, and returns them once they have ended.
func rally(t *testing.T, n int, blocker any) [2]*jthread.Thread {
	var players [2]*jthread.Thread
	var ready sync.WaitGroup
	ready.Add(1)
	for me := range players {
		players[me] = jthread.Go(func() {
			ready.Wait()
			for range n {
				if me == 0 {
					locksupport.Unpark(players[1])
				}
				locksupport.Park(blocker)
				if me == 1 {
					locksupport.Unpark(players[0])
				}
			}
		})
	}
	ready.Done()
	<-players[0].Done()
	require.NoError(t, players[0].Err())
	<-players[1].Done()
	return players
}

func TestEventsSayWhoWaitedWhereForWhatAndBehindWhom(t *testing.T) {
	var (
		m  monitor.Monitor
		l  locks.ReentrantLock
		th *jthread.Thread
	)
	self, before := jthread.Current(), time.Now()
	r := record(func() {
		m.Lock()
		l.Lock()
		th = start(t, "x", status.WordBlockedOnMonitorEnter, func() {
			m.Lock()
			_ = m.Wait() //jvet:ignore waitloop It is notified only once it waits.
			m.Unlock()
			jthread.Current().SetName("y")
			l.Lock()
			defer l.Unlock()
			_ = jthread.Sleep(time.Hour)
		})
		m.Unlock()
		testkit.AwaitStatus(t, th, status.WordInObjectWait)
		m.Synchronized(m.Notify)
		testkit.AwaitStatus(t, th, status.WordParked)
		l.Unlock()
		testkit.AwaitStatus(t, th, status.WordSleeping)
	})

	type brief struct {
		name   string
		state  status.State
		object dump.Object
		owner  uint64
		call   string
	}
	var got []brief
	last := before
	for _, e := range eventsOf(r, th) {
		require.Len(t, e.Stack, 2)
		assert.Contains(t, e.Stack[1].Function, t.Name())
		assert.True(t, slices.IsSortedFunc([]time.Time{last, e.Start, e.End, time.Now()}, time.Time.Compare))
		last = e.End
		got = append(got, brief{e.ThreadName, e.State, e.Object, e.OwnerID, e.Stack[0].Function[strings.LastIndex(e.Stack[0].Function, ".")+1:]})
	}
	assert.Equal(t, []brief{
		{"x", status.Blocked, object(&m, "monitor.Monitor"), self.ID(), "Lock"},
		{"x", status.Waiting, object(&m, "monitor.Monitor"), 0, "Wait"},
		{"x", status.Blocked, object(&m, "monitor.Monitor"), self.ID(), "Wait"},
		{"y", status.Waiting, object(&l, "locks.ReentrantLock"), self.ID(), "Lock"},
		{"y", status.TimedWaiting, dump.Object{}, 0, "Sleep"},
	}, got)
}

func TestAWaitThatShowedBeforeStopIsRecorded(t *testing.T) {
	for range 300 {
		var th *jthread.Thread
		r := record(func() {
			th = jthread.Go(func() { _ = jthread.Sleep(time.Hour) })
			// Yield rarely, to see the state just as it changes.
			for i := 1; th.GetState() != status.TimedWaiting; i++ {
				if i%100_000 == 0 {
					jthread.Yield()
				}
			}
		})
		th.Interrupt()
		require.NoError(t, th.Join())
		require.Len(t, eventsOf(r, th), 1)
	}
}

func TestWaitsAreCutToEachRecording(t *testing.T) {
	for _, already := range []bool{false, true} {
		management.SetMonitoring(already)
		var m monitor.Monitor
		m.Lock()
		self := jthread.Current()
		th := start(t, "x", status.WordBlockedOnMonitorEnter, func() { m.Synchronized(nil) })

		var marks [5]time.Time
		marks[0] = time.Now()
		outer := management.StartRecording()
		marks[1] = time.Now()
		inner := record(func() { marks[2] = time.Now() })
		marks[3] = time.Now()
		m.Unlock()
		<-th.Done()
		marks[4] = time.Now()
		outer.Stop()
		outer.Stop()
		management.SetMonitoring(false)

		a, b := eventsOf(outer, th), eventsOf(inner, th)
		require.Len(t, a, 1)
		require.Len(t, b, 1)
		order := []time.Time{marks[0], a[0].Start, marks[1], b[0].Start, marks[2], b[0].End, marks[3], a[0].End, marks[4]}
		assert.True(t, slices.IsSortedFunc(order, time.Time.Compare), order)
		for _, e := range []management.Event{a[0], b[0]} {
			assert.Equal(t, self.ID(), e.OwnerID)
			require.NotEmpty(t, e.Stack)
			assert.Contains(t, e.Stack[len(e.Stack)-1].Function, t.Name())
		}
	}
}

func TestMonitoringIsOnJustWhileARecordingRuns(t *testing.T) {
	waits := func() int64 {
		th := start(t, "x", status.WordParked, idle)
		finish(t, th)
		return management.Info(th).WaitedCount
	}
	first, second := management.StartRecording(), management.StartRecording()
	management.SetMonitoring(false)
	first.Stop()
	assert.EqualValues(t, 1, waits())
	second.Stop()
	assert.Zero(t, waits())
}

func TestWaitsInBubblesAreLeftOut(t *testing.T) {
	next, done := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(done)
		synctest.Test(t, func(t *testing.T) {
			throughout, leaves := jthread.Go(idle), jthread.Go(idle)
			synctest.Wait()
			next <- struct{}{}
			<-next
			finish(t, leaves)
			_ = jthread.Sleep(100 * 365 * 24 * time.Hour)
			_ = jthread.Sleep(time.Second)
			stays := jthread.Go(idle)
			synctest.Wait()
			assert.Empty(t, record(func() { _ = jthread.Sleep(time.Second) }).Events())
			next <- struct{}{}
			<-next
			finish(t, throughout)
			finish(t, stays)
		})
	}()
	<-next
	r := record(func() { next <- struct{}{}; <-next })
	next <- struct{}{}
	<-done
	assert.Empty(t, r.Events())
}

func TestOldestEventsAreDroppedAndCounted(t *testing.T) {
	var players [2]*jthread.Thread
	early := jthread.New(func() { _ = jthread.Sleep(time.Microsecond) })
	late := jthread.New(func() { _ = jthread.Sleep(time.Microsecond) })
	var total int64
	r := record(func() {
		early.Start()
		<-early.Done()
		for total < 101_000 { // A Park that finds its permit does not wait.
			players = rally(t, 5000, nil)
			total += management.Info(players[0]).WaitedCount + management.Info(players[1]).WaitedCount
		}
		late.Start()
		<-late.Done()
	})
	events := r.Events()
	assert.Len(t, events, 100_000)
	assert.EqualValues(t, total+2-100_000, r.Dropped())
	assert.True(t, slices.IsSortedFunc(events, func(a, b management.Event) int { return a.Start.Compare(b.Start) }))
	assert.NotEqual(t, early.ID(), events[0].ThreadID)
	assert.Equal(t, late.ID(), events[len(events)-1].ThreadID)
}

func TestRecordingsThatComeAndGoLoseAndRepeatNothing(t *testing.T) {
	var (
		m       monitor.Monitor
		stop    atomic.Bool
		threads []*jthread.Thread
	)
	whole := record(func() {
		for range 4 {
			threads = append(threads, jthread.Go(func() {
				for i := 0; i < 3000 && !stop.Load(); i++ {
					m.Synchronized(func() { m.Notify(); _, _ = m.WaitTimeout(20 * time.Microsecond) })
				}
			}))
		}
		for range 50 {
			ends := map[uint64]time.Time{}
			for _, e := range record(jthread.Yield).Events() {
				require.False(t, e.Start.Before(ends[e.ThreadID]), "two stretches of one thread overlap")
				ends[e.ThreadID] = e.End
			}
		}
		stop.Store(true)
		for _, th := range threads {
			<-th.Done()
		}
	})
	for _, th := range threads {
		info, events := management.Info(th), eventsOf(whole, th)
		var sum time.Duration
		for _, e := range events {
			sum += e.End.Sub(e.Start)
		}
		assert.Len(t, events, int(info.BlockedCount+info.WaitedCount))
		assert.Equal(t, info.BlockedTime+info.WaitedTime, sum)
	}
}

func TestRecordingMustBeStoppedToBeRead(t *testing.T) {
	r := management.StartRecording()
	defer r.Stop()
	for op, read := range map[string]func(){
		"Events":       func() { r.Events() },
		"Dropped":      func() { r.Dropped() },
		"WriteProfile": func() { _ = r.WriteProfile(io.Discard) },
		"WriteTrace":   func() { _ = r.WriteTrace(io.Discard) },
		"WriteHTML":    func() { _ = r.WriteHTML(io.Discard) },
	} {
		testkit.Misuse(t, jthread.ErrIllegalThreadState, read, op, "not been stopped")
	}
}

func TestRecordingKeepsNoBlockerOrThreadAlive(t *testing.T) {
	record(func() {
		blocker := new([64]byte)
		gone, ended := weak.Make(blocker), weak.Make(rally(t, 100, blocker)[0])
		testkit.Collected(t, "the blocker", func() bool { return gone.Value() == nil })
		testkit.Collected(t, "the thread", func() bool { return ended.Value() == nil })
	})
}

func TestWatchingHidesNoRace(t *testing.T) {
	testkit.RaceReported(t, func() {
		defer management.StartRecording().Stop()
		var shared int
		touch := func() {
			management.Counts()
			management.Info(jthread.Current())
			management.StartRecording().Stop()
			_ = jthread.Sleep(time.Microsecond)
		}
		first := jthread.Go(func() { shared++; touch() })
		testkit.AwaitStatus(t, first, status.WordTerminated)
		<-jthread.Go(func() { management.Info(first); touch(); shared++ }).Done()
	})
}
