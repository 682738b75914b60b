package dumphttp

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"

	"github.com/jthreads/jthreads/jthread/dump"
)

// Handler returns a handler that answers GET with a fresh dump, in the format
// that the query names:
//
//	?format=text   jstack's format
//	?format=json   a dump.Snapshot
//	?format=html   a page: deadlocks first, then threads by state and stack
//
// Without one it sends the page if the Accept header lists text/html, JSON if
// that lists application/json, and otherwise text. It refuses any other format
// with status 400, and any method but GET and HEAD with 405.
//
// With ?seconds=N it records every wait for that long, and then sends:
//
//	&format=html   a timeline and the most contended locks; the default
//	&format=trace  Trace Event JSON, for Perfetto
//	&format=pprof  a profile, for go tool pprof
//
// Any other format, or an N that is not a number above 0 and at most 300, gets
// status 400. A client that leaves stops its recording.
//
// Java: jstack, or Spring Boot's /actuator/threaddump.
func Handler() http.Handler { return http.HandlerFunc(serve) }

var formats = map[string]struct {
	contentType string
	write       func(*dump.Snapshot, io.Writer) error
}{
	"text": {"text/plain; charset=utf-8", (*dump.Snapshot).WriteText},
	"json": {"application/json", func(s *dump.Snapshot, w io.Writer) error { return json.NewEncoder(w).Encode(s) }},
	"html": {"text/html; charset=utf-8", writePage},
}

func serve(w http.ResponseWriter, r *http.Request) {
	h := w.Header()
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		h.Set("Allow", "GET, HEAD")
		http.Error(w, "a thread dump is fetched with GET", http.StatusMethodNotAllowed)
		return
	}
	if r.URL.Query().Has("seconds") {
		serveRecording(w, r)
		return
	}
	format, ok := formats[formatName(r)]
	if !ok {
		http.Error(w, "format must be text, json or html", http.StatusBadRequest)
		return
	}
	setHeaders(h, format.contentType, noScripts)
	if r.Method == http.MethodGet {
		_ = format.write(dump.Take(), w) // It fails only if the client has gone.
	}
}

const noScripts = "default-src 'none'; style-src 'unsafe-inline'"

func setHeaders(h http.Header, contentType, policy string) {
	h.Set("Content-Type", contentType)
	h.Set("Cache-Control", "no-store")
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Content-Security-Policy", policy)
}

func formatName(r *http.Request) string {
	if name := r.URL.Query().Get("format"); name != "" {
		return name
	}
	switch accept := r.Header.Get("Accept"); {
	case strings.Contains(accept, "text/html"):
		return "html"
	case strings.Contains(accept, "application/json"):
		return "json"
	}
	return "text"
}
