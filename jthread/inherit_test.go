package jthread_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/jthread"
)

// What these tests expect of inheritance, priorities, handlers and shutdown is
// checked on a JVM by internal/conformance/testdata/jvm/Inheritance.java.

// runOnNewThread runs body to its end on a new thread, and fails if it panics.
func runOnNewThread(t *testing.T, body func(), opts ...jthread.Option) *jthread.Thread {
	t.Helper()
	th := jthread.Go(body, opts...)
	<-th.Done()
	assert.NoError(t, th.Err())
	return th
}

// runOnPlainGoroutine runs body to its end on a goroutine that is no thread yet.
func runOnPlainGoroutine(body func()) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		body()
	}()
	<-done
}

// A heritage is what a thread takes from its creator.
type heritage struct {
	daemon   bool
	priority int
	group    string
}

func heritageOf(th *jthread.Thread) heritage {
	return heritage{th.IsDaemon(), th.Priority(), th.Group().Name()}
}

func (h heritage) options() []jthread.Option {
	return []jthread.Option{
		jthread.WithDaemon(h.daemon), jthread.WithPriority(h.priority), jthread.WithGroup(jthread.NewGroup(h.group)),
	}
}

var defaultHeritage = heritage{false, jthread.NormPriority, "main"}

func TestNewAndAttachInheritUnlessAnOptionOverrides(t *testing.T) {
	creator, other := heritage{true, 8, "creator"}, jthread.NewGroup("other")
	for name, c := range map[string]struct {
		opts []jthread.Option
		want heritage
	}{
		"no option":        {nil, creator},
		"unrelated option": {[]jthread.Option{jthread.WithName("x")}, creator},
		"daemon":           {[]jthread.Option{jthread.WithDaemon(false)}, heritage{false, 8, "creator"}},
		"priority":         {[]jthread.Option{jthread.WithPriority(10)}, heritage{true, 10, "creator"}},
		"group":            {[]jthread.Option{jthread.WithGroup(other)}, heritage{true, 8, "other"}},
		"nil group":        {[]jthread.Option{jthread.WithGroup(nil)}, creator},
		"last option wins": {append(heritage{false, 1, "a"}.options(), heritage{true, 2, "b"}.options()...), heritage{true, 2, "b"}},
	} {
		t.Run(name, func(t *testing.T) {
			runOnNewThread(t, func() {
				assert.Equal(t, c.want, heritageOf(jthread.New(nil, c.opts...)), "New")
				jthread.Attach(func() {
					assert.Equal(t, c.want, heritageOf(jthread.Current()), "Attach")
					assert.Equal(t, c.want, heritageOf(jthread.New(nil)), "a grandchild")
				}, c.opts...)
				assert.Equal(t, creator, heritageOf(jthread.Current()), "the creator afterwards")
			}, creator.options()...)
		})
	}
}

func TestInheritanceIsFromTheCreatorAtNewNotFromTheStarter(t *testing.T) {
	var child *jthread.Thread
	var seen heritage
	runOnNewThread(t, func() {
		jthread.Current().SetPriority(7)
		child = jthread.New(func() { seen = heritageOf(jthread.Current()) })
		jthread.Current().SetPriority(2)
	}, heritage{true, 9, "creator"}.options()...)

	runOnNewThread(t, child.Start, heritage{false, 3, "starter"}.options()...)
	require.NoError(t, child.Join())
	assert.Equal(t, heritage{true, 7, "creator"}, seen)
	assert.True(t, child.IsDaemon(), "once ended")
}

func TestPlainGoroutineInheritsNothingFromTheThreadThatSpawnedIt(t *testing.T) {
	local := jthread.NewInheritableLocal[string](nil)
	runOnNewThread(t, func() {
		local.Set("spawner's")
		runOnPlainGoroutine(func() {
			assert.Equal(t, defaultHeritage, heritageOf(jthread.New(nil)), "its child, before adoption")
			assert.Equal(t, defaultHeritage, heritageOf(jthread.Current()))
			assert.Empty(t, local.Get())
		})
	}, heritage{true, 9, "spawner"}.options()...)
}

func TestAdoptedGoroutinePassesOnWhatItWasGiven(t *testing.T) {
	local := jthread.NewInheritableLocal[string](nil)
	runOnPlainGoroutine(func() {
		jthread.Current().SetPriority(3)
		local.Set("adopted")
		runOnNewThread(t, func() {
			assert.Equal(t, heritage{false, 3, "main"}, heritageOf(jthread.Current()))
			assert.Equal(t, "adopted", local.Get())
		})
	})
}

func TestNameFlagHandlerAndOSThreadAreNotInherited(t *testing.T) {
	var handledBy []string
	group := jthread.NewGroup("g")
	group.SetUncaughtHandler(func(*jthread.Thread, error) { handledBy = append(handledBy, "group") })
	runOnNewThread(t, func() {
		jthread.Current().Interrupt()
		child := jthread.Go(func() { panic("child") })
		<-child.Done()
		assert.NotEqual(t, "creator", child.Name())
		assert.False(t, child.IsInterrupted())
		assert.Zero(t, child.NativeID())
	}, jthread.WithName("creator"), jthread.WithOSThread(), jthread.WithGroup(group),
		jthread.WithUncaughtHandler(func(*jthread.Thread, error) { handledBy = append(handledBy, "creator") }))
	assert.Equal(t, []string{"group"}, handledBy)
}

func TestInheritableLocalIsCopiedAtNewOnTheCreator(t *testing.T) {
	var copiers []*jthread.Thread
	depth := jthread.NewInheritableLocal(func(parent int) int {
		copiers = append(copiers, jthread.Current())
		return parent + 1
	})
	var child *jthread.Thread
	creator := runOnNewThread(t, func() {
		depth.Set(10)
		child = jthread.New(func() {
			assert.Equal(t, 11, depth.Get())
			jthread.Attach(func() {
				assert.Equal(t, 12, depth.Get())
				depth.Set(0)
			})
			assert.Equal(t, 11, depth.Get())
			depth.Set(99)
		})
		depth.Set(20)
		child.Start()
		require.NoError(t, child.Join())
		assert.Equal(t, 20, depth.Get())
	})
	assert.Equal(t, memberIDs(creator, child), memberIDs(copiers...))
}

func TestChildInheritsOnlyInheritableLocalsThatItsCreatorHasUsed(t *testing.T) {
	type local = jthread.Local[int]
	deeper := func() *local { return jthread.NewInheritableLocal(func(parent int) int { return parent + 1 }) }
	set := func(l *local) { l.Set(7) }
	for name, c := range map[string]struct {
		local   *local
		creator func(*local)
		want    int
	}{
		"zero value":        {new(local), set, 0},
		"with initial":      {jthread.NewLocal(func() int { return -1 }), set, -1},
		"nil copies as is":  {jthread.NewInheritableLocal[int](nil), set, 7},
		"set":               {deeper(), set, 8},
		"set to zero":       {deeper(), func(l *local) { l.Set(0) }, 1},
		"only read":         {deeper(), func(l *local) { l.Get() }, 1},
		"untouched":         {deeper(), func(*local) {}, 0},
		"removed":           {deeper(), func(l *local) { l.Set(7); l.Remove() }, 0},
		"removed, then set": {deeper(), func(l *local) { l.Set(1); l.Remove(); l.Set(7) }, 8},
	} {
		t.Run(name, func(t *testing.T) {
			runOnNewThread(t, func() {
				c.creator(c.local)
				runOnNewThread(t, func() { assert.Equal(t, c.want, c.local.Get()) })
			})
		})
	}
}

func TestChildFunctionMayUseOtherLocals(t *testing.T) {
	scratch := make([]jthread.Local[int], 100) // enough to make the creator's table grow
	locals := make([]*jthread.Local[int], 10)
	for i := range locals {
		locals[i] = jthread.NewInheritableLocal(func(parent int) int {
			for j := range 10 {
				scratch[10*i+j].Set(parent)
			}
			return -parent
		})
	}
	runOnNewThread(t, func() {
		for i, l := range locals {
			l.Set(i)
		}
		runOnNewThread(t, func() {
			for i, l := range locals {
				assert.Equal(t, -i, l.Get())
				assert.Zero(t, scratch[10*i].Get())
			}
		})
		for i, l := range locals {
			assert.Equal(t, i, l.Get())
			assert.Equal(t, i, scratch[10*i].Get())
		}
	})
}

func TestPanicInChildFunctionLeavesTheCreatorAsItWas(t *testing.T) {
	local := jthread.NewInheritableLocal(func(int) int { panic("no children") })
	runOnNewThread(t, func() {
		self := jthread.Current()
		local.Set(1)
		body := func() { t.Error("the body ran") }
		assert.PanicsWithValue(t, "no children", func() { jthread.Go(body) })
		assert.PanicsWithValue(t, "no children", func() { jthread.Attach(body) })
		assert.Same(t, self, jthread.Current())
		assert.Equal(t, memberIDs(self), memberIDs(self.Group().Threads()...))
		assert.Equal(t, 1, local.Get())
	}, jthread.WithGroup(jthread.NewGroup("g")))
}
