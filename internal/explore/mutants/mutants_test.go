//go:build jthreads_explore

package mutants

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// apply returns the path of f's file, and its text with the fault in it.
func (f fault) apply(t *testing.T) (path, text string) {
	t.Helper()
	path, err := filepath.Abs(filepath.Join("..", "..", f.file))
	require.NoError(t, err)
	source, err := os.ReadFile(path)
	require.NoError(t, err)
	require.Equal(t, 1, strings.Count(string(source), f.old), "occurrences of %q in %s", f.old, f.file)
	return path, strings.Replace(string(source), f.old, f.new, 1)
}

// explore runs the scenarios that pattern matches.
func explore(t *testing.T, pattern string, flags ...string) (output string, err error) {
	args := append([]string{"test", "-tags=jthreads_explore", "-vet=off", "-count=1", "-timeout=3m", "-failfast", "-v"}, flags...)
	out, err := exec.CommandContext(t.Context(), "go", append(args, "-run=^("+pattern+")$", "..")...).CombinedOutput()
	return string(out), err
}

func TestEveryFaultStillApplies(t *testing.T) {
	for _, f := range faults {
		t.Run(f.name, func(t *testing.T) { f.apply(t) })
	}
}

// verdict matches a failing schedule, which a compiler's error or a hang is not.
var verdict = regexp.MustCompile(`failed: (?:\s*Error Trace:(?s:.*?)Error:)?\s*(.*)(?s:.*)replay: (\S+)`)

func TestEveryFaultIsCaught(t *testing.T) {
	if testing.Short() {
		t.Skip("builds the library once for each fault")
	}
	var scenarios []string
	for _, f := range faults {
		t.Run(f.name, func(t *testing.T) {
			scenarios = append(scenarios, f.scenario)
			t.Parallel()
			dir := t.TempDir()
			mutant, overlay := filepath.Join(dir, "mutant.go"), filepath.Join(dir, "overlay.json")
			path, text := f.apply(t)
			replace, err := json.Marshal(struct{ Replace map[string]string }{map[string]string{path: mutant}})
			require.NoError(t, err)
			require.NoError(t, os.WriteFile(mutant, []byte(text), 0o600))
			require.NoError(t, os.WriteFile(overlay, replace, 0o600))

			out, err := explore(t, f.scenario, "-overlay="+overlay)
			require.Error(t, err, "%s missed the fault:\n%s", f.scenario, out)
			caught := verdict.FindStringSubmatch(out)
			require.NotNil(t, caught, "no schedule failed, so the fault did not compile or hung:\n%s", out)
			t.Logf("%s: %s (%s)", f.scenario, caught[1], caught[2])
		})
	}
	out, err := explore(t, strings.Join(scenarios, "|"))
	require.NoError(t, err, "the scenarios must pass without a fault:\n%s", out)
}
