package jthread_test

import (
	"io"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/status"
)

func TestOnlyTheNearestHandlerRuns(t *testing.T) {
	far := jthread.NewGroup("far")
	near := far.NewGroup("silent").NewGroup("near")
	var own jthread.Option
	levels := []struct {
		name string
		set  func(func(*jthread.Thread, error))
	}{
		{"thread", func(h func(*jthread.Thread, error)) { own = jthread.WithUncaughtHandler(h) }},
		{"near", near.SetUncaughtHandler},
		{"far", far.SetUncaughtHandler},
		{"root", far.Parent().SetUncaughtHandler},
		{"default", jthread.SetDefaultUncaughtHandler},
		{"subgroup", near.NewGroup("below").SetUncaughtHandler},
	}
	var calls []string
	for _, level := range levels {
		level.set(func(th *jthread.Thread, err error) {
			calls = append(calls, level.name)
			assert.Same(t, jthread.Current(), th)
			assert.Equal(t, status.WordRunnable, th.Status())
			assert.ErrorIs(t, err, io.EOF)
		})
		defer level.set(nil)
	}
	for _, level := range levels[:5] {
		require.NoError(t, jthread.Go(func() { panic(io.EOF) }, own, jthread.WithGroup(near)).Join())
		level.set(nil)
	}
	assert.Equal(t, []string{"thread", "near", "far", "root", "default"}, calls)
}

func TestGroupHandlerIsLookedUpAtThePanicAndSeesTheThreadsLocals(t *testing.T) {
	var job jthread.Local[string]
	var seen string
	th := jthread.Go(func() {
		job.Set("job 7")
		jthread.Current().Group().SetUncaughtHandler(func(*jthread.Thread, error) { seen = job.Get() })
		panic("failed")
	}, jthread.WithGroup(jthread.NewGroup("g")))
	require.NoError(t, th.Join())
	assert.Equal(t, "job 7", seen)
}

func TestGroupHandlerHearsOfNoReturnGoexitOrAttachedPanic(t *testing.T) {
	group := jthread.NewGroup("g")
	group.SetUncaughtHandler(func(_ *jthread.Thread, err error) { t.Errorf("told of %v", err) })
	in := jthread.WithGroup(group)
	require.NoError(t, jthread.Go(func() {}, in).Join())
	require.NoError(t, jthread.Go(runtime.Goexit, in).Join())
	assert.PanicsWithValue(t, "attached", func() { jthread.Attach(func() { panic("attached") }, in) })
}

func TestGroupHandlerThatFailsStillEndsTheThreadAndCallsNoOther(t *testing.T) {
	out, err := testkit.InChild(t, func() {
		outer := jthread.NewGroup("outer")
		outer.SetUncaughtHandler(func(*jthread.Thread, error) { t.Error("the outer handler ran") })
		inner := outer.NewGroup("inner")
		for _, fail := range []func(){func() { panic("second fault") }, runtime.Goexit} {
			inner.SetUncaughtHandler(func(*jthread.Thread, error) { fail() })
			th := jthread.Go(func() { panic(io.ErrNoProgress) }, jthread.WithGroup(inner), jthread.WithName("victim"))
			require.NoError(t, th.Join())
			require.ErrorIs(t, th.Err(), io.ErrNoProgress)
		}
	})
	require.NoError(t, err, out)
	for _, text := range []string{`"victim"`, io.ErrNoProgress.Error(), "second fault"} {
		assert.Equal(t, 1, strings.Count(out, text), "%s in:\n%s", text, out)
	}
}

func TestGroupHandlerSeesWhatItsSetterWrote(t *testing.T) {
	group := jthread.NewGroup("g")
	var written, read int
	setter := jthread.New(func() {
		written = 1
		group.SetUncaughtHandler(func(*jthread.Thread, error) { read = written })
	})
	setter.Start()
	testkit.AwaitStatus(t, setter, status.WordTerminated)
	require.NoError(t, jthread.Go(func() { panic("end") }, jthread.WithGroup(group)).Join())
	assert.Equal(t, 1, read)
}

func TestSharedGroupHandlerHidesNoRace(t *testing.T) {
	raceIsReported(t, func() {
		var shared int
		group := jthread.NewGroup("g")
		group.SetUncaughtHandler(func(*jthread.Thread, error) { shared++ })
		for range 2 {
			testkit.AwaitStatus(t, jthread.Go(func() { panic("end") }, jthread.WithGroup(group)), status.WordTerminated)
		}
	})
}
