package explore_test

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const corpus = "./testdata/corpus"

// programs returns the name of each program of the corpus, and the kind of its finding.
func programs(t *testing.T, b binary) (names, kinds []string) {
	out, err := b.run(t, "TestList")
	require.NoError(t, err, out)
	for _, m := range regexp.MustCompile(`program (\S+) (\w+)`).FindAllStringSubmatch(out, -1) {
		names, kinds = append(names, m[1]), append(kinds, m[2])
	}
	require.GreaterOrEqual(t, len(names), 30)
	return names, kinds
}

func checkCorpus(t *testing.T, flags ...string) {
	b := build(t, shell{}, corpus, flags...)
	names, kinds := programs(t, b)
	for i, name := range names {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			kind := kinds[i]
			if name == "send-after-close" && slices.Contains(flags, "-race") {
				kind = "race" // Go counts a send and a close that nothing orders as one.
			}
			report, _ := b.run(t, "TestBuggy/"+name)
			require.Contains(t, report, "explore: "+kind+" after ")
			b.requireTokenRepeats(t, "TestBuggy/"+name, report)

			out, err := b.run(t, "TestFixed/"+name)
			require.NoError(t, err, out)
			assert.Contains(t, out, "no finding in 5000 schedules")
		})
	}
}

func TestEveryBugOfTheCorpusIsFoundAndNoTwinIsFlagged(t *testing.T) {
	needLong(t)
	checkCorpus(t)
}

func TestTheCorpusWithTheRaceDetector(t *testing.T) {
	needMore(t)
	checkCorpus(t, "-race")
}

// TestTable prints the table of the manual.
func TestTable(t *testing.T) {
	needMore(t)
	hooked := build(t, shell{}, corpus)
	var plain [2]string
	for i, flag := range []string{"-race=false", "-race"} {
		plain[i] = filepath.Join(t.TempDir(), "plain.test")
		shell{}.run(t, "go", "test", flag, "-c", "-o", plain[i], corpus)
	}
	names, kinds := programs(t, hooked)
	for i, name := range names {
		report, _ := hooked.run(t, "TestBuggy/"+name)
		require.Regexp(t, heading, report)
		fmt.Printf("| %s | %s | %s | %s | %s |\n", name, kinds[i], heading.FindStringSubmatch(report)[2],
			repetitions(t, plain[0], name), repetitions(t, plain[1], name))
	}
}

// repetitions returns the median of three counts of the plain runs up to the first that
// fails or hangs, or a dash if 5,000 pass.
func repetitions(t *testing.T, exe, name string) string {
	const never = 5001
	var counts []int
	for range 3 {
		ctx, cancel := context.WithCancel(t.Context())
		cmd := exec.CommandContext(ctx, exe, "-test.run=^TestRepeated$/^"+name+"$")
		progress := runCounter{hang: time.AfterFunc(time.Second, cancel)}
		cmd.Stdout, cmd.Env = &progress, append(cmd.Environ(), "GORACE=atexit_sleep_ms=0")
		if cmd.Run() == nil {
			progress.runs = never
		}
		progress.hang.Stop()
		cancel()
		counts = append(counts, progress.runs)
	}
	if slices.Sort(counts); counts[1] < never {
		return strconv.Itoa(counts[1])
	}
	return "-"
}

// A runCounter counts the runs that TestRepeated begins, and puts off hang at each.
type runCounter struct {
	runs int
	hang *time.Timer
}

func (c *runCounter) Write(p []byte) (int, error) {
	c.runs += strings.Count(string(p), "\x01")
	c.hang.Reset(time.Second)
	return len(p), nil
}
