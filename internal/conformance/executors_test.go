package conformance

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/concurrent"
)

// A scriptPlayer plays the commands of one script in testdata/executors.
type scriptPlayer interface {
	// do returns the result of a command, once nothing more can happen.
	do(command string, args scriptArgs) string
	// states describes each task or future.
	states() []string
}

type scriptArgs []string

func (a scriptArgs) int(i int) int {
	n, err := strconv.Atoi(a[i])
	if err != nil {
		panic(err)
	}
	return n
}

// replay returns the script with what p does to the right of each arrow.
func replay(script string, p scriptPlayer) string {
	var record strings.Builder
	shown := map[int]string{}
	for line := range strings.Lines(script) {
		command, _, _ := strings.Cut(line, " => ")
		words := strings.Fields(command)
		fmt.Fprintf(&record, "%s => %s", command, p.do(words[0], words[1:]))
		for i, state := range p.states() {
			if shown[i] != state {
				shown[i] = state
				fmt.Fprintf(&record, " %d=%s", i, state)
			}
		}
		record.WriteByte('\n')
	}
	return record.String()
}

func TestEveryExecutorScriptMatchesHotSpot(t *testing.T) {
	for name, player := range map[string]func() scriptPlayer{
		"pools":   func() scriptPlayer { return new(poolPlayer) },
		"futures": func() scriptPlayer { return &futurePlayer{calls: map[int]string{}} },
	} {
		text, err := os.ReadFile("testdata/executors/" + name + ".txt")
		require.NoError(t, err)
		scripts := strings.Split(string(text), "script ")[1:]
		require.Len(t, scripts, 150)
		for _, script := range scripts {
			seed, steps, _ := strings.Cut(script, "\n")
			t.Run(name+"/"+seed, func(t *testing.T) {
				require.NotEmpty(t, steps)
				synctest.Test(t, func(t *testing.T) { require.Equal(t, steps, replay(steps, player())) })
			})
		}
	}
}

// causeName is the recorder's name for a bare cause.
func causeName(err error) string {
	if p, ok := errors.AsType[*jthread.PanicError](err); ok {
		return fmt.Sprint(p.Value)
	}
	names := map[error]string{
		concurrent.ErrCancelled: "cancelled", concurrent.ErrRejected: "rejected", jthread.ErrInterrupted: "interrupted",
	}
	if name, ok := names[err]; ok {
		return name
	}
	return err.Error()
}

func outcomeName(f *concurrent.Future[int]) string {
	v, err := f.GetNow(0)
	switch failure, failed := errors.AsType[*concurrent.ExecutionError](err); {
	case !f.IsDone():
		return "pending"
	case f.IsCancelled():
		return "cancelled"
	case failed:
		return "failed:" + causeName(failure.Err)
	}
	return strconv.Itoa(v)
}
