//go:build jthreads_explore

package explore_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/explore"
	"github.com/jthreads/jthreads/internal/park"
	"github.com/jthreads/jthreads/internal/prim"
)

// Three wake-ups follow each other as closely as the protocol allows, from
// wakers that may still be finishing the last one.
func TestAParkerCarriesEachWakeUpOnce(t *testing.T) {
	closed := make(chan struct{})
	close(closed)
	waits := map[byte]func(*park.Parker){
		'c': (*park.Parker).Wait,
		'b': func(p *park.Parker) {
			if !p.Unlisten(p.Listen().WaitOr(closed)) {
				p.Wait()
			}
		},
	}
	// Each letter is a wait, on the condition variable or the bell.
	for _, order := range []string{"ccc", "bbb", "cbc", "bcb"} {
		t.Run(order, func(t *testing.T) {
			explore.Check(t, explore.Scenario{Preemptions: 5, Body: func(r *explore.Run) {
				var p park.Parker
				var sent prim.Var[int]
				p.Init()
				for i := range len(order) {
					r.Go("waker "+order[:i+1], func() { sent.Set(i + 1); p.Wake() })
					waits[order[i]](&p)
					require.Equal(r, i+1, sent.Get())
				}
			}})
		})
	}
}
