package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/pprof/profile"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/jthreads/jthreads/jthread/jthreadtest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestEachToolFindsTheAuditLog(t *testing.T) {
	const culprit = "(*auditLog).record"
	var out strings.Builder
	dir := t.TempDir()
	jthreadtest.Run(t, func() { require.NoError(t, run(&out, dir)) })
	read := func(name string) []byte {
		data, err := os.ReadFile(filepath.Join(dir, name))
		require.NoError(t, err)
		return data
	}

	assert.Regexp(t, `^(worker-\d was BLOCKED [1-9].*\n){8}$`, out.String())
	_, table, _ := strings.Cut(string(read("threads.html")), "<tbody>")
	firstRow, _, _ := strings.Cut(table, "</b>")
	assert.Contains(t, firstRow, culprit)
	assert.Contains(t, string(read("threads.json")), culprit)

	for _, name := range []string{"waits.pprof", "mutex.pprof"} {
		p, err := profile.ParseData(read(name))
		require.NoError(t, err)
		delay := map[bool]int64{}
		for _, s := range p.Sample {
			var functions string
			for _, l := range s.Location {
				for _, line := range l.Line {
					functions += line.Function.Name
				}
			}
			if strings.Contains(functions, "Lock") || strings.Contains(functions, "Unlock") {
				delay[strings.Contains(functions, culprit)] += s.Value[1]
			}
		}
		assert.Greater(t, delay[true], delay[false], name)
	}
}
