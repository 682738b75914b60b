package dumphttp

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/jthreads/jthreads/jthread/management"
)

const maxSeconds = 300

var recordingFormats = map[string]struct {
	contentType string
	write       func(*management.Recording, io.Writer) error
}{
	"html":  {"text/html; charset=utf-8", (*management.Recording).WriteHTML},
	"trace": {"application/json", (*management.Recording).WriteTrace},
	"pprof": {"application/octet-stream", (*management.Recording).WriteProfile},
}

func serveRecording(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	seconds, err := strconv.ParseFloat(query.Get("seconds"), 64)
	if inRange := seconds > 0 && seconds <= maxSeconds; err != nil || !inRange { // NaN is in no range.
		http.Error(w, fmt.Sprint("seconds must be a number above 0 and at most ", maxSeconds), http.StatusBadRequest)
		return
	}
	format, ok := recordingFormats[cmp.Or(query.Get("format"), "html")]
	if !ok {
		http.Error(w, "the format of a recording must be html, trace or pprof", http.StatusBadRequest)
		return
	}
	setHeaders(w.Header(), format.contentType, noScripts+"; script-src 'unsafe-inline'")
	if r.Method != http.MethodGet {
		return
	}

	length := time.Duration(seconds * float64(time.Second))
	if server, ok := r.Context().Value(http.ServerContextKey).(*http.Server); ok && server.WriteTimeout > 0 {
		// If a wrapper hides the deadline, a recording that is short enough still works.
		_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(length + server.WriteTimeout))
	}
	recording := management.StartRecording()
	defer recording.Stop()
	select {
	case <-time.After(length):
		recording.Stop()
		_ = format.write(recording, w) // It fails only if the client has gone.
	case <-r.Context().Done():
	}
}
