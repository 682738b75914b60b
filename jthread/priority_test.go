package jthread_test

import (
	"math"
	"strconv"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/jthread"
)

func TestEveryPriorityFromOneToTenIsRecorded(t *testing.T) {
	assert.Equal(t, []int{1, 5, 10}, []int{jthread.MinPriority, jthread.NormPriority, jthread.MaxPriority})
	th := jthread.New(nil)
	for p := 1; p <= 10; p++ {
		th.SetPriority(p)
		assert.Equal(t, p, th.Priority())
		assert.Equal(t, p, jthread.New(nil, jthread.WithPriority(p)).Priority())
	}
}

func TestPriorityOutOfRangePanicsAndChangesNothing(t *testing.T) {
	group := jthread.NewGroup("g")
	fresh, ended := jthread.New(nil), runOnNewThread(t, nil)
	jthread.Attach(func() {
		for _, p := range []int{0, 11, -1, 256 + 5, math.MinInt, math.MaxInt} {
			for _, call := range []func(){
				func() { jthread.New(nil, jthread.WithPriority(p)) },
				func() { fresh.SetPriority(p) },
				func() { ended.SetPriority(p) },
				func() { group.SetMaxPriority(p) },
			} {
				testkit.Misuse(t, jthread.ErrIllegalArgument, call, `"culprit"`, "priority "+strconv.Itoa(p))
			}
		}
	}, jthread.WithName("culprit"))
	assert.Equal(t, []int{5, 5, 10}, []int{fresh.Priority(), ended.Priority(), group.MaxPriority()})
}

func TestGroupCapsNewPrioritiesButNotExistingOnes(t *testing.T) {
	group := jthread.NewGroup("g")
	in := jthread.WithGroup(group)
	runOnNewThread(t, func() {
		self, unstarted := jthread.Current(), jthread.New(nil)
		group.SetMaxPriority(3)
		assert.Equal(t, 9, self.Priority(), "a live thread")
		assert.Equal(t, 9, unstarted.Priority(), "a NEW thread")
		assert.Equal(t, 3, jthread.New(nil).Priority(), "inherited")
		assert.Equal(t, 3, jthread.New(nil, jthread.WithPriority(8), in).Priority(), "option before group")
		assert.Equal(t, 3, jthread.New(nil, in, jthread.WithPriority(8)).Priority(), "option after group")
		assert.Equal(t, 2, jthread.New(nil, jthread.WithPriority(2)).Priority(), "below the cap")
		assert.Equal(t, 9, jthread.New(nil, jthread.WithGroup(group.Parent())).Priority(), "in another group")
		self.SetPriority(10)
		assert.Equal(t, 3, self.Priority())
	}, in, jthread.WithPriority(9))
}

func TestEndedThreadTakesAPriorityCappedByTheGroupItHad(t *testing.T) {
	group := jthread.NewGroup("g")
	ended := runOnNewThread(t, nil, jthread.WithGroup(group))
	ended.SetPriority(3)
	assert.Equal(t, 3, ended.Priority())
	group.SetMaxPriority(6)
	ended.SetPriority(9)
	assert.Equal(t, 6, ended.Priority())
}

func TestSetMaxPrioritySetsEverySubgroupAsTheJVMDoes(t *testing.T) {
	top := jthread.NewGroup("top")
	mid := top.NewGroup("mid")
	low := mid.NewGroup("low")
	for _, step := range []struct {
		what  string
		group *jthread.Group
		p     int
		want  [3]int
	}{
		{"lowering reaches every subgroup", top, 6, [3]int{6, 6, 6}},
		{"the parent caps", mid, 9, [3]int{6, 6, 6}},
		{"the parent is left alone", low, 2, [3]int{6, 6, 2}},
		{"lowering raises a lower subgroup", top, 4, [3]int{4, 4, 4}},
		{"raising reaches every subgroup", top, 8, [3]int{8, 8, 8}},
		{"a middle group", mid, 3, [3]int{8, 3, 3}},
		{"the same value again resets subgroups", top, 8, [3]int{8, 8, 8}},
		{"a capped value reaches subgroups capped", mid, 10, [3]int{8, 8, 8}},
	} {
		step.group.SetMaxPriority(step.p)
		assert.Equal(t, step.want, [3]int{top.MaxPriority(), mid.MaxPriority(), low.MaxPriority()}, step.what)
	}
	assert.Equal(t, jthread.MaxPriority, top.Parent().MaxPriority())
}

func TestMaxPrioritiesMatchATreeThatIsUpdatedEagerly(t *testing.T) {
	type node struct {
		group    *jthread.Group
		limit    int
		parent   *node
		children []*node
	}
	var set func(*node, int)
	set = func(n *node, p int) {
		n.limit = min(p, n.parent.limit)
		for _, child := range n.children {
			set(child, p)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		nodes := []*node{{group: jthread.NewGroup("top"), limit: 10, parent: &node{limit: 10}}}
		pick := func(t *rapid.T) *node { return nodes[rapid.IntRange(0, len(nodes)-1).Draw(t, "group")] }
		t.Repeat(map[string]func(*rapid.T){
			"NewGroup": func(t *rapid.T) {
				parent := pick(t)
				child := &node{group: parent.group.NewGroup("sub"), limit: parent.limit, parent: parent}
				parent.children, nodes = append(parent.children, child), append(nodes, child)
			},
			"SetMaxPriority": func(t *rapid.T) {
				n, p := pick(t), rapid.IntRange(1, 10).Draw(t, "priority")
				n.group.SetMaxPriority(p)
				set(n, p)
			},
			"": func(t *rapid.T) {
				for i, n := range nodes {
					require.Equal(t, n.limit, n.group.MaxPriority(), "group %d", i)
				}
			},
		})
	})
}

func TestSubgroupNeverEndsAboveItsParentWhenSettersRace(t *testing.T) {
	top := jthread.NewGroup("top")
	sub := top.NewGroup("sub")
	for range 1000 {
		top.SetMaxPriority(10)
		var setters sync.WaitGroup
		setters.Go(func() { top.SetMaxPriority(2) })
		setters.Go(func() { sub.SetMaxPriority(9) })
		setters.Wait()
		require.Equal(t, 2, sub.MaxPriority())
	}
}
