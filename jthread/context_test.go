package jthread_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"testing"
	"testing/synctest"
	"time"
	"weak"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/jthread"
)

// A foreignContext hides its kind, so that watching it takes a goroutine.
type foreignContext struct{ context.Context }

func (foreignContext) Value(any) any { return nil }

func TestInterruptCancelsEveryOpenContextAndKeepsTheFlag(t *testing.T) {
	type key struct{}
	parent := context.WithValue(t.Context(), key{}, "value")
	jthread.Attach(func() {
		first, cancelFirst := jthread.InterruptContext(parent)
		closed, cancelClosed := jthread.InterruptContext(parent)
		last, cancelLast := jthread.InterruptContext(parent)
		cancelClosed()
		cancelClosed()
		require.NoError(t, first.Err())

		jthread.Current().Interrupt()
		late, cancelLate := jthread.InterruptContext(parent)
		for _, ctx := range []context.Context{first, last, late} {
			assert.Equal(t, context.Canceled, ctx.Err())
			assert.Equal(t, "value", ctx.Value(key{}))
		}
		cancelFirst()
		cancelLast()
		cancelLate()
		for _, ctx := range []context.Context{first, last, late} {
			assert.Equal(t, jthread.ErrInterrupted, context.Cause(ctx))
		}
		assert.Equal(t, context.Canceled, context.Cause(closed))
		require.NoError(t, parent.Err())
		assert.True(t, jthread.Interrupted())

		fresh, cancelFresh := jthread.InterruptContext(parent)
		defer cancelFresh()
		assert.NoError(t, fresh.Err(), "once the flag is clear")
	})
}

func TestInterruptContextEndsWithItsParentAndSetsNoFlag(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		parent, stop := context.WithTimeoutCause(t.Context(), time.Hour, io.EOF)
		defer stop()
		ctx, cancel := jthread.InterruptContext(parent)
		defer cancel()
		<-ctx.Done()
		assert.False(t, jthread.Interrupted())
		jthread.Current().Interrupt()
		assert.Equal(t, context.DeadlineExceeded, ctx.Err())
		assert.Equal(t, io.EOF, context.Cause(ctx))
	})
}

func TestInterruptContextBelongsToTheThreadThatMadeIt(t *testing.T) {
	jthread.Attach(func() {
		outer := jthread.Current()
		ctx, cancel := jthread.InterruptContext(t.Context())
		defer cancel()
		jthread.Attach(func() {
			jthread.Current().Interrupt()
			require.NoError(t, ctx.Err())
			outer.Interrupt()
			assert.Equal(t, jthread.ErrInterrupted, context.Cause(ctx))
		})
	})
}

func TestWaitOnItsOwnInterruptContextReportsTheInterrupt(t *testing.T) {
	for range 1000 {
		th := jthread.Go(func() {
			ctx, cancel := jthread.InterruptContext(t.Context())
			defer cancel()
			assert.Equal(t, jthread.ErrInterrupted, jthread.SleepContext(ctx, time.Hour))
			<-ctx.Done()
			assert.Equal(t, jthread.ErrInterrupted, context.Cause(ctx))
			assert.False(t, jthread.Interrupted())
		})
		jthread.Yield()
		th.Interrupt()
		require.NoError(t, th.Join())
	}
}

func TestInterruptThatRacesCancelIsNotLost(t *testing.T) {
	jthread.Attach(func() {
		for range 2000 {
			ctx, cancel := jthread.InterruptContext(t.Context())
			var racers sync.WaitGroup
			racers.Go(jthread.Current().Interrupt)
			racers.Go(cancel)
			other, cancelOther := jthread.InterruptContext(t.Context())
			racers.Wait()
			require.Error(t, ctx.Err())
			require.Equal(t, jthread.ErrInterrupted, context.Cause(other))
			require.True(t, jthread.Interrupted())
			cancelOther()
		}
	})
}

func TestCancelledInterruptContextIsFreedWhileItsThreadLives(t *testing.T) {
	type key struct{}
	value := new(localPayload)
	ref := weak.Make(value)
	_, cancel := jthread.InterruptContext(context.WithValue(t.Context(), key{}, value))
	cancel()
	testkit.Collected(t, "the context", func() bool { return ref.Value() == nil })
}

func TestInterruptEndsAnHTTPRequest(t *testing.T) {
	arrived, abandoned := make(chan struct{}), make(chan struct{})
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		close(arrived)
		<-r.Context().Done()
		close(abandoned)
	}))
	defer server.Close()

	var err error
	client := jthread.Go(func() {
		ctx, cancel := jthread.InterruptContext(t.Context())
		defer cancel()
		_, err = server.Client().Do(getRequest(ctx, server.URL)) //nolint:bodyclose // There is no response.
	})
	<-arrived
	client.Interrupt()
	require.NoError(t, client.Join())
	require.ErrorIs(t, err, jthread.ErrInterrupted)
	assert.True(t, client.IsInterrupted())
	<-abandoned
}

func getRequest(ctx context.Context, url string) *http.Request {
	r := httptest.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	r.RequestURI = "" // It is for a client.
	return r
}

func TestAbandonedRequestInterruptsItsAttachedHandler(t *testing.T) {
	ctx, abandon := context.WithCancel(t.Context())
	slept := make(chan error)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		jthread.Attach(func() {
			abandon()
			slept <- jthread.Sleep(time.Hour)
		}, jthread.WithInterruptOn(r.Context()))
	}))
	defer server.Close()

	_, err := server.Client().Do(getRequest(ctx, server.URL)) //nolint:bodyclose // There is no response.
	assert.Equal(t, jthread.ErrInterrupted, <-slept)
	assert.ErrorIs(t, err, context.Canceled)
}

func TestInterruptKillsAChildProcess(t *testing.T) {
	const childVariable = "JTHREADS_TEST_AWAIT_KILL"
	if os.Getenv(childVariable) != "" {
		_, _ = os.Stdout.WriteString("!")
		time.Sleep(time.Minute)
		return
	}
	if testing.Short() {
		t.Skip("runs a child process")
	}
	jthread.Attach(func() {
		ctx, cancel := jthread.InterruptContext(t.Context())
		defer cancel()
		cmd := exec.CommandContext(ctx, os.Args[0], "-test.run=^"+t.Name()+"$")
		cmd.Env = append(os.Environ(), childVariable+"=1")
		out, err := cmd.StdoutPipe()
		require.NoError(t, err)
		require.NoError(t, cmd.Start())
		_, err = io.ReadFull(out, make([]byte, 1))
		require.NoError(t, err)

		go jthread.Current().Interrupt()
		var killed *exec.ExitError
		require.ErrorAs(t, cmd.Wait(), &killed)
		assert.Equal(t, jthread.ErrInterrupted, context.Cause(ctx))
		assert.True(t, jthread.Interrupted())
	})
}

func TestInterruptReachesEveryTaskOfAnErrgroup(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var results [3]error
		owner := jthread.Go(func() {
			ctx, cancel := jthread.InterruptContext(t.Context())
			defer cancel()
			group, ctx := errgroup.WithContext(ctx)
			for i, task := range []func() error{
				func() error { <-ctx.Done(); return context.Cause(ctx) },
				func() error { return jthread.SleepContext(ctx, time.Hour) },
				func() (err error) {
					jthread.Attach(func() { err = jthread.Sleep(time.Hour) }, jthread.WithInterruptOn(ctx))
					return err
				},
			} {
				group.Go(func() error { results[i] = task(); return results[i] })
			}
			assert.Error(t, group.Wait())
		})
		synctest.Wait()
		owner.Interrupt()
		require.NoError(t, owner.Join())
		assert.Equal(t, [...]error{jthread.ErrInterrupted, context.Canceled, jthread.ErrInterrupted}, results)
	})
}

func TestEachContextInterruptsItsThreadOnce(t *testing.T) {
	for name, run := range map[string]func(func(), ...jthread.Option){
		"Go":     func(body func(), opts ...jthread.Option) { <-jthread.Go(body, opts...).Done() },
		"Attach": jthread.Attach,
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				after := func(d time.Duration) jthread.Option {
					ctx, cancel := context.WithTimeout(t.Context(), d)
					t.Cleanup(cancel)
					return jthread.WithInterruptOn(foreignContext{ctx})
				}
				start := time.Now()
				var interrupts []time.Duration
				run(func() {
					assert.False(t, jthread.New(nil).IsInterrupted(), "a child")
					for jthread.Sleep(time.Hour) != nil {
						interrupts = append(interrupts, time.Since(start))
					}
				}, after(time.Minute), after(0), after(time.Second), jthread.WithInterruptOn(context.Background()))
				assert.Equal(t, []time.Duration{0, time.Second, time.Minute}, interrupts)
				assert.False(t, jthread.Interrupted(), "the caller")
			})
		})
	}
}

func TestContextThatIsDoneAtStartInterruptsBeforeTheBody(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	shared := jthread.WithInterruptOn(ctx)
	var threads []*jthread.Thread
	for range 100 {
		threads = append(threads, jthread.New(func() { assert.True(t, jthread.Interrupted()) }, shared))
	}
	cancel()
	for _, th := range threads {
		th.Start()
		require.NoError(t, th.Join())
		require.False(t, th.IsInterrupted())
	}
}

func TestCancelThatRacesStartIsNotLost(t *testing.T) {
	for range 1000 {
		ctx, cancel := context.WithCancel(t.Context())
		go cancel()
		runOnNewThread(t, func() { assert.Equal(t, jthread.ErrInterrupted, jthread.Sleep(time.Hour)) }, jthread.WithInterruptOn(ctx))
	}
}

func TestContextThatOutlivesItsThreadLeavesItAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		ended := runOnNewThread(t, nil, jthread.WithInterruptOn(ctx))
		jthread.Attach(nil, jthread.WithInterruptOn(ctx))
		cancel()
		synctest.Wait()
		assert.False(t, ended.IsInterrupted())
		assert.False(t, jthread.Interrupted())
	})
}

func TestContextKeepsNoGoroutineOrThreadOnceThatHasEnded(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	goroutines := runtime.NumGoroutine()
	for _, watched := range []context.Context{ctx, foreignContext{ctx}} {
		on := jthread.WithInterruptOn(watched)
		ended, unstarted := weak.Make(runOnNewThread(t, nil, on)), weak.Make(jthread.New(nil, on))
		testkit.Collected(t, "each thread", func() bool { return ended.Value() == nil && unstarted.Value() == nil })
		_, release := jthread.InterruptContext(watched)
		release()
	}
	testkit.Eventually(t, "no goroutine is left", func() bool { return runtime.NumGoroutine() <= goroutines })
}

func TestNilContextForInterruptsPanics(t *testing.T) {
	var ctx context.Context
	testkit.Misuse(t, jthread.ErrIllegalArgument, func() { jthread.WithInterruptOn(ctx) }, "WithInterruptOn", "nil context")
	testkit.Misuse(t, jthread.ErrIllegalArgument, func() { jthread.InterruptContext(ctx) }, "InterruptContext", "nil context")
}

func TestInterruptThroughAContextIsARaceEdge(t *testing.T) {
	t.Run("InterruptContext", func(t *testing.T) {
		interruptOrdersAWrite(t, func() {
			ctx, cancel := jthread.InterruptContext(context.Background())
			defer cancel()
			<-ctx.Done()
		})
	})
	t.Run("WithInterruptOn", func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		var written, read int
		th := jthread.Go(func() { _ = jthread.Sleep(time.Hour); read = written }, jthread.WithInterruptOn(ctx))
		written = 1
		cancel()
		require.NoError(t, th.Join())
		assert.Equal(t, 1, read)
	})
}

func TestInterruptContextHidesNoRace(t *testing.T) {
	raceSurvives(t, func() {
		_, cancel := jthread.InterruptContext(context.Background())
		cancel()
	})
}

func TestSharedContextOfWithInterruptOnHidesNoRace(t *testing.T) {
	raceSurvives(t, func() {}, jthread.WithInterruptOn(t.Context()))
}
