//go:build jthreads_explore

package explore_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/explore"
	"github.com/jthreads/jthreads/jthread/concurrent"
)

// A party gives up as the last one arrives.
func TestBarrierTripsOrBreaksForEveryone(t *testing.T) {
	againstEachRival(t, 2, func(r *explore.Run, q *quitter) {
		actions := new(guardedCount)
		b := concurrent.NewCyclicBarrier(3, func() error { actions.Set(1); return nil })
		var second error
		q.queueUp(func() {
			q.call(func(d time.Duration) (bool, error) { _, tripped, err := b.AwaitTimeout(d); return tripped, err },
				func(ctx context.Context) error { _, err := b.AwaitContext(ctx); return err })
		}, func() {
			if _, second = b.Await(); second == nil {
				require.Equal(r, 1, actions.Get())
			}
		})
		_, last := b.Await()
		passed := q.granted()
		want := map[bool]error{false: concurrent.ErrBrokenBarrier}[passed]
		require.Equal(r, []any{want, want, passed, !passed}, []any{second, last, actions.Get() == 1, b.IsBroken()})
	})
}

// A party that gives up late must not break the round after the reset.
func TestResetOutlastsAPartyThatGivesUp(t *testing.T) {
	explore.Check(t, explore.Scenario{Preemptions: 3, Outcomes: []string{"reset", "timeout"}, Body: func(r *explore.Run) {
		b := concurrent.NewCyclicBarrier(2, nil)
		var err error
		r.Setup(func() {
			r.Thread("party", func() { _, _, err = b.AwaitTimeout(time.Second) })
			r.Settle()
		})
		b.Reset()
		r.Wait()
		r.Reach(map[error]string{concurrent.ErrBrokenBarrier: "reset", nil: "timeout"}[err])
		require.False(r, b.IsBroken())
	}})
}
