package waitqtest

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/goid"
	"github.com/jthreads/jthreads/internal/race"
)

// NoAllocs checks that no goroutine allocates while f runs, once it is warm.
func NoAllocs(t *testing.T, f func()) {
	t.Helper()
	if !goid.FastWorks || race.Enabled {
		t.Skip("slow goroutine ids and hidden atomics allocate")
	}
	require.Zero(t, testing.AllocsPerRun(100, f))
}
