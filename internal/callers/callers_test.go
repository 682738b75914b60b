package callers

import (
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"
	"pgregory.net/rapid"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// both returns the stack above it, as Capture and as the runtime see it.
func both() (*Stack, []uintptr) {
	pcs := make([]uintptr, maxDepth)
	return Capture(0), pcs[:runtime.Callers(2, pcs)]
}

type walker struct{ _ int }

func (walker) walk(path []int) (*Stack, []uintptr) { return follow(path) }

func inlined(path []int) (*Stack, []uintptr) { return follow(path) }

// follow makes a kind of call for each step of path, and then calls both.
func follow(path []int) (s *Stack, pcs []uintptr) {
	if len(path) == 0 {
		return both()
	}
	switch rest := path[1:]; path[0] {
	case 0:
		return follow(rest)
	case 1:
		return inlined(rest)
	case 2: // through a wrapper
		return throughInterface.walk(rest)
	}
	defer func() { // under a fault
		_ = recover()
		s, pcs = follow(path[1:])
	}()
	return *nowhere, nil
}

var (
	throughInterface interface {
		walk([]int) (*Stack, []uintptr)
	} = new(walker)
	nowhere **Stack
)

func TestCaptureAgreesWithTheRuntime(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		path := rapid.SliceOfN(rapid.IntRange(0, 3), 0, 200).Draw(t, "path")
		var stacks [2]*Stack
		for i := range stacks {
			var want []uintptr
			stacks[i], want = follow(path)
			require.Equal(t, want, stacks[i].PCs())
		}
		assert.Same(t, stacks[0], stacks[1], "it is cached")
	})
}

func TestFramePointersAreFollowedWhereGoKeepsThem(t *testing.T) {
	assert.Equal(t, runtime.GOARCH == "amd64" || runtime.GOARCH == "arm64", fingerprint() != 0)
}
