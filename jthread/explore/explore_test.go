package explore_test

import (
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/race"
	"github.com/jthreads/jthreads/jthread/explore"
)

// TestTheManualsExample is the one test that go test ./... makes of the hooked build.
func TestTheManualsExample(t *testing.T) {
	if testing.Short() || race.Enabled || runtime.GOOS == "windows" {
		t.Skip("builds the standard library again, and needs sh")
	}
	report, err := shell{}.try(t, "go", "test", "./testdata/bank")
	if strings.Contains(report, "it has hooks for") {
		t.Skip(report)
	}
	require.Error(t, err, report)
	shell{}.requireCommandRepeats(t, report)

	for _, page := range []string{"README.md", "docs/exploring.md"} {
		manual, err := os.ReadFile(filepath.Join("../..", page))
		require.NoError(t, err)
		assert.Equal(t, story(t, string(manual)), story(t, report), page)
	}
}

func TestMisuseIsRefused(t *testing.T) {
	assert.PanicsWithValue(t, "explore: Schedules(0): the number must be positive", func() { explore.Schedules(0) })
	assert.PanicsWithValue(t, "explore: Exhaustive(-1): the bound must not be negative", func() { explore.Exhaustive(-1) })
	assert.PanicsWithValue(t, "explore: Test: the body is nil", func() { explore.Test(t, nil) })
	synctest.Test(t, func(t *testing.T) {
		assert.PanicsWithValue(t, "explore: a test cannot be explored from within a synctest bubble", func() {
			explore.Test(t, func(*testing.T) {})
		})
	})
}

func TestWithoutAToolchainItFailsOrSkips(t *testing.T) {
	needLong(t)
	exe := filepath.Join(t.TempDir(), "bank.test")
	shell{}.run(t, "go", "test", "-c", "-o", exe, "./testdata/bank")

	out, err := shell{env: []string{"PATH="}}.try(t, exe)
	require.Error(t, err)
	assert.Contains(t, out, "explore: cannot explore: it needs the Go toolchain")
	out = shell{env: []string{"PATH=", "JTHREADS_EXPLORE=skip"}}.run(t, exe, "-test.v")
	assert.Contains(t, out, "--- SKIP: TestTransfer")

	// With one, the variable changes nothing, and the binary may be run anywhere.
	out, _ = shell{t.TempDir(), []string{"JTHREADS_EXPLORE=skip"}}.try(t, exe)
	assert.Contains(t, out, "explore: deadlock after")
}

// expected is how each test of testdata/cases ends, and patterns for what it prints. Those
// that are not listed pass.
var expected = map[string][]string{
	"TestFailure":                    {"fail", `failure after`, `findings_test.go:\d+: an update was lost`, `Int32.Load .*\n.* preempted`},
	"TestFailureOfOuterT":            {"fail", `failure after`, `an update was lost`},
	"TestFailureInCleanup":           {"fail", `failure after`},
	"TestFailureComesBeforeDeadlock": {"fail", `failure after 1 `},
	"TestPanicComesBeforeFailure":    {"fail", `panic after 1 `, `panic: first`},
	"TestSecondCallFails":            {"fail", `no finding in 3 schedules`, `failure after`},
	"TestSubtests":                   {"fail"},
	"TestSubtests/it's_(a+b)/2":      {"fail", `failure after`},
	"TestPanicOfThread":              {"fail", `panic after`, `panic: boom`, `\| "two\\nlines" +\|`},
	"TestPanicOfTask":                {"fail", `panic after`, `\| pool-1-thread-1 +\|`, `findings_test.go:\d+ PANICS`},
	"TestPanicOfTimer":               {"fail", `panic after`, `panic: file already closed`, `1s passes`, `\| timer 1 +\|`, `findings_test.go:\d+ time.Sleep`},
	"TestFatalMisuse":                {"fail", `panic after`, `fatal error: sync: unlock of unlocked mutex`, `findings_test.go:\d+ PANICS`},
	"TestDeadlockAcrossKindsOfLock": {
		"fail", `deadlock after`,
		`body is blocked in Mutex.Lock at \S+, waiting for a lock that ann holds \(taken at \S+\)`,
		`ann is WAITING in ReentrantLock.Lock at \S+, waiting for a ReentrantLock that body holds`,
	},
	"TestDeadlockOfReaderAndWriter":      {"fail", `deadlock after`, `body is .* RWMutex.RLock .* goroutine 1 holds`, `goroutine 1 is .* body holds`},
	"TestDeadlockBesideTicker":           {"fail", `deadlock after`, `that it holds itself`, `steps repeat`},
	"TestDeadlockOnEndedOwner":           {"fail", `deadlock after`, `WAITING for careless`, `that careless held when it ended`},
	"TestDeadlockOnReadHold":             {"fail", `deadlock after`, `writer is WAITING in ReentrantRWLock.Lock, waiting for a ReentrantRWLock that readers hold\.`},
	"TestLeakOfPool":                     {"fail", `leak after`, `pool-1-thread-1 is WAITING for work`},
	"TestDeadlockInIterator":             {"fail", `deadlock after`, `body is blocked in receive`},
	"TestLeakOfSleeper":                  {"fail", `leak after`, `sleeper is TIMED_WAITING in jthread.Sleep`},
	"TestLivelock":                       {"fail", `livelock after`, `after 500000 steps`, `body is still running at`},
	"TestNondeterminism":                 {"fail", `nondeterminism after 4 `, `the fifth run`},
	"TestNondeterminismWhileEnumerating": {"fail", `nondeterminism after`},
	"TestFailureAfterLazyInitialisation": {"fail", `failure after`},
	"TestMapOrder":                       {"fail", `failure after`},
	"TestRandom":                         {"fail", `failure after`},
	"TestWithinOnePreemption":            {"fail", `failure after`},
	"TestRealIO":                         {"fail", `body has waited 5s for real I/O at findings_test.go:\d+`},
	"TestNoStep":                         {"fail", `body has run for 5s without reaching a step at findings_test.go:\d+`},
	"TestExit":                           {"fail", `last words`, `ended: exit status 3`},
	"TestBudgetRunsOut":                  {"fail", `Exhaustive\(2\) needs more than Schedules\(2\)`},
	"TestSkip":                           {"skip", `not today`},
	"TestEnumeratesOrders":               {"pass", `outcomes \[aabb abab abba baab baba bbaa\]`},
	"TestEnumeratesCases":                {"pass", `outcomes \[closed sent\]`, `all 2 schedules`},
	"TestEnumeratesLateTimers":           {"pass", `outcomes \[true\]`},
	"TestEnumeratesEarlyTimers":          {"pass", `outcomes \[false true\]`},
	"TestEnumeratesCallsAsSteps":         {"pass", `outcomes \[0 1 2\]`},
	"TestEnumeratesTasks":                {"pass", `outcomes \[0 1 2 3`},
	"TestCountsSchedules":                {"pass", `runs 8\n`},
}

// checkCases runs testdata/cases with plain go test, and replays its findings.
func checkCases(t *testing.T, s shell, skip string, flags ...string) map[string]result {
	command := []string{"go", "test", "-json", "-count=1", "-skip=" + skip, "./testdata/cases"}
	if skip == slowCases {
		command = append(command, "-short")
	}
	results := s.results(t, append(command, flags...)...)
	// A downloaded toolchain is linked anew for this build, and its cached files are not.
	twin := build(t, s, "./testdata/cases", flags...)
	for name := range expected {
		if !regexp.MustCompile(skip).MatchString(name) {
			assert.Contains(t, results, name)
		}
	}
	for name, got := range results {
		t.Run(name, func(t *testing.T) {
			want := expected[name]
			if name == "TestRace" && len(flags) > 0 {
				want = []string{"fail", `race after`, `WARNING: DATA RACE`, `RACES`}
			} else if want == nil {
				want = []string{"pass"}
			}
			require.Equal(t, want[0], got.action, got.output)
			for _, pattern := range want[1:] {
				assert.Regexp(t, pattern, got.output)
			}
			assert.NotContains(t, got.output, "went on after a finding")
			if kind := heading.FindStringSubmatch(got.output); kind != nil && kind[1] == "nondeterminism" {
				assert.NotRegexp(t, replayLine, got.output)
			} else if kind != nil {
				twin.requireTokenRepeats(t, name, got.output)
			}
		})
	}
	return results
}

// slowCases take seconds each, and are the same in every build.
const slowCases = "Speed|RealIO|NoStep|Livelock|BesideTicker|CorrectExhaustively|LongPipeline"

func TestCases(t *testing.T) {
	needLong(t)
	results := checkCases(t, shell{}, "Speed")
	shell{}.requireCommandRepeats(t, results["TestSubtests/it's_(a+b)/2"].output)

	drew := func(test string) string {
		return regexp.MustCompile(`drew \d+`).FindString(results["TestSeeds/"+test].output)
	}
	assert.Equal(t, drew("#00"), drew("#01"))
	assert.NotEqual(t, drew("#00"), drew("#02"))

	twin, token := build(t, shell{}, "./testdata/cases"), replayLine.FindStringSubmatch(results["TestFailure"].output)[1]
	out, err := twin.run(t, "TestCountsSchedules", token)
	require.NoError(t, err)
	assert.Contains(t, out, "runs 8\n", "another test's token is ignored")
	out, err = twin.run(t, "TestFailure", token[:len(token)-3])
	require.Error(t, err)
	assert.Contains(t, out, "it is no token")
}

func TestCasesWithTheRaceDetector(t *testing.T) {
	needMore(t)
	results := checkCases(t, shell{}, slowCases, "-race")
	assert.Contains(t, results["TestRace"].output, " go test -race -run ")
}

func TestCasesOn32Bits(t *testing.T) {
	needMore(t)
	if runtime.GOARCH != "amd64" || runtime.GOOS != "linux" {
		t.Skip("needs linux/amd64")
	}
	checkCases(t, shell{env: []string{"GOARCH=386"}}, slowCases)
}
