//jvet:ignore waitloop These tests control when each wait ends.

package dump_test

import (
	"context"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
	"weak"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/goid"
	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/dump"
	"github.com/jthreads/jthreads/locksupport"
	"github.com/jthreads/jthreads/monitor"
	"github.com/jthreads/jthreads/status"
)

const module = "github.com/jthreads/jthreads/"

func object(pointer any, name string) dump.Object {
	return dump.Object{Address: uint64(reflect.ValueOf(pointer).Pointer()), Type: name}
}

func monitorObject(m *monitor.Monitor) dump.Object { return object(m, "monitor.Monitor") }

// A gate is a blocker that must not be looked into.
type gate struct{ _ int }

func (*gate) String() string { panic("a dump called a blocker's method") }

func parkOn(blocker any) {
	for !jthread.Interrupted() {
		locksupport.Park(blocker)
	}
}

func TestEveryWaitShowsItsStateObjectAndCall(t *testing.T) {
	var m monitor.Monitor
	g, ch := new(gate), make(chan int)
	target := start(t, "target", status.WordParked, idle)
	on := func(kind dump.WaitKind, o dump.Object) *dump.Wait { return &dump.Wait{Kind: kind, Object: o} }
	join := on(dump.WaitJoin, object(target, "jthread.Thread"))
	join.Owner = named(t, dump.Take(), "target").Goroutine

	for _, c := range []struct {
		call  string
		body  func()
		word  status.Word
		wait  *dump.Wait
		state string
		verb  string
	}{
		{"jthread.Sleep", func() { _ = jthread.Sleep(time.Hour) },
			status.WordSleeping, nil, "TIMED_WAITING (sleeping)", ""},
		{"monitor.(*Monitor).Wait", func() { holding(&m, func() { _ = m.Wait() }) },
			status.WordInObjectWait, on(dump.WaitNotify, monitorObject(&m)), "WAITING (on object monitor)", "waiting on"},
		{"monitor.(*Monitor).WaitTimeout", func() { holding(&m, func() { _, _ = m.WaitTimeout(time.Hour) }) },
			status.WordInObjectWaitTimed, on(dump.WaitNotify, monitorObject(&m)), "TIMED_WAITING (on object monitor)", "waiting on"},
		{"jthread.(*Thread).Join", func() { _ = target.Join() },
			status.WordInObjectWait, join, "WAITING (on object monitor)", "waiting on"},
		{"jthread.(*Thread).JoinContext", func() { _ = target.JoinContext(context.Background()) },
			status.WordInObjectWait, join, "WAITING (on object monitor)", "waiting on"},
		{"locksupport.ParkNanos", func() { locksupport.ParkNanos(g, time.Hour) },
			status.WordParkedTimed, on(dump.WaitPark, object(g, "dump_test.gate")), "TIMED_WAITING (parking)", "parking to wait for "},
		{"locksupport.Park", func() { parkOn(nil) },
			status.WordParked, nil, "WAITING (parking)", ""},
		{"locksupport.Park", func() { parkOn("a secret") },
			status.WordParked, on(dump.WaitPark, dump.Object{Type: "string"}), "WAITING (parking)", "parking to wait for "},
		{"locksupport.Park", func() { parkOn((*gate)(nil)) },
			status.WordParked, on(dump.WaitPark, dump.Object{Type: "dump_test.gate"}), "WAITING (parking)", "parking to wait for "},
		{"locksupport.Park", func() { parkOn(target) },
			status.WordParked, on(dump.WaitPark, object(target, "jthread.Thread")), "WAITING (parking)", "parking to wait for "},
		{"jthread.Recv[...]", func() { _, _, _ = jthread.Recv(ch) },
			status.WordParked, on(dump.WaitPark, object(ch, "chan int")), "WAITING (parking)", "parking to wait for "},
	} {
		t.Run(c.call, func(t *testing.T) {
			th := start(t, "waiter", c.word, c.body)
			s := dump.Take()
			got := named(t, s, "waiter")
			assert.Equal(t, th.ID(), got.ID)
			assert.Equal(t, c.word, got.Status)
			assert.Equal(t, c.word.State(), got.State)
			assert.Equal(t, c.wait, got.Wait)
			assert.Empty(t, got.Locked)
			assert.Equal(t, module+c.call, got.Stack[0].Function)
			for _, f := range got.Stack[1:] {
				assert.True(t, strings.HasSuffix(f.File, "_test.go"), "%v is not the user's", f)
			}
			want := "State: " + c.state + "\n\tat " + got.Stack[0].String() + "\n"
			if c.wait != nil {
				want += "\t- " + c.verb + " " + c.wait.Object.String() + "\n"
			}
			assert.Contains(t, text(t, s), want+"\tat ")
		})
	}
}

func TestHeaderHasTheThreadsAttributes(t *testing.T) {
	th := start(t, "worker", status.WordParked, idle, jthread.WithDaemon(true), jthread.WithPriority(7), jthread.WithOSThread())
	s := dump.Take()
	got := named(t, s, "worker")
	assert.True(t, got.Daemon)
	assert.Equal(t, 7, got.Priority)
	assert.Equal(t, th.NativeID(), got.NativeID)
	assert.Equal(t, module+"jthread/dump_test.idle", got.Stack[len(got.Stack)-1].Function)
	assert.Contains(t, text(t, s), "\nFull thread dump jthreads ("+runtime.Version()+"):\n")
	assert.WithinDuration(t, time.Now(), s.Time, time.Minute)
}

func TestRunnableThreadKeepsItsOwnTopFrame(t *testing.T) {
	var wg sync.WaitGroup
	wg.Add(1)
	start(t, "direct", status.WordRunnable, wg.Wait)
	start(t, "hooked", status.WordRunnable, func() { _ = jthread.Interruptible(wg.Wait, func() {}) })
	defer wg.Done()
	for _, name := range []string{"direct", "hooked"} {
		testkit.Eventually(t, name+" waits", func() bool { return named(t, dump.Take(), name).GoStatus == "sync.WaitGroup.Wait" })
		assert.Contains(t, named(t, dump.Take(), name).String(), "\tat sync.(*WaitGroup).Wait(")
	}
}

func TestTheDumpingThreadIsInTake(t *testing.T) {
	jthread.Attach(func() {
		got := named(t, dump.Take(), "me")
		assert.Equal(t, "running", got.GoStatus)
		assert.Equal(t, module+"jthread/dump.Take", got.Stack[0].Function)
	}, jthread.WithName("me"))
}

func TestWaitersPointToTheOwnerWhichListsTheMonitorOnce(t *testing.T) {
	var m, unwanted monitor.Monitor
	start(t, "in wait set", status.WordInObjectWait, func() { holding(&m, func() { _ = m.Wait() }) })
	woken := start(t, "woken", status.WordInObjectWait, func() { holding(&m, func() { _ = m.Wait() }) })
	owner := start(t, "owner", status.WordParked, func() { holding(&unwanted, func() { holding(&m, idle) }) })
	defer owner.Interrupt()
	start(t, "entering", status.WordBlockedOnMonitorEnter, func() { pass(&m) })
	woken.Interrupt()

	s := dump.Take()
	o := named(t, s, "owner")
	assert.Equal(t, []dump.Object{monitorObject(&m)}, o.Locked)
	for name, kind := range map[string]dump.WaitKind{"in wait set": dump.WaitNotify, "woken": dump.WaitReenter, "entering": dump.WaitEnter} {
		assert.Equal(t, &dump.Wait{Kind: kind, Object: monitorObject(&m), Owner: o.Goroutine}, named(t, s, name).Wait)
	}
	for _, verb := range []string{"locked", "waiting on", "waiting to lock", "waiting to re-lock in wait()"} {
		assert.Equal(t, 1, strings.Count(text(t, s), "\t- "+verb+" "+monitorObject(&m).String()+"\n"), verb)
	}
	assert.Empty(t, s.Deadlocks)
}

func TestGoroutinesAreShownOnlyIfTheyWaitOrAreInTheWay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var plain, adopted monitor.Monitor
		release := make(chan struct{})
		defer close(release)
		go func() { jthread.Current().SetName("bystander"); <-release }()
		go holding(&plain, func() { <-release })
		go holding(&adopted, func() { jthread.Current().SetName("adopted"); <-release })
		synctest.Wait()
		go func() { jthread.Current().SetName("waiter 1"); pass(&plain) }()
		go func() { jthread.Current().SetName("waiter 2"); pass(&adopted) }()
		synctest.Wait()

		s := dump.Take()
		require.Len(t, s.Threads, 4, text(t, s))
		for waiter, owner := range map[string]dump.Thread{"waiter 1": s.Threads[0], "waiter 2": named(t, s, "adopted")} {
			w := named(t, s, waiter).Wait
			assert.Equal(t, owner.Goroutine, w.Owner)
			assert.Equal(t, []dump.Object{w.Object}, owner.Locked)
			assert.Equal(t, "chan receive (durable)", owner.GoStatus)
			assert.Equal(t, module+"jthread/dump_test.holding", owner.Stack[1].Function)
		}
		assert.Zero(t, s.Threads[0].ID)
		assert.Regexp(t, `^goroutine-\d+$`, s.Threads[0].Name)
	})
}

func TestOwnerSetAsideByAttachIsNotEnded(t *testing.T) {
	for name, run := range map[string]func(body func()){
		"plain":    func(body func()) { go body() },
		"adopted":  func(body func()) { go func() { jthread.Current(); body() }() },
		"started":  func(body func()) { jthread.Go(body) },
		"attached": func(body func()) { go jthread.Attach(body) },
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var m monitor.Monitor
				release := make(chan struct{})
				defer close(release)
				run(func() { holding(&m, func() { jthread.Attach(func() { <-release }, jthread.WithName("inner")) }) })
				synctest.Wait()
				jthread.Go(func() { pass(&m) }, jthread.WithName("waiter"))
				synctest.Wait()

				s := dump.Take()
				inner := named(t, s, "inner")
				assert.Equal(t, &dump.Wait{Kind: dump.WaitEnter, Object: monitorObject(&m), Owner: inner.Goroutine, OwnerSetAside: true},
					named(t, s, "waiter").Wait)
				assert.Equal(t, []dump.Object{monitorObject(&m)}, inner.Locked)
				assert.Contains(t, text(t, s), "\t- owner is set aside by Attach\n")
			})
		})
	}
}

func TestOwnerThatHasEndedIsPointedOut(t *testing.T) {
	forEver(t, func(t *testing.T) {
		exited := func(body func()) {
			id := make(chan goid.ID)
			go func() { body(); id <- goid.Slow() }()
			g := <-id
			testkit.Eventually(t, "the goroutine exits", func() bool {
				for other := range goid.Stacks() {
					if other == g {
						return false
					}
				}
				return true
			})
		}
		for name, run := range map[string]func(body func()){
			"plain":     exited,
			"adopted":   func(body func()) { exited(func() { jthread.Current(); body() }) },
			"started":   func(body func()) { _ = jthread.Go(body).Join() },
			"OS thread": func(body func()) { _ = jthread.Go(body, jthread.WithOSThread()).Join() },
			"attached":  func(body func()) { jthread.Attach(body) },
		} {
			m := new(monitor.Monitor)
			run(m.Lock)
			strand(t, name, status.WordBlockedOnMonitorEnter, m.Lock)

			s, o := dump.Take(), monitorObject(m)
			assert.Equal(t, &dump.Wait{Kind: dump.WaitEnter, Object: o, OwnerEnded: true}, named(t, s, name).Wait, name)
			assert.Contains(t, text(t, s), "\t- waiting to lock "+o.String()+"\n\t- owner has ended\n")
			assert.Contains(t, text(t, s), `  "`+name+`" waits for `+o.String()+", whose owner has ended\n")
		}
		assert.Empty(t, dump.FindDeadlocks())
	})
}

func TestDeepStackSaysHowMuchIsMissing(t *testing.T) {
	var recurse func(depth int)
	recurse = func(depth int) {
		if depth == 0 {
			idle()
			return
		}
		recurse(depth - 1)
	}
	start(t, "deep", status.WordParked, func() { recurse(299) })
	s := dump.Take()
	stack, calls := named(t, s, "deep").Stack, 0
	for _, f := range stack {
		calls += max(1, f.Elided)
	}
	assert.Equal(t, 303, calls, "Recv, idle, the recursion and the body")
	assert.Less(t, len(stack), 101)
	assert.Regexp(t, `\tat \.\.\.\(\d+ frames elided\)\n`, text(t, s))
}

func TestEntriesAreByIDAndIncludeThreadsYetToRun(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	var want, got []uint64
	for range 50 {
		want = append(want, start(t, "new", status.WordParked, idle).ID())
	}
	release := make(chan struct{})
	late := jthread.Go(func() { <-release })
	s := dump.Take()
	close(release)
	require.NoError(t, late.Join())
	for _, th := range s.Threads {
		got = append(got, th.ID)
	}
	assert.Equal(t, append(slices.Clone(want), late.ID()), got)
	text(t, s)
}

func TestSnapshotKeepsNoBlockerAlive(t *testing.T) {
	g := &[4]gate{}
	gone := weak.Make(g)
	th := start(t, "parked", status.WordParked, func() { parkOn(g) })
	s := dump.Take()
	th.Interrupt()
	require.NoError(t, th.Join())
	testkit.Collected(t, "the blocker", func() bool { return gone.Value() == nil })
	assert.NotZero(t, named(t, s, "parked").Wait.Object.Address)
}
