package hooked

import (
	"bytes"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

//go:embed _goroot child/*.go engine/*.go report/*.go search/*.go
var sources embed.FS

// The import path of the packages below this one, here and in the standard library.
const (
	modulePath   = "github.com/jthreads/jthreads/internal/hooked/"
	standardPath = "internal/jexplore/"
)

// An overlay holds the contents of files, by their paths under GOROOT/src.
type overlay map[string][]byte

// applyHooks returns the files of src that hooks change.
func applyHooks(src fs.FS, hooks []hook) (overlay, error) {
	o := overlay{}
	for _, h := range hooks {
		text, ok := o[h.file]
		if !ok {
			var err error
			if text, err = fs.ReadFile(src, h.file); err != nil {
				return nil, err
			}
		}
		pattern := regexp.MustCompile("(?m)" + h.pattern)
		if n := len(pattern.FindAllIndex(text, -1)); n != h.count {
			return nil, fmt.Errorf("%s has %d places like %#q, and should have %d", h.file, n, h.pattern, h.count)
		}
		o[h.file] = pattern.ReplaceAll(text, []byte(h.replace))
	}
	return o, nil
}

// addSources adds the files that are ours.
func (o overlay) addSources() error {
	return fs.WalkDir(sources, ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() || strings.HasSuffix(name, "_test.go") {
			return err
		}
		target, ok := strings.CutPrefix(name, "_goroot/")
		if !ok {
			target = standardPath + name
		}
		text, err := sources.ReadFile(name)
		o[target] = bytes.ReplaceAll(text, []byte(modulePath), []byte(standardPath))
		return err
	})
}

// overlayFile is the format of the go command's -overlay.
type overlayFile struct{ Replace map[string]string }

// write puts o in dir, and returns the file for the go command's -overlay. That has
// also the entries of the file named by also, unless that is "".
func (o overlay) write(dir, goroot, also string) (string, error) {
	index := overlayFile{map[string]string{}}
	if also != "" {
		text, err := os.ReadFile(also)
		if err != nil {
			return "", err
		}
		if err := json.Unmarshal(text, &index); err != nil {
			return "", fmt.Errorf("%s: %w", also, err)
		}
	}
	for name, text := range o {
		file := filepath.Join(dir, strconv.Itoa(len(index.Replace))+".go")
		if err := os.WriteFile(file, text, 0o666); err != nil {
			return "", err
		}
		index.Replace[filepath.Join(goroot, "src", name)] = file
	}
	text, err := json.Marshal(index)
	if err != nil {
		return "", err
	}
	file := filepath.Join(dir, "overlay.json")
	return file, os.WriteFile(file, text, 0o666)
}
