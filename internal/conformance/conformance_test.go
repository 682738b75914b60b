package conformance

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/jthreads/jthreads/internal/testkit/harsh"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(harsh.Tests(m)) }

func TestEveryScenarioMatchesHotSpot(t *testing.T) {
	files, err := filepath.Glob("testdata/scenarios/*.scn")
	require.NoError(t, err)
	count := 0
	for _, file := range files {
		text, err := os.ReadFile(file)
		require.NoError(t, err)
		scenarios, err := parseScenarios(string(text))
		require.NoError(t, err, file)
		count += len(scenarios)
		for _, s := range scenarios {
			t.Run(s.name, func(t *testing.T) {
				require.NotEmpty(t, s.steps)
				synctest.Test(t, func(t *testing.T) { require.NoError(t, play(s), file) })
			})
		}
	}
	assert.Equal(t, 173, count)
}

const sample = `scenario sample
threads a
main start a     => a=0x5   | main:ok
a lock m, wait m => a=0x191 | a:ok
main interrupt a => a=0x5   | main:ok a:interrupted
a unlock m, exit => a=0x2   | a:ok,ok
`

func TestRunnerRejectsAWrongRecord(t *testing.T) {
	for name, tc := range map[string]struct{ right, wrong, complaint string }{
		"word":            {"a=0x191", "a=0x1a1", "line 4: a lock m, wait m"},
		"flag":            {"a=0x2 ", "a=0x2!", "line 6: a unlock m, exit"},
		"result":          {"a:interrupted", "a:ok", "jthreads: a=0x5 | main:ok a:interrupted"},
		"missing result":  {"a:ok,ok", "a:ok", "line 6"},
		"unknown command": {"unlock m", "unlatch m", `unknown command "unlatch"`},
		"ended actor":     {"a:ok,ok\n", "a:ok,ok\na exit => a=0x2 | a:ok", "line 7: a is not idle"},
	} {
		t.Run(name, func(t *testing.T) {
			right, err := parseScenarios(sample)
			require.NoError(t, err)
			wrong, err := parseScenarios(strings.Replace(sample, tc.right, tc.wrong, 1))
			require.NoError(t, err)
			synctest.Test(t, func(t *testing.T) {
				require.NoError(t, play(right[0]))
				require.ErrorContains(t, play(wrong[0]), tc.complaint)
			})
		})
	}
}

func TestStepThatWasNeverRecordedIsRejected(t *testing.T) {
	_, err := parseScenarios(sample + "main status a\n")
	require.ErrorContains(t, err, `line 7: "main status a"`)
}
