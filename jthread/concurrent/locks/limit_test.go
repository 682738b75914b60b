package locks

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/monitor"
)

func TestHoldCountsNeverWrap(t *testing.T) {
	var l ReentrantRWLock
	l.Lock()
	l.RLock()
	l.impl.holds.Set(ownerHolds{reentries: maxHolds - 2, reading: true})
	myReadHolds.Get().set(&l.impl, maxHolds-1)
	l.Lock()
	l.RLock()
	for _, oneMore := range []func(){
		l.Lock, func() { _ = l.TryLock() }, func() { _ = l.LockInterruptibly() },
		l.RLock, func() { _ = l.TryRLock() }, func() { _ = l.RLockInterruptibly() },
	} {
		testkit.Misuse(t, monitor.ErrIllegalMonitorState, oneMore, fmt.Sprint(maxHolds), "the limit")
	}
	require.Equal(t, []int{math.MaxInt32, math.MaxInt32}, []int{l.HoldCount(), l.ReadHoldCount()})
}
