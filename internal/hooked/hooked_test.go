package hooked

import (
	"bytes"
	"encoding/json"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func open(t *testing.T, env ...string) *Toolchain {
	if testing.Short() {
		t.Skip("runs the go command")
	}
	tc, err := Open(".", append(os.Environ(), env...))
	if err != nil && strings.Contains(err.Error(), "it has hooks for") {
		t.Skip(err)
	}
	require.NoError(t, err)
	t.Cleanup(tc.Close)
	return tc
}

func TestTheHooksFitAndMoveNoLine(t *testing.T) {
	tc := open(t)
	for name, text := range tc.files {
		_, err := parser.ParseFile(token.NewFileSet(), name, text, parser.SkipObjectResolution)
		require.NoError(t, err)
		assert.NotContains(t, string(text), `"`+modulePath, name)
		if original, err := os.ReadFile(filepath.Join(tc.goroot, "src", name)); err == nil && !strings.HasPrefix(name, "sync/atomic/doc") {
			assert.Equal(t, bytes.Count(original, []byte("\n")), bytes.Count(text, []byte("\n")), name)
			assert.NotEqual(t, original, text, name)
		}
	}
}

func TestAHookThatDoesNotFitIsRefused(t *testing.T) {
	src := fstest.MapFS{"a.go": {Data: []byte("func f() {\n}\nfunc g() {\n}\n")}}
	files, err := applyHooks(src, []hook{atStart("a.go", "f", "step()", 1)})
	require.NoError(t, err)
	assert.Equal(t, "func f() { step()\n}\nfunc g() {\n}\n", string(files["a.go"]))

	_, err = applyHooks(src, []hook{atStart("a.go", "h", "step()", 1)})
	require.ErrorContains(t, err, "a.go has 0 places like")
	_, err = applyHooks(src, []hook{atStart("a.go", "(f|g)", "step()", 1)})
	require.ErrorContains(t, err, "a.go has 2 places like")
	_, err = hookedFiles("go1.27rc1 X:nodwarf5", t.TempDir())
	require.ErrorContains(t, err, "its hooks do not fit go1.27rc1")
}

func TestAnUnknownVersionIsRefused(t *testing.T) {
	for _, version := range []string{"go1.28.0", "go1.25.3", "devel go1.28-abcdef"} {
		_, err := hookedFiles(version, "")
		require.EqualError(t, err, "it has hooks for Go 1.26 and 1.27, and this is "+version)
	}
}

func TestTheUsersFlagsAreAddedTo(t *testing.T) {
	theirs := filepath.Join(t.TempDir(), "theirs.json")
	require.NoError(t, os.WriteFile(theirs, []byte(`{"Replace": {"a.go": "b.go"}}`), 0o600))
	cmd, err := open(t, "GOFLAGS=-tags=a,b -gcflags=-l").Command("build", Flags{Overlay: theirs, Gcflags: []string{"p=-N"}}, "./x")
	require.NoError(t, err)
	assert.Equal(t, []string{
		"-tags=a,b,jthreads_hooked", "-gcflags=all= -d=ssa/intrinsics/off", "-gcflags=-l -d=ssa/intrinsics/off",
		"-gcflags=p=-N -d=ssa/intrinsics/off", "-gcflags=std=", "-trimpath=false", "./x",
	}, cmd.Args[3:])

	text, err := os.ReadFile(strings.TrimPrefix(cmd.Args[2], "-overlay="))
	require.NoError(t, err)
	var merged overlayFile
	require.NoError(t, json.Unmarshal(text, &merged))
	assert.Equal(t, "b.go", merged.Replace["a.go"])
}

func TestATwinIsBuiltAsItsOriginalWas(t *testing.T) {
	flags, args, env := settings(&debug.BuildInfo{Settings: []debug.BuildSetting{
		{Key: "-buildmode", Value: "exe"}, {Key: "-race", Value: "true"}, {Key: "-tags", Value: "a,b"},
		{Key: "-ldflags", Value: "-X a.b=c"}, {Key: "CGO_ENABLED", Value: "1"}, {Key: "GOARCH", Value: "386"}, {Key: "vcs", Value: "git"},
	}})
	assert.Equal(t, Flags{Tags: "a,b"}, flags)
	assert.Equal(t, []string{"-race=true", "-ldflags=-X a.b=c"}, args)
	assert.Equal(t, []string{"CGO_ENABLED=1", "GOARCH=386"}, env)
}
