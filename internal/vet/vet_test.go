package vet

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"
	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/jthreads/jthreads/internal/race"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// All the checks run on all the files, so each file is also correct code to the
// checks that it is not about.
func TestChecksReportEachFaultAndNothingElse(t *testing.T) {
	if testing.Short() || race.Enabled {
		t.Skip("type-checks much of the standard library, and starts no goroutine of its own")
	}
	all := &analysis.Analyzer{Name: "all", Doc: "every check", Run: func(pass *analysis.Pass) (any, error) {
		for _, c := range Checks {
			if _, err := c.Run(pass); err != nil {
				return nil, err
			}
		}
		return nil, nil
	}}
	for _, c := range Checks {
		all.Requires = append(all.Requires, c.Requires...)
	}
	module, err := filepath.Abs("../..")
	require.NoError(t, err)
	analysistest.Run(t, module, all, "./internal/vet/testdata/uses")
}
