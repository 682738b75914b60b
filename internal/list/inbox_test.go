package list

import (
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestDrainYieldsInOrderOfArrivalAndLeavesLaterArrivals(t *testing.T) {
	var in Inbox[element]
	var l List[element]
	es := elements(4)
	assert.Empty(t, slices.Collect(in.Drain()))
	for i := range 3 {
		in.Push(&es[i].node)
	}
	for n := range in.Drain() {
		assert.False(t, n.Listed())
		if l.Push(n); n.Owner().n == 0 {
			in.Push(&es[3].node)
		}
	}
	assert.Equal(t, []int{0, 1, 2}, numbers(&l))
	assert.Equal(t, []*Node[element]{&es[3].node}, slices.Collect(in.Drain()))
}

func TestInboxLosesAndReordersNothingOfConcurrentPushers(t *testing.T) {
	const pushers, each = 4, 10_000
	var in Inbox[element]
	es := elements(pushers * each)
	var wg sync.WaitGroup
	for p := range pushers {
		wg.Go(func() {
			for i := range each {
				in.Push(&es[p*each+i].node)
			}
		})
	}
	pushed := make(chan struct{})
	go func() { wg.Wait(); close(pushed) }()

	var received [pushers]int
	for last := false; !last; runtime.Gosched() {
		select {
		case <-pushed:
			last = true
		default:
		}
		for node := range in.Drain() {
			p, i := node.Owner().n/each, node.Owner().n%each
			require.Equal(t, received[p], i)
			received[p]++
		}
	}
	assert.Equal(t, [pushers]int{each, each, each, each}, received)
}
