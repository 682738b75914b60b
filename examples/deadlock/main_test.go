package main

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/jthreads/jthreads/internal/testkit"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestProgramExplainsItsDeadlockAndExits(t *testing.T) {
	out, err := testkit.InChild(t, func() {
		main()
		os.Exit(0) // as a return from main would, with both threads stuck
	})
	require.NoError(t, err, out)
	assert.Regexp(t, `"left-to-right":\n  waiting to lock monitor .*\n  which is held by "right-to-left"`, out)
	assert.Regexp(t, `"right-to-left":\n  waiting to lock monitor .*\n  which is held by "left-to-right"`, out)
	assert.Regexp(t, `\tat .*\.transfer\(.*main\.go:\d+\)`, out)
	assert.Contains(t, out, "Found 1 deadlock.\n\n<EndOfDump>\n\nEach transfer holds")
}
