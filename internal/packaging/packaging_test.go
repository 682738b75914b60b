package packaging

import (
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"
)

const (
	module = "github.com/jthreads/jthreads"
	root   = "../.."
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// A shell runs commands in a directory, with additions to the environment.
type shell struct {
	t   *testing.T
	dir string
	env []string
}

func newShell(t *testing.T, dir string, env ...string) shell {
	if testing.Short() {
		t.Skip("runs the go command")
	}
	return shell{t, dir, env}
}

func (s shell) try(name string, args ...string) (stdout, stderr string, err error) {
	var diagnostics strings.Builder
	cmd := exec.CommandContext(s.t.Context(), name, args...)
	cmd.Dir, cmd.Stderr = s.dir, &diagnostics
	// Under a git hook, GIT_DIR and its like would point git at the real repository.
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(v string) bool { return strings.HasPrefix(v, "GIT_") })
	cmd.Env = append(cmd.Env, s.env...)
	out, err := cmd.Output()
	return strings.TrimSpace(string(out)), diagnostics.String(), err
}

func (s shell) run(name string, args ...string) string {
	s.t.Helper()
	stdout, stderr, err := s.try(name, args...)
	require.NoError(s.t, err, "%s %q:\n%s", name, args, stderr)
	return stdout
}

func fileURL(dir string) string {
	return (&url.URL{Scheme: "file", Path: path.Join("/", filepath.ToSlash(dir))}).String()
}

func TestGoGetFromGitNeedsNoReplaceAndNoCgo(t *testing.T) {
	checkout := newShell(t, root)
	checkout.run("go", "list", "-deps", "./jthread") // puts its dependencies in the module cache
	repository, user := t.TempDir(), t.TempDir()
	config := filepath.Join(t.TempDir(), "gitconfig")
	require.NoError(t, os.WriteFile(config, fmt.Appendf(nil,
		"[user]\nname = test\nemail = test@example.com\n[url %q]\ninsteadOf = https://%s\n",
		fileURL(repository), module), 0o600))
	env := []string{
		"GIT_CONFIG_GLOBAL=" + config, "GIT_CONFIG_NOSYSTEM=1", "GIT_ALLOW_PROTOCOL=file",
		// This module comes from git, and the others from the module cache.
		"GONOPROXY=" + module, "GOSUMDB=off",
		"GOPROXY=" + fileURL(filepath.Join(checkout.run("go", "env", "GOMODCACHE"), "cache", "download")),
		"GOMODCACHE=" + t.TempDir(), "GOFLAGS=-modcacherw", "GOWORK=off", "GOTOOLCHAIN=local", "CGO_ENABLED=0",
	}

	// A repository of its own has what is not committed yet, and can be tagged.
	tree, err := filepath.Abs(root)
	require.NoError(t, err)
	git := newShell(t, repository, env...)
	git.run("git", "init")
	git.run("git", "--work-tree="+tree, "add", "--all")
	git.run("git", "commit", "--message=snapshot")
	git.run("git", "tag", "v0.1.0")

	require.NoError(t, os.CopyFS(user, os.DirFS("testdata/user")))
	sh := newShell(t, user, env...)
	sh.run("go", "mod", "init", "example.com/user")
	sh.run("go", "get", module+"/jthread@v0.1.0")
	assert.Equal(t, "WAITING false\nTERMINATED true", sh.run("go", "run", "."))
	assert.Equal(t, module+" v0.1.0", sh.run("go", "list", "-m", module), "a replacement would be listed")
}

func TestCorePackagesLinkNoTestOrHTTPCode(t *testing.T) {
	for _, goos := range []string{"linux", "darwin", "windows"} {
		deps := strings.Fields(newShell(t, ".", "GOOS="+goos, "GOARCH=amd64").run("go", "list", "-deps", "./testdata/user"))
		assert.Subset(t, deps, []string{module + "/jthread", module + "/monitor", module + "/locksupport", module + "/status"})
		for _, dep := range deps {
			assert.NotRegexp(t, `^(testing|net/http|go\.uber\.org/goleak|github\.com/stretchr/testify|github\.com/google/pprof|golang\.org/x/tools|.*/management)(/|$)`, dep, goos)
		}
	}
}

func TestStatusDependsOnlyOnTheStandardLibrary(t *testing.T) {
	assert.Equal(t, module+"/status",
		newShell(t, root).run("go", "list", "-deps", "-f={{if not .Standard}}{{.ImportPath}}{{end}}", "./status"))
}

func TestVetReportsACopiedMonitor(t *testing.T) {
	_, stderr, err := newShell(t, ".").try("go", "vet", "./testdata/copied")
	require.Error(t, err)
	assert.Regexp(t, `deposit passes lock by value: .*monitor\.Monitor`, stderr)
	assert.Regexp(t, `assignment copies lock value to duplicate: .*monitor\.Monitor`, stderr)
}

func TestOnlyOneFileUsesLinkname(t *testing.T) {
	directive, tree := regexp.MustCompile(`(?m)^\s*//go:linkname`), os.DirFS(root)
	var checked []string
	require.NoError(t, fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && entry.Name()[0] == '.':
			return fs.SkipDir
		case name == "internal/hooked/_goroot":
			return fs.SkipDir // This and the hooks become part of the standard library.
		case path.Ext(name) != ".go", name == "internal/hooked/hooks.go":
			return nil
		}
		source, err := fs.ReadFile(tree, name)
		assert.Equal(t, name == "internal/gopark/gopark.go", directive.Match(source), name)
		checked = append(checked, name)
		return err
	}))
	assert.Contains(t, checked, "internal/goid/goid.go")
}

func TestGoStillSeesThatAllGoroutinesAreAsleep(t *testing.T) {
	for _, tags := range []string{"", "purego"} {
		_, stderr, err := newShell(t, ".").try("go", "run", "-tags="+tags, "./testdata/asleep")
		require.Error(t, err)
		assert.Contains(t, stderr, "all goroutines are asleep - deadlock!")
		assert.Equal(t, tags == "", strings.Contains(stderr, "/internal/gopark."), stderr)
	}
}
