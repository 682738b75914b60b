package explore_test

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const module = "github.com/jthreads/jthreads"

var toolchain = flag.String("toolchain", "go1.27.3", "a version of Go that is not installed, and so runs from the module cache")

// TestAnotherModuleWithADownloadedToolchain has a vendored copy of this module, and
// nothing else of this checkout.
func TestAnotherModuleWithADownloadedToolchain(t *testing.T) {
	needLong(t)
	root, err := filepath.Abs("../..")
	require.NoError(t, err)
	user := shell{t.TempDir(), []string{"GOTOOLCHAIN=" + *toolchain, "GOWORK=off", "GOFLAGS="}}
	require.NoError(t, os.CopyFS(user.dir, os.DirFS("testdata/user")))
	sums, err := os.ReadFile(filepath.Join(root, "go.sum"))
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(user.dir, "go.sum"), sums, 0o600))
	user.run(t, "go", "mod", "init", "user")
	user.run(t, "go", "mod", "edit", "-require="+module+"@v0.0.0", "-replace="+module+"="+root, "-tool="+module+"/cmd/jexplore")
	user.run(t, "go", "list", "-mod=mod", "-tags=tagged", "-deps", "-test", "./...", "tool")
	user.run(t, "go", "mod", "vendor")

	results := user.results(t, "go", "test", "-json", "-tags=tagged", "./...")
	assert.Equal(t, "pass", results["TestUnedited"].action, "synctest.Test runs as usual")
	assert.Contains(t, results["TestTagged"].output, " go test -tags=tagged -run '^TestTagged$' user\n")
	assert.Contains(t, results["TestTagged"].output, "waiting for ann to end")
	user.requireCommandRepeats(t, results["TestTagged"].output)

	results = user.results(t, "go", "tool", "jexplore", "-json", "-schedules", "50", "./...")
	assert.NotContains(t, results, "TestTagged")
	assert.Contains(t, results["TestCorrect"].output, "no finding in 50 schedules")
	assert.Equal(t, "pass", results["TestCorrect"].action)
	assert.Contains(t, results["TestUnedited"].output, "an update was lost")
	assert.Contains(t, results["TestUnedited"].output, " go tool jexplore -run '^TestUnedited$' user/plain\n")
	user.requireCommandRepeats(t, results["TestUnedited"].output)
}

func TestCasesWithADownloadedToolchain(t *testing.T) {
	needLong(t)
	checkCases(t, shell{env: []string{"GOTOOLCHAIN=" + *toolchain}}, slowCases)
}
