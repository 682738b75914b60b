package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/hooked"
)

func TestOurFlagsAreTakenAndTheRestPassedOn(t *testing.T) {
	line, err := parse(strings.Fields("-C dir -race -tags a,b -run tags ./... --schedules=7 -gcflags=all=-l -args -schedules x"))
	require.NoError(t, err)
	assert.Equal(t, commandLine{
		schedules: 7,
		dir:       "dir",
		flags:     hooked.Flags{Tags: "a,b", Gcflags: []string{"all=-l"}},
		rest:      strings.Fields("-race -run tags ./... -args -schedules x"),
	}, line)
}

func TestABadNumberOfSchedulesIsRefused(t *testing.T) {
	for args, want := range map[string]string{
		"-schedules":      "-schedules needs a value",
		"-schedules 0":    `-schedules needs a positive number, not "0"`,
		"-schedules=lots": `-schedules needs a positive number, not "lots"`,
	} {
		require.EqualError(t, run(strings.Fields(args)), want)
	}
}
