package jthread_test

import (
	"context"
	"io"
	"runtime"
	"runtime/pprof"
	"sync"
	"testing"
	"weak"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/jthreads/jthreads/internal/goid"
	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/jthread"
)

// A localPayload is too big to share an allocation with another object.
type localPayload [64]byte

// setWeakly gives l a fresh value, and returns a test of whether that is gone.
func setWeakly(l *jthread.Local[*localPayload]) (gone func() bool) {
	v := new(localPayload)
	l.Set(v)
	ref := weak.Make(v)
	return func() bool { return ref.Value() == nil }
}

var packageLevelLocal jthread.Local[string]

func TestLocalStartsAtTheZeroValue(t *testing.T) {
	for _, l := range []*jthread.Local[string]{
		&packageLevelLocal, new(jthread.Local[string]), jthread.NewLocal[string](nil), jthread.NewInheritableLocal[string](nil),
	} {
		runOnPlainGoroutine(func() {
			l.Remove()
			assert.Empty(t, l.Get())
			l.Set("x")
			assert.Equal(t, "x", l.Get())
			l.Remove()
			assert.Empty(t, l.Get())
		})
	}
}

func TestNilIsAValueOfALocal(t *testing.T) {
	calls := 0
	l := jthread.NewLocal(func() error { calls++; return nil })
	require.NoError(t, l.Get())
	require.NoError(t, l.Get())
	assert.Equal(t, 1, calls)

	l = jthread.NewLocal(func() error { return io.EOF })
	l.Set(nil)
	assert.NoError(t, l.Get())
}

func TestInitialRunsOnTheCallerAndAgainAfterAPanic(t *testing.T) {
	fail := true
	l := jthread.NewLocal(func() *jthread.Thread {
		if fail {
			panic("not yet")
		}
		return jthread.Current()
	})
	assert.PanicsWithValue(t, "not yet", func() { l.Get() })
	fail = false
	assert.Same(t, jthread.Current(), l.Get())
	runOnNewThread(t, func() { assert.Same(t, jthread.Current(), l.Get()) })
}

func TestInitialMayUseItsOwnAndOtherLocals(t *testing.T) {
	var chain [200]*jthread.Local[int]
	for i := range chain {
		chain[i] = jthread.NewLocal(func() int {
			chain[i].Set(-1) // The result replaces this.
			if i == 0 {
				return 0
			}
			return chain[i-1].Get() + 1
		})
	}
	for i := len(chain) - 1; i >= 0; i-- {
		require.Equal(t, i, chain[i].Get())
	}
}

func TestThreadsThatRaceToFirstUseALocalKeepTheirOwnValues(t *testing.T) {
	locals := make([]jthread.Local[int], 2000)
	var users sync.WaitGroup
	for user := 1; user <= 4; user++ {
		users.Go(func() {
			for i := range locals {
				locals[i].Set(user)
			}
			for i := range locals {
				if !assert.Equal(t, user, locals[i].Get()) {
					return
				}
			}
		})
	}
	users.Wait()
}

func TestLocalAllocatesNothingOnceItHasAValue(t *testing.T) {
	if !goid.FastWorks {
		t.Skip("the slow goroutine id allocates")
	}
	big, text := jthread.NewLocal(func() localPayload { return localPayload{1} }), new(jthread.Local[string])
	unset := new(jthread.Local[int])
	measure := func() {
		assert.Zero(t, testing.AllocsPerRun(100, func() { // It warms up with one run.
			v := big.Get()
			v[0]++
			big.Set(v)
			text.Set(text.Get())
			unset.Get()
		}))
		assert.EqualValues(t, 102, big.Get()[0])
	}
	runOnNewThread(t, measure)
	runOnPlainGoroutine(measure)
	jthread.Attach(measure)
}

func TestLocalSurvivesProfilerLabelsAndDoesNotTravelWithThem(t *testing.T) {
	var l jthread.Local[string]
	check := func() {
		l.Set("before")
		pprof.Do(t.Context(), pprof.Labels("job", "7"), func(context.Context) {
			assert.Equal(t, "before", l.Get())
			l.Set("inside")
			runOnPlainGoroutine(func() { assert.Empty(t, l.Get()) })
		})
		runtime.GC()
		assert.Equal(t, "inside", l.Get())
	}
	runOnNewThread(t, check)
	runOnPlainGoroutine(check)
}

func TestLocalNeverReachesALaterGoroutineOrJob(t *testing.T) {
	l := jthread.NewInheritableLocal[int](nil)
	use := func() {
		assert.Zero(t, l.Get())
		l.Set(1)
	}
	for range 1000 { // The runtime reuses the goroutines' structures.
		runOnPlainGoroutine(use)
		runOnNewThread(t, use)
		jthread.Attach(use)
	}
}

func TestLocalValueIsFreedWhenItsThreadEnds(t *testing.T) {
	l := jthread.NewInheritableLocal[*localPayload](nil)
	quiet := jthread.WithUncaughtHandler(func(*jthread.Thread, error) {})
	for name, run := range map[string]func(body func()){
		"return": func(body func()) { <-jthread.Go(body).Done() },
		"panic":  func(body func()) { <-jthread.Go(func() { body(); panic("end") }, quiet).Done() },
		"Goexit": func(body func()) { <-jthread.Go(func() { body(); runtime.Goexit() }).Done() },
		"Attach": func(body func()) { jthread.Attach(body) },
		"Main":   jthread.Main,
		"set by the handler": func(body func()) {
			<-jthread.Go(func() { panic("end") }, jthread.WithUncaughtHandler(func(*jthread.Thread, error) { body() })).Done()
		},
	} {
		var gone func() bool
		var owner, heir *jthread.Thread
		run(func() {
			gone = setWeakly(l)
			owner, heir = jthread.Current(), runOnNewThread(t, nil)
			runtime.GC()
			assert.False(t, gone(), "%s: while the thread lives", name)
		})
		testkit.Collected(t, name, gone)
		runtime.KeepAlive(owner)
		runtime.KeepAlive(heir)
	}
	runtime.KeepAlive(l)
}

func TestLocalValueIsFreedWhileItsThreadLives(t *testing.T) {
	var l jthread.Local[*localPayload]
	replaced, removed := setWeakly(&l), setWeakly(&l)
	testkit.Collected(t, "a replaced value", replaced)
	l.Remove()
	testkit.Collected(t, "a removed value", removed)
	runtime.KeepAlive(&l)

	orphaned := setWeakly(new(jthread.Local[*localPayload]))
	testkit.Collected(t, "the value of a dropped Local", func() bool {
		new(jthread.Local[int]).Set(1)
		return orphaned()
	})
}

func TestLocalsBehaveAsAMapInEachThread(t *testing.T) {
	const count = 48 // by index modulo 3: plain, with an initial value, inheritable
	rapid.Check(t, func(t *rapid.T) {
		initials := 0
		var locals [count]*jthread.Local[int]
		for i := 0; i < count; i += 3 {
			locals[i] = new(jthread.Local[int])
			locals[i+1] = jthread.NewLocal(func() int { initials++; return initials })
			locals[i+2] = jthread.NewInheritableLocal(func(parent int) int { return 2 * parent })
		}
		get := func(model map[int]int, i int) {
			if _, ok := model[i]; !ok && i%3 == 1 {
				model[i] = initials + 1
			}
			require.Equal(t, model[i], locals[i].Get(), "local %d", i)
		}
		var play func(model map[int]int, depth int)
		play = func(model map[int]int, depth int) {
			for range rapid.IntRange(0, 120>>(4*depth)).Draw(t, "steps") {
				i := rapid.IntRange(0, count-1).Draw(t, "local")
				switch rapid.SampledFrom([]string{"Set", "Get", "Remove", "Set", "Get", "Set", "Remove", "Attach"}).Draw(t, "call") {
				case "Set":
					model[i] = rapid.IntRange(-9, 9).Draw(t, "value")
					locals[i].Set(model[i])
				case "Get":
					get(model, i)
				case "Remove":
					delete(model, i)
					locals[i].Remove()
				case "Attach":
					child := map[int]int{}
					for j := 2; j < count; j += 3 {
						child[j] = 2 * model[j]
					}
					jthread.Attach(func() { play(child, depth+1) })
				}
			}
			for i := depth; i < count; i += 1 + 6*depth {
				get(model, i)
			}
		}
		jthread.Attach(func() { play(map[int]int{}, 0) })
	})
}

func TestLocalHidesNoRace(t *testing.T) {
	l := jthread.NewInheritableLocal[int](nil)
	raceSurvives(t, func() {
		l.Set(l.Get() + 1)
		new(jthread.Local[int]).Set(1)
		jthread.New(nil)
		l.Remove()
	})
}

func TestNewCostsNothingForLocalsThatAreNotInherited(t *testing.T) {
	runOnPlainGoroutine(func() {
		locals, inherited := make([]jthread.Local[int], 10_000), jthread.NewInheritableLocal[int](nil)
		for i := range locals {
			locals[i].Set(i)
		}
		inherited.Set(-1)
		var th *jthread.Thread
		assert.Less(t, testkit.Allocated(func() {
			th = jthread.New(func() { assert.Equal(t, -1, inherited.Get()) })
		}), uint64(len(locals)))
		th.Start()
		joinAll(t, th)
		for i := range locals {
			require.Equal(t, i, locals[i].Get())
		}
	})
}
