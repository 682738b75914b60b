//go:build unix

package dump_test

import (
	"bufio"
	"io"
	"os"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/dump"
	"github.com/jthreads/jthreads/status"
)

func TestEachSignalWritesADump(t *testing.T) {
	start(t, "idler", status.WordParked, idle)
	r, w := io.Pipe()
	stop := dump.OnSignal(w, syscall.SIGQUIT)
	defer stop()
	defer stop()
	defer r.Close()
	lines := bufio.NewScanner(r)
	for range 2 {
		require.NoError(t, syscall.Kill(os.Getpid(), syscall.SIGQUIT))
		got := ""
		for lines.Scan() {
			if got += lines.Text() + "\n"; lines.Text() == "<EndOfDump>" {
				break
			}
		}
		assert.Regexp(t, ourDump, got)
		assert.Contains(t, got, `"idler"`)
	}
}

func TestStopGivesTheSignalItsEffectBack(t *testing.T) {
	out, err := testkit.InChild(t, func() {
		dump.OnSignal(os.Stdout, syscall.SIGTERM)()
		require.NoError(t, syscall.Kill(os.Getpid(), syscall.SIGTERM))
		time.Sleep(time.Hour)
	})
	require.EqualError(t, err, "signal: terminated")
	assert.Empty(t, out)
}

func TestOnSignalRefusesNil(t *testing.T) {
	testkit.Misuse(t, jthread.ErrIllegalArgument, func() { dump.OnSignal(nil, syscall.SIGQUIT) }, "OnSignal")
	testkit.Misuse(t, jthread.ErrIllegalArgument, func() { dump.OnSignal(io.Discard, nil) }, "OnSignal")
}
