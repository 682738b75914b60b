package dumphttp

import (
	"context"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/google/pprof/profile"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/management"
	"github.com/jthreads/jthreads/status"
)

func ask(ctx context.Context, method, query string) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	Handler().ServeHTTP(w, httptest.NewRequestWithContext(ctx, method, "/?"+query, nil))
	return w
}

func monitoring() bool {
	th := jthread.Go(func() { _ = jthread.Sleep(time.Microsecond) })
	<-th.Done()
	return management.Info(th).WaitedCount > 0
}

func TestRecordingComesInEachFormat(t *testing.T) {
	sleeper := jthread.Go(func() { _ = jthread.Sleep(time.Hour) }, jthread.WithName("sleeper"))
	defer func() { sleeper.Interrupt(); <-sleeper.Done() }()
	testkit.AwaitStatus(t, sleeper, status.WordSleeping)

	for format, want := range map[string][2]string{
		"":              {"text/html", `(?s)^<!DOCTYPE html>.*"sleeper"`},
		"&format=html":  {"text/html", `(?s)^<!DOCTYPE html>.*"sleeper"`},
		"&format=trace": {"application/json", `^{"traceEvents":.*"sleeper"`},
	} {
		w := ask(t.Context(), http.MethodGet, "seconds=0.001"+format)
		assert.Contains(t, w.Header().Get("Content-Type"), want[0])
		assert.Regexp(t, want[1], w.Body.String())
	}
	p, err := profile.Parse(ask(t.Context(), http.MethodGet, "seconds=.01&format=pprof").Body)
	require.NoError(t, err)
	require.Len(t, p.Sample, 1)
	assert.Equal(t, []string{"sleeper"}, p.Sample[0].Label["thread"])
	assert.GreaterOrEqual(t, p.DurationNanos, int64(10*time.Millisecond))
	assert.False(t, monitoring())
}

func TestBadRecordingIsRefusedAtOnce(t *testing.T) {
	for _, seconds := range []string{"", "0", "-1", "300.001", "NaN", "Inf", "1e999", "1s", "ten"} {
		w := ask(t.Context(), http.MethodGet, "seconds="+seconds)
		assert.Equal(t, http.StatusBadRequest, w.Code, seconds)
		assert.Contains(t, w.Body.String(), "above 0 and at most 300")
	}
	for _, query := range []string{"seconds=300&format=text", "seconds=300&format=json", "format=pprof", "format=trace"} {
		assert.Equal(t, http.StatusBadRequest, ask(t.Context(), http.MethodGet, query).Code, query)
	}
	assert.Equal(t, http.StatusMethodNotAllowed, ask(t.Context(), http.MethodPost, "seconds=300").Code)
	assert.Equal(t, http.StatusOK, ask(t.Context(), http.MethodHead, "seconds=300").Code)
}

func TestClientThatLeavesStopsItsRecording(t *testing.T) {
	ctx, leave := context.WithCancel(t.Context())
	answer := make(chan *httptest.ResponseRecorder)
	go func() { answer <- ask(ctx, http.MethodGet, "seconds=300") }()
	testkit.Eventually(t, "it records", monitoring)
	leave()
	assert.Empty(t, (<-answer).Body.String())
	assert.False(t, monitoring())
}

// A connection keeps the deadline that it is given.
type connection struct {
	http.ResponseWriter
	deadline time.Time
}

func (c *connection) SetWriteDeadline(deadline time.Time) error {
	c.deadline = deadline
	return nil
}

func TestRecordingIsAddedToTheServersWriteTimeout(t *testing.T) {
	ctx, leave := context.WithCancel(context.WithValue(t.Context(), http.ServerContextKey, &http.Server{WriteTimeout: time.Minute}))
	leave()
	c, start := &connection{ResponseWriter: httptest.NewRecorder()}, time.Now()
	Handler().ServeHTTP(c, httptest.NewRequestWithContext(ctx, http.MethodGet, "/?seconds=300", nil))
	assert.WithinRange(t, c.deadline.Add(-6*time.Minute), start, time.Now())
}
