package park

import (
	"bytes"
	"io"
	"runtime"
	"runtime/trace"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	xtrace "golang.org/x/exp/trace"

	"github.com/jthreads/jthreads/internal/testkit"
)

// These tests hold both parkers to what the runtime says of sync.Cond. They check
// the numbers in package gopark.

// whileAsleep returns the trace of a goroutine in Wait, and has ended it.
func whileAsleep(t *testing.T) (stack string) {
	p, done := newParker(), make(chan struct{})
	go func() { p.Wait(); close(done) }()
	defer func() { p.Wake(); <-done }()
	testkit.Eventually(t, "a sleeper", func() bool {
		all := make([]byte, 1<<16)
		for stack = range strings.SplitSeq(string(all[:runtime.Stack(all, true)]), "\n\n") {
			if strings.Contains(stack, "(*Parker).Wait(") {
				return !strings.Contains(stack, "[runn")
			}
		}
		return false
	})
	return stack
}

func TestAStackTraceSaysThatTheSleeperWaitsOnACond(t *testing.T) {
	require.Regexp(t, `^goroutine \d+ \[sync\.Cond\.Wait\]:`, whileAsleep(t))
}

func TestAnExecutionTraceShowsTheSleepAndItsWaker(t *testing.T) {
	if trace.IsEnabled() {
		t.Skip("the tracer is in use")
	}
	var data bytes.Buffer
	require.NoError(t, trace.Start(&data))
	whileAsleep(t)
	trace.Stop()

	reader, err := xtrace.NewReader(&data)
	require.NoError(t, err)
	var seen []string
	for event, err := reader.ReadEvent(); err != io.EOF; event, err = reader.ReadEvent() { //nolint:errorlint // It is documented as is.
		require.NoError(t, err)
		if event.Kind() != xtrace.EventStateTransition || event.StateTransition().Resource.Kind != xtrace.ResourceGoroutine {
			continue
		}
		from, to := event.StateTransition().Goroutine()
		for frame := range event.Stack().Frames() {
			switch {
			case to == xtrace.GoWaiting && strings.HasSuffix(frame.Func, "(*Parker).Wait"):
				seen = append(seen, event.StateTransition().Reason)
			case from == xtrace.GoWaiting && strings.HasSuffix(frame.Func, "(*Parker).Wake"):
				seen = append(seen, "woken")
			}
		}
	}
	require.Equal(t, []string{"sync.(*Cond).Wait", "woken"}, seen)
}
