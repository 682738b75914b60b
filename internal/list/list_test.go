package list

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"
	"pgregory.net/rapid"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type element struct {
	node Node[element]
	n    int
}

func elements(n int) []element {
	es := make([]element, n)
	for i := range es {
		es[i].n = i
		es[i].node.Init(&es[i])
	}
	return es
}

func numbers(l *List[element]) []int {
	ns := []int{}
	for e := range l.All() {
		ns = append(ns, e.n)
	}
	return ns
}

func TestListBehavesAsASlice(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var l List[element]
		es, want := elements(6), []int{}
		take := func(t *rapid.T) *element { // It may be in no list.
			e := &es[rapid.IntRange(0, len(es)-1).Draw(t, "element")]
			l.Remove(&e.node)
			want = slices.DeleteFunc(want, func(n int) bool { return n == e.n })
			return e
		}
		t.Repeat(map[string]func(*rapid.T){
			"Remove":    func(t *rapid.T) { take(t) },
			"Push":      func(t *rapid.T) { e := take(t); l.Push(&e.node); want = append(want, e.n) },
			"PushFront": func(t *rapid.T) { e := take(t); l.PushFront(&e.node); want = slices.Insert(want, 0, e.n) },
			"InsertBefore": func(t *rapid.T) {
				e, at := take(t), l.Front()
				place := rapid.IntRange(0, len(want)).Draw(t, "place")
				for range place {
					at = l.Next(at)
				}
				l.InsertBefore(&e.node, at)
				want = slices.Insert(want, place, e.n)
			},
			"Pop": func(t *rapid.T) {
				if len(want) == 0 {
					require.Nil(t, l.Pop())
					return
				}
				require.Same(t, &es[want[0]], l.Pop())
				want = want[1:]
			},
			"": func(t *rapid.T) {
				require.Equal(t, want, numbers(&l))
				require.Equal(t, len(want) == 0, l.Empty())
				for i := range es {
					node, listed := &es[i].node, slices.Contains(want, i)
					require.Equal(t, listed, node.Listed())
					require.Equal(t, listed, node.next.Get() != nil, "a removed node must keep no other alive")
				}
			},
		})
	})
}

func TestAllStopsWhenItsCallerDoes(t *testing.T) {
	var l List[element]
	es := elements(3)
	for i := range es {
		l.Push(&es[i].node)
	}
	var seen []int
	l.All()(func(e *element) bool { seen = append(seen, e.n); return e.n < 1 })
	assert.Equal(t, []int{0, 1}, seen)
}

func TestQueueingAllocatesNothing(t *testing.T) {
	var in Inbox[element]
	var l List[element]
	es := elements(2)
	assert.Zero(t, testing.AllocsPerRun(100, func() {
		in.Push(&es[0].node)
		l.Push(&es[1].node)
		for n := range in.Drain() {
			l.Push(n)
		}
		l.Pop()
		l.Remove(&es[0].node)
	}))
}
