package jthreadtest_test

import (
	"io"
	"os"
	"os/signal"
	"runtime/trace"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"

	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/jthreadtest"
)

func TestVerifyNoneAllowsTheCallerAndThreadsThatAreEnding(t *testing.T) {
	check := func(t *testing.T) {
		r := new(recorder)
		jthread.Attach(func() {
			jthread.Go(jthread.Yield)
			jthreadtest.VerifyNone(r)
		})
		assert.Empty(t, r.failure)
	}
	check(t)
	synctest.Test(t, check)
}

func TestVerifyNoneNamesLeakedThreads(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		release := make(chan struct{})
		defer close(release)
		jthread.Go(func() { _, _, _ = jthread.Recv(release) }, jthread.WithName("two\nlines"))
		go func() { jthread.Current().SetName("adopted"); <-release }()
		go plainLeak(release)

		r := new(recorder)
		jthread.Attach(func() { jthreadtest.VerifyNone(r) }, jthread.WithName("caller"))
		assert.Regexp(t, `^VerifyNone:\n`+
			`leaked thread "two\\nlines" #\d+ is WAITING, on goroutine \d+\n`+
			`leaked thread "adopted" #\d+ is RUNNABLE, on goroutine \d+\n`+
			`found unexpected goroutines`, r.failure)
		assert.Contains(t, r.failure, "plainLeak")
	})
}

func TestVerifyNoneReadsAStackOfAnyDepth(t *testing.T) {
	var below func(depth int, f func())
	below = func(depth int, f func()) {
		if depth == 0 {
			f()
		} else {
			below(depth-1, f)
		}
	}
	synctest.Test(t, func(t *testing.T) {
		r := new(recorder)
		below(1000, func() { jthreadtest.VerifyNone(r) })
		assert.Empty(t, r.failure)

		release := make(chan struct{})
		defer close(release)
		jthread.Go(func() { below(1000, func() { plainLeak(release) }) }, jthread.WithName("deep"))
		jthreadtest.VerifyNone(r)
		assert.Regexp(t, `(?s)leaked thread "deep" .*plainLeak.*frames elided`, r.failure)
	})
}

func TestVerifyNoneAllowsGosOwnGoroutines(t *testing.T) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt)
	defer signal.Stop(signals)
	if trace.Start(io.Discard) == nil { // unless go test is tracing
		defer trace.Stop()
	}
	t.Run("waits its turn", func(t *testing.T) { t.Parallel() })
	r := new(recorder)
	jthreadtest.VerifyNone(r)
	assert.Empty(t, r.failure)
}

func plainLeak(release chan struct{}) { <-release }
