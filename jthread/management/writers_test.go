package management_test

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/pprof/profile"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/management"
	"github.com/jthreads/jthreads/status"
)

const awkward = "a \"name\"\n</script>"

func napTwice() {
	for range 2 {
		_ = jthread.Sleep(time.Millisecond)
	}
}

// naps records a thread that sleeps twice, and one that never waits.
func naps(t *testing.T) (r *management.Recording, napper, busy *jthread.Thread) {
	r = record(func() {
		napper = start(t, awkward, status.WordTerminated, napTwice)
		busy = start(t, "busy", status.WordTerminated, nil)
	})
	require.Len(t, r.Events(), 2)
	return r, napper, busy
}

func TestProfileSumsEventsByStack(t *testing.T) {
	r, _, _ := naps(t)
	var encoded bytes.Buffer
	require.NoError(t, r.WriteProfile(&encoded))
	p, err := profile.ParseData(encoded.Bytes())
	require.NoError(t, err)
	assert.Equal(t, []string{"count", "nanoseconds"}, []string{p.SampleType[0].Unit, p.SampleType[1].Unit})
	require.Len(t, p.Sample, 1)
	e, s := r.Events(), p.Sample[0]
	assert.Equal(t, []int64{2, int64(e[0].End.Sub(e[0].Start) + e[1].End.Sub(e[1].Start))}, s.Value)
	assert.Equal(t, map[string][]string{"thread": {awkward}, "state": {"TIMED_WAITING"}}, s.Label)
	require.Len(t, s.Location, 2)
	assert.EqualValues(t, e[0].Stack[1].Line, s.Location[1].Line[0].Line)

	if testing.Short() {
		return
	}
	file := filepath.Join(t.TempDir(), "waits.pprof")
	require.NoError(t, os.WriteFile(file, encoded.Bytes(), 0o600))
	top, err := exec.CommandContext(t.Context(), "go", "tool", "pprof", "-top", file).CombinedOutput()
	require.NoError(t, err, "%s", top)
	assert.Regexp(t, `(?s)^Type: delay.*100% +\S+/jthread\.Sleep\n.*100% +\S+\.napTwice\n$`, string(top))
}

func TestTraceHasANamedTrackForEachThread(t *testing.T) {
	r, napper, busy := naps(t)
	var encoded bytes.Buffer
	require.NoError(t, r.WriteTrace(&encoded))
	var trace struct {
		TraceEvents []struct {
			Ph, Name string
			Tid      uint64
			Ts, Dur  float64
			Args     map[string]string
		}
	}
	require.NoError(t, json.Unmarshal(encoded.Bytes(), &trace))
	require.Len(t, trace.TraceEvents, 4)
	for i, th := range []*jthread.Thread{napper, busy} {
		e := trace.TraceEvents[i]
		assert.Equal(t, []any{"M", "thread_name", th.ID(), th.Name()}, []any{e.Ph, e.Name, e.Tid, e.Args["name"]})
	}
	slices, events := trace.TraceEvents[2:], r.Events()
	for i, e := range slices {
		assert.Equal(t, []any{"X", "TIMED_WAITING", napper.ID()}, []any{e.Ph, e.Name, e.Tid})
		assert.InDelta(t, events[i].End.Sub(events[i].Start).Seconds()*1e6, e.Dur, 0.001)
		assert.InDelta(t, events[i].Start.Sub(events[0].Start).Seconds()*1e6, e.Ts-slices[0].Ts, 0.001)
		assert.Contains(t, e.Args["at"], "napTwice")
	}
}

// A disk has room for so many bytes.
type disk struct{ room int }

func (d *disk) Write(p []byte) (int, error) {
	if d.room -= len(p); d.room < 0 {
		return 0, io.ErrShortWrite
	}
	return len(p), nil
}

func TestWritersReportAFailureOfTheLastWrite(t *testing.T) {
	r := record(func() {})
	for _, write := range []func(io.Writer) error{r.WriteProfile, r.WriteTrace, r.WriteHTML} {
		var whole bytes.Buffer
		require.NoError(t, write(&whole))
		assert.ErrorIs(t, write(&disk{whole.Len() - 1}), io.ErrShortWrite)
	}
}
