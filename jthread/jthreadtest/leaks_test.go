package jthreadtest_test

import (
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

func plainLeak(release chan struct{}) { <-release }
