package main

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/jthreads/jthreads/jthread"
)

func TestEveryItemIsTakenOnce(t *testing.T) {
	const pairs, each = 4, 500
	buffer := NewBoundedBuffer[int](3)
	want, got := make([]int, pairs*each), make([]int, pairs*each)
	var g errgroup.Group
	for pair := range pairs {
		g.Go(func() (err error) {
			for i := pair; i < len(want) && err == nil; i += pairs {
				want[i] = i
				err = buffer.Put(i)
			}
			return err
		})
		g.Go(func() (err error) {
			for i := pair; i < len(got) && err == nil; i += pairs {
				got[i], err = buffer.Take()
			}
			return err
		})
	}
	require.NoError(t, g.Wait())
	slices.Sort(got)
	assert.Equal(t, want, got)
}

func TestInterruptedPutAddsNothing(t *testing.T) {
	buffer := NewBoundedBuffer[string](1)
	require.NoError(t, buffer.Put("kept"))
	jthread.Current().Interrupt()
	require.ErrorIs(t, buffer.Put("refused"), jthread.ErrInterrupted)
	item, err := buffer.Take()
	require.NoError(t, err)
	assert.Equal(t, "kept", item)
	assert.Zero(t, buffer.count)
}
