package native

import (
	"fmt"
	"os"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Packages are initialised on the main thread. Locking it there keeps it for
// TestMain, so that no test runs on it.
var initOnMainThread, initID = OnMainThread(), ID()

func init() { runtime.LockOSThread() }

func TestIDAndOnMainThreadAgreeWithTheKernel(t *testing.T) {
	assert.True(t, initOnMainThread)
	assert.Equal(t, os.Getpid(), initID)

	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	assert.False(t, OnMainThread())
	self, err := os.Readlink("/proc/thread-self")
	require.NoError(t, err)
	assert.Equal(t, fmt.Sprintf("%d/task/%d", os.Getpid(), ID()), self)
}

func TestRenameFromAnotherThreadIsSeenByOwnName(t *testing.T) {
	runtime.LockOSThread() // The thread ends with the test.
	id := ID()
	for _, s := range []string{"exactly15bytes!", "é", ""} {
		done := make(chan struct{})
		go func() {
			defer close(done)
			Rename(id, NameOf(s))
		}()
		<-done
		assert.Equal(t, NameOf(s), OwnName())
	}
}

func TestRenameOfNoThreadRenamesNone(t *testing.T) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	before := OwnName()
	Rename(0, NameOf("nobody"))
	assert.Equal(t, before, OwnName())
}
