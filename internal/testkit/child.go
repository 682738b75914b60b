package testkit

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/race"
)

const childVariable = "JTHREADS_TEST_CHILD"

// InChild runs t again in a process of its own, where it calls program and ends
// the test. Here it returns that process's output and how it exited.
// It skips under -short, which is how tests run on an emulator that cannot start one.
func InChild(t *testing.T, program func()) (output string, err error) {
	t.Helper()
	if testing.Short() {
		t.Skip("runs a child process")
	}
	return inChild(t, program)
}

func inChild(t *testing.T, program func()) (output string, err error) {
	t.Helper()
	if os.Getenv(childVariable) == t.Name() {
		program()
		t.SkipNow()
	}
	pattern := "^" + strings.ReplaceAll(regexp.QuoteMeta(t.Name()), "/", "$/^") + "$"
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run="+pattern, "-test.timeout="+patience.String())
	cmd.Env = append(os.Environ(), childVariable+"="+t.Name(), "GORACE=atexit_sleep_ms=0")
	out, err := cmd.CombinedOutput()
	return string(out), err
}

// RaceReported checks that the race detector reports a race in program, and
// none in the library. It skips the test in a build without the detector.
func RaceReported(t *testing.T, program func()) {
	t.Helper()
	if !race.Enabled {
		t.Skip("needs -race")
	}
	out, err := inChild(t, program)
	require.Error(t, err, out)
	accesses := racingAccess.FindAllStringSubmatch(out, -1)
	require.NotEmpty(t, accesses, "no race was reported:\n%s", out)
	for _, access := range accesses {
		require.True(t, strings.HasSuffix(access[1], "_test.go"), "a race outside the test's code:\n%s", out)
	}
}

// racingAccess captures the file of each access in a race report.
var racingAccess = regexp.MustCompile(`(?i)(?:read|write) at 0x[0-9a-f]+ by .*\n.*\n\s+(.*\.\w+):\d+`)
