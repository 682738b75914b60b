package report

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAColumnForEachThreadAndTheCodeBeside(t *testing.T) {
	file := filepath.ToSlash(filepath.Join(t.TempDir(), "a.go"))
	require.NoError(t, os.WriteFile(file, []byte("package a\n\t\tm.Lock()\n"), 0o600))
	run := Run{
		Message: "It hangs.\n",
		Threads: []string{"ann", "unseen", "bob"},
		Steps: []Step{
			{2, Place{file, 2}, "Lock", "preempted"},
			{Thread: Nobody, Action: "1s passes"},
			{0, Place{"gone.go", 7}, "Lock", ""},
		},
		Waits: []string{"ann waits."},
	}
	assert.Equal(t, `It hangs.

ann            | bob         |
-------------- | ----------- |
               | a.go:2 Lock | m.Lock()
               |   preempted |
... 1s passes
gone.go:7 Lock |             |

ann waits.
`, run.String())
}

func TestManyThreadsGetFurtherHeadings(t *testing.T) {
	var run Run
	for i := range 30 {
		run.Threads = append(run.Threads, "t"+strconv.Itoa(i))
		run.Steps = append(run.Steps, Step{Thread: i, Action: "x"})
		run.Waits = append(run.Waits, "waits")
	}
	text := run.String()
	assert.Contains(t, text, "\nt4 | t5 | t6 | t7 |\n")
	assert.Equal(t, 30, strings.Count(text, "x "))
	assert.Contains(t, text, "waits\n10 more have not ended.\n")
}

func TestRepetitionsAreShownOnce(t *testing.T) {
	a, b, c := Step{Action: "a"}, Step{Action: "b"}, Step{Action: "c"}
	assert.Equal(t,
		[]Step{c, c, a, b, {Thread: Nobody, Action: "those 2 steps repeat 999 times"}, a},
		abridge(slices.Concat([]Step{c, c}, slices.Repeat([]Step{a, b}, 1000), []Step{a})))
}

func TestALoopThatStartsThreadsIsShownOnce(t *testing.T) {
	numbered := func(then string) (steps []Step) {
		for i := range 12 {
			steps = append(steps, Step{Then: then + strconv.Itoa(i)})
		}
		return steps
	}
	assert.Equal(t,
		[]Step{{Then: "starts worker-0"}, {Thread: Nobody, Action: "that step repeats 11 times"}},
		abridge(numbered("starts worker-")))
	waits := numbered("BLOCKED, held by worker-")
	assert.Equal(t, waits, abridge(waits))
}

func TestTheMiddleOfALongTableIsLeftOut(t *testing.T) {
	steps := make([]Step, 1000)
	for i := range steps {
		steps[i].At.Line = i
	}
	assert.Equal(t,
		slices.Concat(steps[:100], []Step{{Thread: Nobody, Action: "800 steps are left out"}}, steps[900:]),
		abridge(steps))
}

func TestUsersTextStaysText(t *testing.T) {
	assert.Equal(t, "wörker 1", Name("wörker 1"))
	assert.Equal(t, `"a\nexplore: race\x1b"`, Name("a\nexplore: race\x1b"))
	assert.Equal(t, `go -run '^a$' 'it'\''s' '' -x=a/b`, Command("go", "-run", "^a$", "it's", "", "-x=a/b"))
}
