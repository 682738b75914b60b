package packaging

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A few more nodes in any of these would put it over the compiler's budget, and
// cost a third of its speed with no other sign.
func TestFastPathsAreInlinedInTheUsersCode(t *testing.T) {
	_, report, err := newShell(t, ".", "GOARCH=amd64", "GOFLAGS=").try("go", "build", "-gcflags=-m", "./testdata/hot")
	require.NoError(t, err, report)
	for _, name := range []string{
		"thread.FastKey", "status.Word.State", "atomic.(*Uint64).CompareAndSwap",
		"mon.(*Monitor).LockFast", "mon.(*Monitor).UnlockFast", "mon.(*Monitor).NotifyFast",
		"locks.(*lock).retake", "locks.(*lock).unlockFast", "thread.(*Local[go.shape.int]).Get",
	} {
		assert.Regexp(t, `hot\.go:.* inlining call to `+regexp.QuoteMeta(name)+`\n`, report)
	}
}

// Each frame that is left above the parker costs a tenth of a round trip.
func TestTheSleepIsInlinedInWhoeverWaits(t *testing.T) {
	_, report, err := newShell(t, root, "GOARCH=amd64", "GOFLAGS=").try("go", "build", "-gcflags=-m", "./internal/thread", "./internal/mon")
	require.NoError(t, err, report)
	for _, file := range []string{"thread/permit", "thread/join", "mon/waitset"} {
		assert.Regexp(t, file+`\.go:.* inlining call to gopark\.Park\n`, report)
	}
}
