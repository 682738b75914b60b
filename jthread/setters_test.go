package jthread_test

import (
	"io"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/status"
)

// ThreadCalls.java, in the conformance data, checks the same on HotSpot.

func TestSetDaemonWorksOnlyOnAThreadThatIsNotAlive(t *testing.T) {
	var child *jthread.Thread
	th := jthread.New(func() {
		for _, on := range []bool{false, true} {
			testkit.Misuse(t, jthread.ErrIllegalThreadState, func() { jthread.Current().SetDaemon(on) }, "SetDaemon", `"late"`)
		}
		child = jthread.New(nil)
	}, jthread.WithName("late"))
	th.SetDaemon(true)
	th.Start()
	joinAll(t, th)
	assert.True(t, th.IsDaemon())
	assert.True(t, child.IsDaemon())
	th.SetDaemon(false)
	assert.False(t, th.IsDaemon())

	runOnPlainGoroutine(func() {
		testkit.Misuse(t, jthread.ErrIllegalThreadState, func() { jthread.Current().SetDaemon(true) }, "alive")
	})
	testkit.Misuse(t, jthread.ErrIllegalThreadState, func() { new(jthread.Thread).SetDaemon(true) }, "not made by New")
}

func TestMainHeedsSetDaemon(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		daemon, user := jthread.New(workFor(time.Minute)), jthread.New(workFor(time.Second), jthread.WithDaemon(true))
		daemon.SetDaemon(true)
		user.SetDaemon(false)
		delay := hookDelay()
		jthread.Main(func() { daemon.Start(); user.Start() })
		assert.Equal(t, time.Second, *delay)
		joinAll(t, daemon)
	})
}

func TestSetDaemonBesideStartEitherComesFirstOrPanics(t *testing.T) {
	for range 500 {
		release := make(chan struct{})
		var atStart bool
		th := jthread.New(func() { atStart = jthread.Current().IsDaemon(); <-release })
		setter := jthread.Go(func() { th.SetDaemon(true) }, jthread.WithUncaughtHandler(func(*jthread.Thread, error) {}))
		th.Start()
		require.NoError(t, setter.Join())
		close(release)
		joinAll(t, th)
		require.Equal(t, setter.Err() == nil, atStart)
		require.Equal(t, atStart, th.IsDaemon())
	}
}

func TestOwnHandlerCanBeSetReadAndRemovedAtAnyTime(t *testing.T) {
	var calls []string
	handler := func(name string) func(*jthread.Thread, error) {
		return func(*jthread.Thread, error) { calls = append(calls, name) }
	}
	group := jthread.NewGroup("g")
	group.SetUncaughtHandler(handler("group"))
	for _, replacement := range []func(*jthread.Thread, error){handler("later"), nil} {
		release := make(chan struct{})
		th := jthread.New(func() { <-release; panic(io.EOF) }, jthread.WithGroup(group), jthread.WithUncaughtHandler(handler("first")))
		th.UncaughtHandler()(th, nil)
		th.Start()
		th.SetUncaughtHandler(replacement)
		assert.Equal(t, replacement == nil, th.UncaughtHandler() == nil, "the group's is not its own")
		close(release)
		require.NoError(t, th.Join())
		th.SetUncaughtHandler(handler("ended"))
		assert.Nil(t, th.UncaughtHandler())
	}
	assert.Equal(t, []string{"first", "later", "first", "group"}, calls)
}

func TestOwnHandlerSeesWhatItsSetterWrote(t *testing.T) {
	var written, read int
	th := jthread.New(func() { panic("end") })
	testkit.AwaitStatus(t, jthread.Go(func() {
		written = 1
		th.SetUncaughtHandler(func(*jthread.Thread, error) { read = written })
	}), status.WordTerminated)
	th.Start()
	require.NoError(t, th.Join())
	assert.Equal(t, 1, read)
}

func TestSettingAThreadsTraitsHidesNoRace(t *testing.T) {
	th := jthread.New(nil, jthread.WithValue(1))
	raceSurvives(t, func() {
		th.SetDaemon(th.Value() == 1)
		th.SetUncaughtHandler(func(*jthread.Thread, error) {})
		jthread.RemoveShutdownHook(th)
		th.Group().NewGroup("g")
	})
}

func TestDefaultHandlerCanBeChained(t *testing.T) {
	require.Nil(t, jthread.DefaultUncaughtHandler())
	var calls []string
	for _, name := range []string{"older", "newer"} {
		previous := jthread.DefaultUncaughtHandler()
		jthread.SetDefaultUncaughtHandler(func(th *jthread.Thread, err error) {
			if calls = append(calls, name); previous != nil {
				previous(th, err)
			}
		})
	}
	require.NoError(t, jthread.Go(func() { panic("end") }).Join())
	jthread.SetDefaultUncaughtHandler(nil)
	assert.Equal(t, []string{"newer", "older"}, calls)
	assert.Nil(t, jthread.DefaultUncaughtHandler())
}

func TestValueBelongsToOneThreadForGood(t *testing.T) {
	th := runOnNewThread(t, func() {
		assert.Equal(t, "mine", jthread.Current().Value())
		assert.Nil(t, jthread.New(nil).Value())
		jthread.Attach(func() { assert.Nil(t, jthread.Current().Value()) })
		jthread.Attach(func() { assert.Equal(t, 7, jthread.Current().Value()) }, jthread.WithValue(7))
	}, jthread.WithValue("overridden"), jthread.WithValue("mine"))
	assert.Equal(t, "mine", th.Value())
	runOnPlainGoroutine(func() { assert.Nil(t, jthread.Current().Value()) })
}

func TestWithoutInheritedLocalsAppliesToOneThread(t *testing.T) {
	copies := 0
	local := jthread.NewInheritableLocal(func(parent int) int { copies++; return parent })
	runOnPlainGoroutine(func() {
		local.Set(1)
		runOnNewThread(t, func() {
			assert.Zero(t, local.Get())
			assert.Zero(t, copies)
			local.Set(2)
			runOnNewThread(t, func() { assert.Equal(t, 2, local.Get()) })
		}, jthread.WithoutInheritedLocals())
	})
}

func TestSubgroupIsOfItsReceiverWhoeverCalls(t *testing.T) {
	parent := jthread.NewGroup("parent")
	parent.SetMaxPriority(4)
	ended := runOnNewThread(t, func() {
		child := parent.NewGroup("child")
		assert.Equal(t, "child", child.Name())
		assert.Same(t, parent, child.Parent())
		assert.Equal(t, 4, child.MaxPriority())
	}, jthread.WithGroup(jthread.NewGroup("other")))
	testkit.Misuse(t, jthread.ErrIllegalArgument, func() { ended.Group().NewGroup("g") }, "NewGroup", "nil")
}

func TestRemovedHookDoesNotRunAndCanBeAddedAgain(t *testing.T) {
	removed, again := jthread.New(nil), jthread.New(nil)
	assert.False(t, jthread.RemoveShutdownHook(removed))
	for _, hook := range []*jthread.Thread{removed, again} {
		jthread.AddShutdownHook(hook)
		assert.True(t, jthread.RemoveShutdownHook(hook))
		assert.False(t, jthread.RemoveShutdownHook(hook))
	}
	jthread.AddShutdownHook(again)
	jthread.Main(nil)
	assert.Equal(t, status.New, removed.GetState())
	assert.Equal(t, status.Terminated, again.GetState())
	assert.False(t, jthread.RemoveShutdownHook(again), "it has run")
	testkit.Misuse(t, jthread.ErrIllegalArgument, func() { jthread.RemoveShutdownHook(nil) }, "RemoveShutdownHook", "nil")
}

func TestHookCanBeRemovedUntilTheHooksRun(t *testing.T) {
	removed, other := jthread.New(nil), jthread.New(nil)
	remover := jthread.New(func() {
		for _, th := range []*jthread.Thread{other, removed} {
			testkit.Misuse(t, jthread.ErrIllegalThreadState, func() { jthread.RemoveShutdownHook(th) }, "already running")
		}
	})
	for _, hook := range []*jthread.Thread{removed, remover, other} {
		jthread.AddShutdownHook(hook)
	}
	jthread.Main(func() {
		main := jthread.Current()
		jthread.Go(func() { _ = main.Join(); assert.True(t, jthread.RemoveShutdownHook(removed)) })
	})
	joinAll(t, remover)
	assert.Equal(t, status.New, removed.GetState())
	assert.Equal(t, status.Terminated, other.GetState())
}
