package hooked

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/jthreads/jthreads/internal/hooked/child"
)

// Twin returns the path of a binary that is this test binary with the hooks. The first
// call builds it, and must be made by a test.
func Twin() (string, error) { return twin() }

var twin = sync.OnceValues(buildTwin)

func buildTwin() (string, error) {
	build, ok := debug.ReadBuildInfo()
	if !ok {
		return "", errors.New("this binary does not say how it was built")
	}
	flags, args, env := settings(build)
	tc, err := Open(testDir(), slices.Concat(child.Env, env))
	if err != nil {
		return "", err
	}
	defer tc.Close()
	if release(tc.Version) != release(runtime.Version()) {
		return "", fmt.Errorf("this test was built by %s, but the go command on PATH is %s", runtime.Version(), tc.Version)
	}

	// Beside this binary, go test removes it. Others may be running an earlier build of it.
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	exe := filepath.Join(filepath.Dir(self), "hooked."+filepath.Base(self))
	fresh := exe + "." + strconv.Itoa(os.Getpid())
	cmd, err := tc.Command("test", flags, append(args, "-c", "-o", fresh, ".")...)
	if err != nil {
		return "", err
	}
	defer time.AfterFunc(2*time.Second, func() { fmt.Fprintln(os.Stderr, "explore: "+Building) }).Stop()
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building the test with its hooks: %w\n%s", err, out)
	}
	return exe, os.Rename(fresh, exe)
}

// Building is what users are told of a build.
const Building = "building on a standard library with hooks, which takes a while the first time"

// settings returns the flags and environment with which a binary was built.
func settings(build *debug.BuildInfo) (flags Flags, args, env []string) {
	for _, s := range build.Settings {
		switch name, isFlag := strings.CutPrefix(s.Key, "-"); {
		case isFlag && flags.Take(name, s.Value):
		case slices.Contains([]string{"-race", "-msan", "-asan", "-ldflags", "-asmflags"}, s.Key):
			args = append(args, s.Key+"="+s.Value)
		case strings.HasPrefix(s.Key, "GO"), strings.HasPrefix(s.Key, "CGO_"):
			env = append(env, s.Key+"="+s.Value)
		}
	}
	return flags, args, env
}

// testDir returns the directory of the test that has called it. That is where go test
// begins, but a binary from go test -c may be run anywhere.
func testDir() string {
	dir, pcs := child.Dir, make([]uintptr, 256)
	for frames, more := runtime.CallersFrames(pcs[:runtime.Callers(0, pcs)]), true; more; {
		var f runtime.Frame
		if f, more = frames.Next(); strings.HasSuffix(f.File, "_test.go") && filepath.IsAbs(f.File) {
			dir = filepath.Dir(f.File)
		}
	}
	return dir
}
