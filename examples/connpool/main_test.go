package main

import (
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/jthreads/jthreads/jthread"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestOutput(t *testing.T) {
	var out strings.Builder
	require.NoError(t, run(&out))
	assert.Equal(t, `10 queries shared 2 connections: sum 385
the evictor closed the idle connections
with every connection stuck: no connection came free in time
shut down: all returned true, 0 open
afterwards: the pool is closed
`, out.String())
}

func TestPoolReusesEvictsAndDiscards(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var db database
		p, err := newPool(2, time.Minute, db.dial)
		require.NoError(t, err)
		query := func() {
			assert.NoError(t, p.with(time.Hour, func(conn) error { return jthread.Sleep(time.Second) }))
		}
		openAfter := func(d time.Duration) int {
			time.Sleep(d)
			synctest.Wait()
			return int(db.open.Load())
		}
		for range 5 {
			jthread.Go(query)
		}
		assert.Equal(t, 2, openAfter(time.Minute), "five queries share two connections")
		query()
		assert.Equal(t, 1, openAfter(40*time.Second), "only the spare one has grown old")

		require.ErrorIs(t, p.with(0, func(conn) error { return io.EOF }), io.EOF)
		assert.Zero(t, openAfter(0), "a connection that failed is closed")

		jthread.Go(query)
		synctest.Wait()
		returned, err := p.close(time.Millisecond)
		require.NoError(t, err)
		assert.False(t, returned)
		assert.Zero(t, openAfter(time.Second), "a late one is closed when it comes back")
	})
}
