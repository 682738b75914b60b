package stress

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/locksupport"
)

// parkSomehow parks in one of the ways that a parker can sleep.
func (d dice) parkSomehow(ctx context.Context) {
	switch d.IntN(4) {
	case 0:
		locksupport.Park(nil)
	case 1:
		locksupport.ParkNanos(nil, time.Hour)
	case 2:
		locksupport.ParkNanos(nil, d.moment())
	default:
		locksupport.ParkContext(ctx, nil)
	}
}

// Several batons go round a ring, so wake-ups come before, during and after the
// step into sleep. One that was lost would stop the ring. The threads hold pointers
// into their own stacks, and only those stacks point to their part of the heap.
func TestRingOfThreadsPassesEveryBatonWithItsStacksIntact(t *testing.T) {
	const members, batons = 7, 3
	passes := rounds(1000)
	var inboxes [members]atomic.Int32
	var ring [members]*jthread.Thread
	for i := range ring {
		opts := [][]jthread.Option{nil, {jthread.WithOSThread()}, {jthread.WithSpin(5 * time.Microsecond)}, nil}[i%4]
		ring[i] = jthread.New(func() {
			d, next := newDice(i), (i+1)%members
			for pass := range passes {
				onStack := [2]*int{new(int), new(int)}
				*onStack[0], *onStack[1] = pass, -pass
				kept := keep(onStack[1])
				deep(d.IntN(40), func() {
					for inboxes[i].Load() == 0 {
						d.parkSomehow(t.Context())
					}
				})
				if *onStack[0] != pass || kept() != -pass {
					panic(errors.New("a stack or what it pointed to changed during a wait"))
				}
				inboxes[i].Add(-1)
				inboxes[next].Add(1)
				locksupport.Unpark(ring[next])
			}
		}, opts...)
	}
	inboxes[0].Store(batons)
	for _, th := range ring {
		th.Start()
	}
	for _, th := range ring {
		ended, err := th.JoinTimeout(5 * time.Minute)
		require.True(t, ended, "the ring has stopped")
		require.NoError(t, errors.Join(err, th.Err()))
	}
	assert.EqualValues(t, batons, inboxes[0].Load())
}

// keep puts p on the heap.
//
//go:noinline
func keep(p *int) func() int { return func() int { return *p } }
