package store

import (
	"cmp"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/race"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// An item is so large that a store of a few dozen shrinks.
type item struct {
	rank, id int
	_        [4 << 10]byte
}

func ids(items []item) []int {
	ids := make([]int, len(items))
	for i := range items {
		ids[i] = items[i].id
	}
	return ids
}

// checkAgainstASlice makes random calls of s and of a slice in the same order. The
// calls that depend on the kind of store are given, and return the new slice.
func checkAgainstASlice(t *testing.T, s Store[item], push func([]item, item) []item, pop func([]item) []item) {
	random := rand.New(rand.NewPCG(1, 2))
	var model []item
	for id := range 1500 {
		rank := random.IntN(8)
		match := func(v item) bool { return v.id%8 == rank }
		switch filling, n := id/150%2 == 0, random.IntN(200); {
		case n == 0:
			s.Clear()
			model = nil
		case n < 8:
			before := len(model)
			model = slices.DeleteFunc(model, match)
			require.Equal(t, before-len(model), s.RemoveFunc(match))
		case n < 30:
			i := slices.IndexFunc(model, match)
			if require.Equal(t, i >= 0, s.RemoveFirstFunc(match)); i >= 0 {
				model = slices.Delete(model, i, i+1)
			}
		case len(model) == 0 || n < 170 == filling:
			model = push(model, item{rank: rank, id: id})
		default:
			require.Equal(t, model[0].id, s.Front().id)
			model = pop(model)
		}
		if require.Equal(t, len(model), s.Len()); id%10 == 0 {
			require.Equal(t, ids(model), ids(s.Items()))
		}
	}
}

func TestRingBehavesAsASlice(t *testing.T) {
	var r Ring[item]
	checkAgainstASlice(t, &r, func(model []item, v item) []item {
		if v.rank < 3 {
			r.PushFront(v)
			return slices.Insert(model, 0, v)
		}
		r.PushBack(v)
		return append(model, v)
	}, func(model []item) []item {
		if last := len(model) - 1; model[0].rank < 3 {
			require.Equal(t, model[last].id, r.Back().id)
			require.Equal(t, model[last].id, r.PopBack().id)
			return model[:last]
		}
		require.Equal(t, model[0].id, r.PopFront().id)
		return model[1:]
	})
}

func checkHeapAgainstASlice[K any](t *testing.T, h *Heap[K, item], key func(item) K) {
	checkAgainstASlice(t, h, func(model []item, v item) []item {
		i, _ := slices.BinarySearchFunc(model, v.rank+1, func(e item, rank int) int { return e.rank - rank })
		require.Equal(t, i == 0, h.Push(key(v), v))
		return slices.Insert(model, i, v)
	}, func(model []item) []item {
		require.Equal(t, key(model[0]), h.FrontKey())
		if n := min(3, len(model)); model[0].id%4 == 0 {
			require.Equal(t, ids(model[:n]), ids(h.PopN(n)))
			return model[n:]
		}
		require.Equal(t, model[0].id, h.Pop().id)
		return model[1:]
	})
}

func TestHeapBehavesAsAStablySortedSlice(t *testing.T) {
	checkHeapAgainstASlice(t, NewHeap(func(a, b item) int { return a.rank - b.rank }), func(item) struct{} { return struct{}{} })
	checkHeapAgainstASlice(t, NewTimeline[item](), func(v item) time.Time { return time.Time{}.AddDate(1000*v.rank, 0, 0) })
}

func panics(f func()) (panicked bool) {
	defer func() { panicked = recover() != nil }()
	f()
	return false
}

func TestHeapIsUnchangedWhicheverComparisonPanics(t *testing.T) {
	type heap = Heap[struct{}, int]
	odd := func(v int) bool { return v%2 == 1 }
	for name, call := range map[string]func(*heap){
		"Push":            func(h *heap) { h.Push(struct{}{}, -1) },
		"Pop":             func(h *heap) { h.Pop() },
		"PopN":            func(h *heap) { h.PopN(h.Len()) },
		"Items":           func(h *heap) { h.Items() },
		"RemoveFunc":      func(h *heap) { h.RemoveFunc(odd) },
		"RemoveFirstFunc": func(h *heap) { h.RemoveFirstFunc(odd) },
	} {
		fuse := 0
		h := NewHeap(func(a, b int) int {
			if fuse--; fuse == 0 {
				panic("comparison")
			}
			return a/4 - b/4
		})
		for _, v := range rand.New(rand.NewPCG(1, 2)).Perm(40) {
			h.Push(struct{}{}, v)
		}
		before, nth := h.entries.Items(), 1
		for fuse = nth; panics(func() { call(h) }); fuse = nth {
			require.Equal(t, before, h.entries.Items(), "%s, comparison %d", name, nth)
			nth++
		}
		require.Greater(t, nth, 2, name)
	}
}

func TestRingIsWholeAfterAMatchPanics(t *testing.T) {
	var r Ring[int]
	for v := range 6 {
		r.PushBack(v)
	}
	require.Panics(t, func() { r.RemoveFunc(func(v int) bool { return []bool{false, true, false}[v] }) })
	require.Equal(t, []int{0, 2, 3, 4, 5}, r.Items())
}

func TestHeapCostsALogarithmForEachItem(t *testing.T) {
	n := 1 << 20
	if testing.Short() || race.Enabled {
		n = 1 << 12
	}
	comparisons := 0
	h := NewHeap(func(a, b int32) int { comparisons++; return cmp.Compare(a, b) })
	for v := range int32(n) {
		h.Push(struct{}{}, -v) // Each rises to the front.
	}
	require.Len(t, h.entries.slots.Get(), n)
	require.True(t, slices.IsSorted(h.PopN(n/64)))
	require.Less(t, comparisons, (n+2*n/64)*bits.Len(uint(n)))
}

func TestStoresGiveBackTheirMemory(t *testing.T) {
	for name, empty := range map[string]func(*Ring[int64]){
		"Clear":      (*Ring[int64]).Clear,
		"RemoveFunc": func(r *Ring[int64]) { r.RemoveFunc(func(int64) bool { return true }) },
		"PopBack": func(r *Ring[int64]) {
			for r.Len() > 0 {
				r.PopBack()
			}
		},
	} {
		for _, n := range []int{10, keptBytes} {
			var r Ring[int64]
			for range n {
				r.PushFront(1)
			}
			empty(&r)
			slots := r.slots.Get()
			require.LessOrEqual(t, 8*len(slots), keptBytes, name)
			require.False(t, slices.ContainsFunc(slots, func(s prim.Var[int64]) bool { return s.Get() != 0 }), name)
		}
	}
}

// On a 32-bit machine that is about a billion items, which take no memory.
func TestRingOfEmptyItemsGrowsPastHalfOfMaxInt(t *testing.T) {
	const half = math.MaxInt/2 + 1
	var r Ring[struct{}]
	r.slots.Set(make([]prim.Var[struct{}], half))
	r.count.Set(half)

	r.PushBack(struct{}{})
	require.Equal(t, half+1, r.Len())
	r.PopFront()
	require.Equal(t, half, r.Len())
}
