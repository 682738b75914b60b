package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/jthread"
)

func TestLockExcludesAndKeepsAnInterrupt(t *testing.T) {
	const rounds = 500
	var (
		lock  FairLock
		count int
	)
	threads := make([]*jthread.Thread, 4)
	lock.Lock()
	for i := range threads {
		threads[i] = jthread.Go(func() {
			for range rounds {
				lock.Lock()
				n := count
				jthread.Yield()
				count = n + 1
				lock.Unlock()
			}
		})
		threads[i].Interrupt()
	}
	lock.Unlock()
	for _, th := range threads {
		require.NoError(t, th.Join())
		assert.True(t, th.IsInterrupted())
	}
	assert.Equal(t, len(threads)*rounds, count)
}
