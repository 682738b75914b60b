package jthread_test

import (
	"runtime"
	"slices"
	"testing"
	"testing/synctest"
	"weak"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/status"
)

// startGroupMember starts a thread in g that ends when it is interrupted.
func startGroupMember(g *jthread.Group) *jthread.Thread {
	return jthread.Go(func() { _, _, _ = jthread.Recv[int](nil) }, jthread.WithGroup(g))
}

// memberIDs stands for threads in assertions, which would read their insides.
func memberIDs(threads ...*jthread.Thread) (ids []uint64) {
	for _, th := range threads {
		ids = append(ids, th.ID())
	}
	return ids
}

func TestGroupsFormATreeUnderMain(t *testing.T) {
	var outer *jthread.Group
	runOnPlainGoroutine(func() { outer = jthread.NewGroup("outer") })
	root := jthread.Current().Group()
	assert.Equal(t, "main", root.Name())
	assert.Nil(t, root.Parent())
	assert.Same(t, root, outer.Parent())

	runOnNewThread(t, func() {
		inner := jthread.NewGroup("inner")
		assert.Equal(t, "inner", inner.Name())
		assert.Same(t, outer, inner.Parent())
		assert.NotSame(t, inner, jthread.NewGroup("inner"))
	}, jthread.WithGroup(outer))
}

func TestThreadHasItsGroupUntilItEnds(t *testing.T) {
	group := jthread.NewGroup("g")
	var inHandler *jthread.Group
	th := jthread.New(func() { panic("end") }, jthread.WithGroup(group),
		jthread.WithUncaughtHandler(func(th *jthread.Thread, _ error) { inHandler = th.Group() }))
	assert.Same(t, group, th.Group())
	th.Start()
	require.NoError(t, th.Join())
	assert.Same(t, group, inHandler)
	assert.Nil(t, th.Group())
}

func TestGroupListsAndInterruptsExactlyItsLiveThreads(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		top, other := jthread.NewGroup("top"), jthread.NewGroup("other")
		mid := top.NewGroup("mid")
		low := mid.NewGroup("low")
		inLow, inTop, inMid, outsider := startGroupMember(low), startGroupMember(top), startGroupMember(mid), startGroupMember(other)
		unstarted, ended := jthread.New(nil, jthread.WithGroup(mid)), runOnNewThread(t, nil, jthread.WithGroup(mid))

		assert.Equal(t, memberIDs(inLow, inTop, inMid), memberIDs(top.Threads()...))
		assert.Equal(t, memberIDs(inLow, inMid), memberIDs(mid.Threads()...))
		assert.Equal(t, memberIDs(jthread.All()...), memberIDs(top.Parent().Threads()...))
		assert.NotContains(t, memberIDs(top.Parent().Threads()...), jthread.Current().ID(), "an adopted goroutine")

		mid.Interrupt()
		synctest.Wait()
		assert.Empty(t, mid.Threads())
		assert.Equal(t, status.WordParked, inTop.Status())
		assert.Equal(t, status.WordParked, outsider.Status())
		assert.False(t, unstarted.IsInterrupted())
		assert.False(t, ended.IsInterrupted())

		top.Interrupt()
		other.Interrupt()
	})
}

func TestGroupInterruptReachesAnAttachedCaller(t *testing.T) {
	group := jthread.NewGroup("g")
	jthread.Attach(func() {
		assert.Equal(t, memberIDs(jthread.Current()), memberIDs(group.Threads()...))
		group.Interrupt()
		assert.True(t, jthread.Interrupted())
	}, jthread.WithGroup(group))
	assert.Empty(t, group.Threads())
}

func TestGroupListsAThreadFromStartUntilJoin(t *testing.T) {
	group := jthread.NewGroup("g")
	for range 1000 {
		th := startGroupMember(group)
		require.Len(t, group.Threads(), 1)
		group.Interrupt()
		require.NoError(t, th.Join())
		require.Empty(t, group.Threads())
	}
}

func TestEmptyUnreferencedGroupIsCollected(t *testing.T) {
	parent := jthread.NewGroup("parent")
	for name, use := range map[string]func(*jthread.Group){
		"unused":         func(*jthread.Group) {},
		"had a thread":   func(g *jthread.Group) { runOnNewThread(t, nil, jthread.WithGroup(g)) },
		"had a NEW one":  func(g *jthread.Group) { jthread.New(nil, jthread.WithGroup(g)) },
		"had a subgroup": func(g *jthread.Group) { g.NewGroup("sub") },
		"configured": func(g *jthread.Group) {
			g.SetMaxPriority(3)
			g.SetUncaughtHandler(func(*jthread.Thread, error) { g.Interrupt() })
		},
	} {
		group := parent.NewGroup(name)
		use(group)
		ref := weak.Make(group)
		testkit.Collected(t, name, func() bool { return ref.Value() == nil })
	}
	runtime.KeepAlive(parent)
}

func TestLiveThreadKeepsItsGroupsFromTheCollector(t *testing.T) {
	th := startGroupMember(jthread.NewGroup("outer").NewGroup("inner"))
	outer := weak.Make(th.Group().Parent())
	runtime.GC()
	require.NotNil(t, outer.Value())
	outer.Value().Interrupt()
	require.NoError(t, th.Join())
}

func TestGroupFoundThroughAThreadIsReadWithoutARace(t *testing.T) {
	top := jthread.NewGroup("top")
	creator := jthread.Go(func() { startGroupMember(jthread.NewGroup(string([]byte("built at run time")))) }, jthread.WithGroup(top))
	testkit.AwaitStatus(t, creator, status.WordTerminated)
	member := top.Threads()[0]
	assert.Contains(t, member.String(), "built at run time")
	assert.Same(t, top, member.Group().Parent())
	top.Interrupt()
	require.NoError(t, member.Join())
}

func TestGroupsAndPrioritiesHideNoRace(t *testing.T) {
	group, unstarted := jthread.NewGroup("g"), jthread.New(nil)
	raceSurvives(t, func() {
		jthread.NewGroup("sub").SetMaxPriority(3)
		group.SetMaxPriority(group.MaxPriority() - 1)
		unstarted.SetPriority(unstarted.Priority() + 1)
		group.Threads()
	}, jthread.WithGroup(group))
}

func TestListingAGroupCostsNothingForThreadsOutsideIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		small, large := jthread.NewGroup("small"), jthread.NewGroup("large")
		member := startGroupMember(small)
		for range 2000 {
			startGroupMember(large)
			small.NewGroup("empty")
		}
		synctest.Wait()
		assert.Less(t, testkit.Allocated(func() { small.Threads() }), uint64(2000), "a byte for each outsider")
		small.Interrupt()
		joinAll(t, member)
		assert.Len(t, large.Threads(), 2000)
		large.Interrupt()
	})
}

func TestGroupsListWhatAModelDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		groups := []*jthread.Group{jthread.NewGroup("a"), jthread.NewGroup("b")}
		var alive []*jthread.Thread
		end := func(th *jthread.Thread) { th.Interrupt(); <-th.Done() }
		defer func() {
			for _, th := range alive {
				end(th)
			}
		}()
		group := func(t *rapid.T) *jthread.Group { return groups[rapid.IntRange(0, len(groups)-1).Draw(t, "group")] }
		t.Repeat(map[string]func(*rapid.T){
			"nest":  func(t *rapid.T) { groups = append(groups, group(t).NewGroup("sub")) },
			"start": func(t *rapid.T) { alive = append(alive, startGroupMember(group(t))) },
			"end": func(t *rapid.T) {
				if len(alive) > 0 {
					i := rapid.IntRange(0, len(alive)-1).Draw(t, "thread")
					end(alive[i])
					alive = slices.Delete(alive, i, i+1)
				}
			},
			"": func(t *rapid.T) {
				want := map[*jthread.Group][]uint64{}
				for _, th := range alive {
					for g := th.Group(); g != nil; g = g.Parent() {
						want[g] = append(want[g], th.ID())
					}
				}
				for _, g := range groups {
					require.Equal(t, want[g], memberIDs(g.Threads()...))
				}
			},
		})
	})
}
