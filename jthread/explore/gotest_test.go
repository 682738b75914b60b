package explore_test

import (
	"encoding/json"
	"flag"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// These tests run the go command on the packages in testdata, and read what users would.

var (
	long = flag.Bool("long", false, "run the tests that need several builds of the standard library")
	more = flag.Bool("more", false, "run the tests and measurements that take minutes")
)

func needMore(t *testing.T) {
	if !*more {
		t.Skip("needs -more")
	}
}

func needLong(t *testing.T) {
	if !*long {
		t.Skip("needs -long")
	}
	t.Parallel()
}

// A shell runs commands in a directory, with additions to the environment.
type shell struct {
	dir string
	env []string
}

// try returns what a command prints.
func (s shell) try(t *testing.T, name string, args ...string) (string, error) {
	cmd := exec.CommandContext(t.Context(), name, args...)
	cmd.Dir = s.dir
	cmd.Env = append(cmd.Environ(), s.env...)
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func (s shell) run(t *testing.T, name string, args ...string) string {
	t.Helper()
	out, err := s.try(t, name, args...)
	require.NoError(t, err, out)
	return out
}

// A result is how a test ended.
type result struct{ action, output string }

// results runs go test -json or its like, and returns the results by test.
func (s shell) results(t *testing.T, command ...string) map[string]result {
	t.Helper()
	out, _ := s.try(t, command[0], command[1:]...)
	results := map[string]result{}
	for line := range strings.Lines(out) {
		var event struct{ Action, Test, Output string }
		if json.Unmarshal([]byte(line), &event) != nil || event.Test == "" {
			continue
		}
		r := results[event.Test]
		if r.output += event.Output; event.Output == "" {
			r.action = event.Action
		}
		results[event.Test] = r
	}
	require.NotEmpty(t, results, out)
	return results
}

var (
	heading    = regexp.MustCompile(`(?m)^\s*explore: (\w+) after (\d+) schedules$`)
	replayLine = regexp.MustCompile(`(?m)^\s*(JTHREADS_REPLAY=[\w-]+) (go .*)$`)
	internals  = regexp.MustCompile(`internal|runtime\.[a-z]|jexplore/|a call of jthreads|\.func\d+ +\|`)
)

// story returns what lies between a report's heading and its command.
func story(t *testing.T, report string) string {
	t.Helper()
	from, to := heading.FindStringIndex(report), replayLine.FindStringIndex(report)
	require.NotNil(t, from, report)
	require.NotNil(t, to, report)
	return strings.TrimSpace(regexp.MustCompile(`(?m)^ +`).ReplaceAllString(report[from[1]:to[0]], ""))
}

// requireRepeats checks that again, the output of a replay, tells the story of report.
func requireRepeats(t *testing.T, report, again string) {
	t.Helper()
	require.Contains(t, again, "explore: "+heading.FindStringSubmatch(report)[1]+" after 1 schedules\n")
	require.Equal(t, story(t, report), story(t, again))
	require.NotRegexp(t, internals, story(t, report))
}

// requireCommandRepeats runs the command in report.
func (s shell) requireCommandRepeats(t *testing.T, report string) {
	t.Helper()
	again, err := s.try(t, "sh", "-c", replayLine.FindString(report))
	require.Error(t, err, again)
	requireRepeats(t, report, again)
}

// A binary is a package of testdata, built by jexplore. To replay with it needs no build.
type binary string

func build(t *testing.T, s shell, pkg string, flags ...string) binary {
	exe := t.TempDir() + "/hooked.test"
	s.run(t, "go", append([]string{"run", "../../cmd/jexplore", "-c", "-o", exe, pkg}, flags...)...)
	return binary(exe)
}

// run runs one test in a process of its own.
func (b binary) run(t *testing.T, test string, env ...string) (string, error) {
	pattern := "^" + strings.ReplaceAll(regexp.QuoteMeta(test), "/", "$/^") + "$"
	return shell{env: append(env, "GORACE=atexit_sleep_ms=0")}.try(t, string(b), "-test.v", "-test.run="+pattern)
}

func (b binary) requireTokenRepeats(t *testing.T, test, report string) {
	t.Helper()
	token := replayLine.FindStringSubmatch(report)
	require.NotNil(t, token, report)
	again, err := b.run(t, test, token[1], "GOMAXPROCS=3")
	require.Error(t, err, again)
	requireRepeats(t, report, again)
}
