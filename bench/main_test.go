package main

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/jthreads/jthreads/bench/internal/measure"
	"github.com/jthreads/jthreads/bench/internal/report"
	"github.com/jthreads/jthreads/bench/internal/workload"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func command(rows []row, args ...string) (status int, stdout, stderr string) {
	var out, errs strings.Builder
	status = run(args, rows, &out, &errs)
	return status, out.String(), errs.String()
}

// fakeRows have known results, and a limit of 1.5.
func fakeRows() []row {
	withRatio := func(name string, ratio float64) row {
		return row{name: name, measure: func(r *rig) error {
			r.report.Ratios = append(r.report.Ratios, report.Ratio{Name: name, Baseline: "peer", Ratio: ratio, Limit: 1.5})
			return nil
		}}
	}
	broken := row{name: "broken", measure: func(*rig) error { return errors.New("wrong count") }}
	return []row{broken, withRatio("fast", 1), withRatio("slow", 2)}
}

func TestBadCommandLineIsRefusedBeforeMeasuring(t *testing.T) {
	dir := t.TempDir()
	file := filepath.Join(dir, "out")
	for want, args := range map[string][]string{
		"not defined: -fast":            {"-fast"},
		"missing closing )":             {"-run", "("},
		`-run "nothing" matches no row`: {"-run", "nothing"},
		`unexpected argument "lock"`:    {"lock"},
		"-procs is 0":                   {"-procs", "0"},
		"-procs is 1025":                {"-procs", "1025"},
		"-runs is 0":                    {"-runs", "0"},
		"-time is -1s":                  {"-time", "-1s"},
		`invalid value "5" for flag`:    {"-time", "5"},
		"-svg: open":                    {"-svg", filepath.Join(dir, "missing", "chart.svg")},
		"-json and -markdown both name": {"-json", file, "-markdown", file},
	} {
		status, stdout, stderr := command(fakeRows(), args...)
		assert.Equal(t, exitUsage, status, want)
		assert.Empty(t, stdout, want)
		assert.Contains(t, stderr, want)
		assert.Equal(t, 1, strings.Count(stderr, "\n"), stderr)
	}
}

func TestExitStatus(t *testing.T) {
	for _, tc := range []struct {
		args   string
		status int
		stderr string
	}{
		{"-run slow", 0, "[1/1] slow\n"},
		{"-run fast -check", 0, "limits met: 1 of 1\n"},
		{"-run fast|slow -check", exitFailed, "limits missed: 1 of 2\n  slow: 2.000 times its baseline (peer), limit 1.5\n"},
		{"-run slow -check -procs 8", exitFailed, "no limit applies"},
		{"-run broken|fast -check", exitFailed, "broken: wrong count\n"},
	} {
		status, _, stderr := command(fakeRows(), strings.Fields(tc.args)...)
		assert.Equal(t, tc.status, status, tc.args)
		assert.Contains(t, stderr, tc.stderr)
	}
}

func TestRowThatFailsCostsNoOtherResult(t *testing.T) {
	_, stdout, _ := command(fakeRows())
	assert.Regexp(t, `(?s)fast.*slow`, stdout)
}

func TestHelpAndListMeasureNothing(t *testing.T) {
	for want, args := range map[string][]string{"-markdown file": {"-help"}, "broken": {"-list"}} {
		status, stdout, stderr := command(fakeRows(), args...)
		assert.Zero(t, status)
		assert.Contains(t, stdout, want)
		assert.Empty(t, stderr)
	}
}

func TestEveryRowCanBeChosenAlone(t *testing.T) {
	all := allRows()
	for _, r := range all {
		chosen, err := choose(all, regexp.MustCompile("^"+r.name+"$"))
		require.NoError(t, err)
		assert.Len(t, chosen, 1, r.name)
	}
}

func TestProcsHoldsWhileMeasuring(t *testing.T) {
	seen := 0
	command([]row{{measure: func(*rig) error {
		seen = runtime.GOMAXPROCS(0)
		return nil
	}}}, "-procs", "3")
	assert.Equal(t, 3, seen)
}

func TestRunWithoutAJDKSaysSoAndWritesEveryFile(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("JAVA_HOME", dir)
	read := func(name string) string {
		data, err := os.ReadFile(filepath.Join(dir, name))
		require.NoError(t, err)
		return string(data)
	}
	status, stdout, stderr := command(allRows(), "-run", "^(lock|size-monitor|latency-unpark)$", "-runs", "1", "-time", "1ms",
		"-json", filepath.Join(dir, "json"), "-svg", filepath.Join(dir, "svg"), "-markdown", filepath.Join(dir, "md"))
	require.Zero(t, status, stderr)
	assert.Contains(t, stderr, "[3/3] lock\n")
	assert.Contains(t, stdout, "HotSpot was skipped: no JDK was found")
	assert.Contains(t, read("md"), "| Lock, Unlock, uncontended | sync.Mutex |")
	assert.Contains(t, read("svg"), ">Lock, Unlock, uncontended<")

	var r report.Report
	require.NoError(t, json.Unmarshal([]byte(read("json")), &r))
	assert.Equal(t, []int{1, 1, 1, 0}, []int{len(r.Ratios), len(r.Figures), len(r.Latencies), len(r.HotSpot)})
	lock := r.Ratios[0]
	assert.InEpsilon(t, lock.Nanos/lock.BaselineNanos, lock.Ratio, 1e-9)
	assert.Equal(t, new(0), lock.MaxAllocs)
}

func TestHotSpotCanBeLeftOut(t *testing.T) {
	t.Setenv("JAVA_HOME", t.TempDir())
	status, stdout, stderr := command(allRows(), "-run", "^lock$", "-runs", "1", "-time", "1ms", "-hotspot=false")
	assert.Zero(t, status)
	assert.NotContains(t, stdout+stderr, "HotSpot")
}

func TestGrowthIsOurSlowdownOverTheBaselines(t *testing.T) {
	taking := func(d time.Duration) measure.Side {
		return measure.Side{Batch: 1, Run: func(m *measure.Meter, rounds int) { m.Record(d * time.Duration(rounds)) }}
	}
	r := rig{plan: measure.Plan{Runs: 3, Time: time.Millisecond}, report: new(report.Report)}
	require.NoError(t, r.compare(workload.Workload{Ours: taking(400), Baseline: taking(100), Smaller: []measure.Side{taking(100), taking(50)}}))
	assert.Equal(t, report.Slowdown{SmallNanos: 100, LargeNanos: 400, Factor: 4}, r.report.Growths[0].Ours)
	assert.Equal(t, report.Slowdown{SmallNanos: 50, LargeNanos: 100, Factor: 2}, r.report.Growths[0].Theirs)
}

func TestPortableRowComesFromAnotherBuild(t *testing.T) {
	if testing.Short() {
		t.Skip("builds this program again")
	}
	status, stdout, stderr := command(allRows(), "-run", "^portable-park$", "-runs", "1", "-time", "1ms")
	require.Zero(t, status, stderr)
	assert.Regexp(t, `-tags purego.*\n.*\n  portable-park +channels of one +\d`, stdout)
}
