package main

import (
	"net"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/jthreads/jthreads/jthread"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestServerSaysGoodbyeBeforeTheHookRuns(t *testing.T) {
	var out strings.Builder
	require.NoError(t, run(&out))
	assert.Equal(t, `client 0: HELLO
client 1: WORLD
main: interrupting the acceptor
client 0: goodbye
client 1: goodbye
hook: every server thread has ended
`, out.String())
	assert.Empty(t, jthread.All())
}

func TestServerReportsAListenerThatFails(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	require.NoError(t, listener.Close())
	assert.ErrorIs(t, serve(listener), net.ErrClosed)
}
