package dump_test

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/dump"
	"github.com/jthreads/jthreads/status"
)

// start runs body as a thread until it shows word. The end of the test
// interrupts and joins it.
func start(t *testing.T, name string, word status.Word, body func(), opts ...jthread.Option) *jthread.Thread {
	t.Helper()
	th := jthread.Go(body, append(opts, jthread.WithName(name))...)
	t.Cleanup(func() {
		th.Interrupt()
		require.NoError(t, th.Join())
	})
	testkit.AwaitStatus(t, th, word)
	return th
}

// idle returns when its thread is interrupted.
func idle() { _, _, _ = jthread.Recv[int](nil) }

// holding runs body with l locked.
func holding(l sync.Locker, body func()) {
	l.Lock()
	defer l.Unlock()
	body()
}

// pass goes through l.
func pass(l sync.Locker) { holding(l, func() {}) }

// forEver runs a test whose threads can never end, in a process of its own.
func forEver(t *testing.T, test func(t *testing.T)) {
	t.Helper()
	const passed = "the child passed"
	out, _ := testkit.InChild(t, func() {
		if test(t); !t.Failed() {
			fmt.Print(passed)
			os.Exit(0) // before the check for leaks
		}
	})
	require.Equal(t, passed, out)
}

// strand starts a thread that is never joined, and waits until it shows word.
func strand(t *testing.T, name string, word status.Word, body func()) *jthread.Thread {
	t.Helper()
	th := jthread.Go(body, jthread.WithName(name))
	testkit.AwaitStatus(t, th, word)
	return th
}

// named returns the only entry of s with that name.
func named(t *testing.T, s *dump.Snapshot, name string) dump.Thread {
	t.Helper()
	var found []dump.Thread
	for _, th := range s.Threads {
		if th.Name == name {
			found = append(found, th)
		}
	}
	require.Len(t, found, 1, "entries named %q in:\n%s", name, text(t, s))
	return found[0]
}

// text returns s as text, having checked its grammar.
func text(t *testing.T, s *dump.Snapshot) string {
	t.Helper()
	var b strings.Builder
	require.NoError(t, s.WriteText(&b))
	require.Regexp(t, ourDump, b.String())
	return b.String()
}
