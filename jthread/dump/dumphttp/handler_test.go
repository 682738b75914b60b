package dumphttp_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/dump"
	"github.com/jthreads/jthreads/jthread/dump/dumphttp"
)

// fetch makes a request on a thread named "caller".
func fetch(method, target, accept string) *httptest.ResponseRecorder {
	w, r := httptest.NewRecorder(), httptest.NewRequest(method, target, nil)
	r.Header.Set("Accept", accept)
	jthread.Attach(func() { dumphttp.Handler().ServeHTTP(w, r) }, jthread.WithName("caller"))
	return w
}

func TestQueryThenAcceptChoosesTheFormat(t *testing.T) {
	const text, page, data = "text/plain; charset=utf-8", "text/html; charset=utf-8", "application/json"
	marks := map[string]string{text: "\n\"caller\" #", page: "<bdi>caller</bdi>", data: `"name":"caller"`}
	for _, c := range []struct{ target, accept, want string }{
		{"/", "", text},
		{"/", "*/*", text},
		{"/", "text/html,application/xhtml+xml,*/*;q=0.8", page},
		{"/", "application/json", data},
		{"/?format=text", "text/html", text},
		{"/any/path?format=json", "text/html", data},
		{"/?format=html", "", page},
	} {
		w := fetch(http.MethodGet, c.target, c.accept)
		assert.Equal(t, http.StatusOK, w.Code)
		assert.Equal(t, c.want, w.Header().Get("Content-Type"), c)
		assert.Equal(t, "nosniff", w.Header().Get("X-Content-Type-Options"))
		assert.Equal(t, "no-store", w.Header().Get("Cache-Control"))
		assert.Contains(t, w.Header().Get("Content-Security-Policy"), "default-src 'none'")
		assert.Contains(t, w.Body.String(), marks[c.want])
	}
}

func TestJSONIsASnapshot(t *testing.T) {
	var s dump.Snapshot
	require.NoError(t, json.Unmarshal(fetch(http.MethodGet, "/?format=json", "").Body.Bytes(), &s))
	require.Len(t, s.Threads, 1)
	assert.Equal(t, "caller", s.Threads[0].Name)
}

func TestOtherRequestsGetNoDump(t *testing.T) {
	w := fetch(http.MethodGet, "/?format=%3Cb%3E", "")
	assert.Equal(t, http.StatusBadRequest, w.Code)
	assert.Equal(t, "format must be text, json or html\n", w.Body.String())

	w = fetch(http.MethodPost, "/", "")
	assert.Equal(t, http.StatusMethodNotAllowed, w.Code)
	assert.Equal(t, "GET, HEAD", w.Header().Get("Allow"))

	w = fetch(http.MethodHead, "/", "")
	assert.Equal(t, http.StatusOK, w.Code)
	assert.Zero(t, w.Body.Len())
}
