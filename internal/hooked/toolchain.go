package hooked

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"go/version"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// A Toolchain is a go command with the hooks laid over its standard library.
type Toolchain struct {
	Version string // such as go1.26.8

	dir     string   // where commands run
	env     []string // theirs
	goflags []string // from GOFLAGS
	temp    string
	goroot  string
	files   overlay
}

// Open hooks the toolchain that the go command on PATH would use in dir, with the
// environment env. The caller must call Close.
func Open(dir string, env []string) (*Toolchain, error) {
	cmd := exec.Command("go", "env", "-json", "GOROOT", "GOVERSION", "GOMODCACHE", "GOFLAGS")
	cmd.Dir, cmd.Env = dir, env
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return nil, fmt.Errorf("the Go toolchain does not work: go env: %w\n%s", err, exit.Stderr)
	} else if err != nil {
		return nil, fmt.Errorf("it needs the Go toolchain, to build the test with its hooks: %w", err)
	}
	var found struct{ GOROOT, GOVERSION, GOMODCACHE, GOFLAGS string }
	if err := json.Unmarshal(out, &found); err != nil {
		return nil, fmt.Errorf("go env: %w", err)
	}

	tc := &Toolchain{Version: found.GOVERSION, dir: dir, env: env, goflags: strings.Fields(found.GOFLAGS), goroot: found.GOROOT}
	if tc.files, err = hookedFiles(tc.Version, tc.goroot); err != nil {
		return nil, err
	}
	if tc.temp, err = os.MkdirTemp("", "jexplore"); err != nil {
		return nil, err
	}
	// The go command refuses an overlay of the module cache, which is where it keeps
	// the toolchains that it downloads. It does not follow a link to there.
	if rel, err := filepath.Rel(found.GOMODCACHE, tc.goroot); err == nil && filepath.IsLocal(rel) {
		tc.goroot = filepath.Join(tc.temp, "go")
		if err := os.Symlink(found.GOROOT, tc.goroot); err != nil {
			tc.Close()
			return nil, fmt.Errorf("a downloaded toolchain can be hooked only through a link: %w", err)
		}
	}
	return tc, nil
}

// hookedFiles returns the overlay for a version of Go.
func hookedFiles(goVersion, goroot string) (overlay, error) {
	all := hooks(version.Lang(release(goVersion)))
	if all == nil {
		return nil, fmt.Errorf("it has hooks for Go 1.26 and 1.27, and this is %s", goVersion)
	}
	files, err := applyHooks(os.DirFS(filepath.Join(goroot, "src")), all)
	if err != nil {
		return nil, fmt.Errorf("its hooks do not fit %s in %s: %w", goVersion, goroot, err)
	}
	return files, files.addSources()
}

// release returns a version of Go without the experiments that may follow it.
func release(goVersion string) string {
	if i := strings.IndexAny(goVersion, " -"); i >= 0 {
		return goVersion[:i]
	}
	return goVersion
}

// Close removes the overlay.
func (tc *Toolchain) Close() { _ = os.RemoveAll(tc.temp) }

// CopyTo makes dir, which must not exist, a GOROOT with the hooks in its own files.
func (tc *Toolchain) CopyTo(dir string) error {
	if err := os.CopyFS(dir, os.DirFS(tc.goroot)); err != nil {
		return err
	}
	for name, text := range tc.files {
		file := filepath.Join(dir, "src", name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o777), os.WriteFile(file, text, 0o666)); err != nil {
			return err
		}
	}
	return nil
}

// Flags are the flags of the go command to which a hooked build must add.
type Flags struct {
	Tags    string
	Overlay string
	Gcflags []string
}

// Take reports whether the flag called name is one of f's, and if so sets it.
func (f *Flags) Take(name, value string) bool {
	switch name {
	case "tags":
		f.Tags = value
	case "overlay":
		f.Overlay = value
	case "gcflags":
		f.Gcflags = append(f.Gcflags, value)
	default:
		return false
	}
	return true
}

// Command returns a command such as go test, with the hooks, flags and then args.
func (tc *Toolchain) Command(verb string, flags Flags, args ...string) (*exec.Cmd, error) {
	flags = flags.over(tc.goflags)
	if flags.Overlay != "" && !filepath.IsAbs(flags.Overlay) {
		flags.Overlay = filepath.Join(tc.dir, flags.Overlay)
	}
	overlay, err := tc.files.write(tc.temp, tc.goroot, flags.Overlay)
	if err != nil {
		return nil, err
	}
	tags := strings.FieldsFunc(flags.Tags, func(r rune) bool { return r == ',' || r == ' ' })
	own := []string{verb, "-overlay=" + overlay, "-tags=" + strings.Join(append(tags, "jthreads_hooked"), ",")}
	// For each package the last pattern that matches is the only one that counts.
	for _, gcflags := range append([]string{"all="}, flags.Gcflags...) {
		own = append(own, "-gcflags="+strings.TrimSpace(gcflags+" -d=ssa/intrinsics/off"))
	}
	// Files are told apart by their paths. Vet would only analyse the library again.
	own = append(own, "-gcflags=std=", "-trimpath=false")
	if verb == "test" {
		own = append(own, "-vet=off")
	}

	name := "go"
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	cmd := exec.Command(filepath.Join(tc.goroot, "bin", name), append(own, args...)...)
	cmd.Dir = tc.dir
	cmd.Env = append(slices.Clip(tc.env), "GOROOT="+tc.goroot, "GOTOOLCHAIN=local")
	return cmd, nil
}

// over returns f with goflags as its defaults, as the go command would have it.
func (f Flags) over(goflags []string) Flags {
	var all Flags
	for _, flag := range goflags {
		name, value, _ := strings.Cut(strings.TrimLeft(flag, "-"), "=")
		all.Take(name, value)
	}
	return Flags{cmp.Or(f.Tags, all.Tags), cmp.Or(f.Overlay, all.Overlay), append(all.Gcflags, f.Gcflags...)}
}
