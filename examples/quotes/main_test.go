package main

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/concurrent"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestQuoteHasWhatArrivedInTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out strings.Builder
		start := time.Now()
		require.NoError(t, run(&out))
		assert.Equal(t, `road  12.00 with tax
air   27.00 with tax
sea   no offer: future timed out
rail  no offer: 503 Service Unavailable
the pool grew from 2 workers to 5
`, out.String())
		assert.Equal(t, 300*time.Millisecond, time.Since(start), "the slow call was ended")
	})
}

func TestQuoteFailsWithoutTheTaxAndCloseInterruptsThatCall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		s := newService([]carrier{remote("air", 0, 900, nil)}, func() (int, error) { return 0, jthread.Sleep(time.Hour) }, time.Second)
		_, err := s.quote(t.Context(), 1000)
		require.ErrorIs(t, err, concurrent.ErrTimeout)
		require.NoError(t, s.close())
		assert.Equal(t, 2*time.Second, time.Since(start))
	})
}
