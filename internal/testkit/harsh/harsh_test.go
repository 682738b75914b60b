package harsh

import (
	"io"
	"runtime/pprof"
	"sync/atomic"
	"testing"
	"time"
	"unsafe"

	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/jthread"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestStacksKeepMovingDuringWaitsWhileAProfileIsTaken(t *testing.T) {
	stop, err := start()
	require.NoError(t, err)
	defer stop()
	require.Error(t, pprof.StartCPUProfile(io.Discard), "one is running")

	var moves atomic.Int32
	sleeper := jthread.Go(func() {
		var local byte
		at := uintptr(unsafe.Pointer(&local))
		for jthread.Sleep(100*time.Microsecond) == nil {
			if now := uintptr(unsafe.Pointer(&local)); now != at {
				at = now
				moves.Add(1)
			}
		}
	})
	// Growth alone could move it six times.
	testkit.Eventually(t, "its stack has moved often", func() bool { return moves.Load() > 12 })
	sleeper.Interrupt()
	require.NoError(t, sleeper.Join())
}
