package management

import (
	"encoding/json"
	"io"
	"time"
)

// A traceEvent is an entry of the Trace Event Format. Its times are in microseconds.
type traceEvent struct {
	Phase    string    `json:"ph"` // M names a track, and X is a slice of one
	Name     string    `json:"name"`
	Process  int       `json:"pid"`
	Thread   uint64    `json:"tid"`
	Start    float64   `json:"ts"`
	Duration float64   `json:"dur"`
	Args     traceArgs `json:"args"`
}

type traceArgs struct {
	Name   string `json:"name,omitempty"`
	Object string `json:"object,omitempty"`
	Owner  string `json:"owner,omitempty"`
	At     string `json:"at,omitempty"`
}

// WriteTrace writes the events as Trace Event JSON, which Perfetto opens: a named
// track for each thread, and on it a slice for each event, named for its state.
//
// Java: Recording.dump.
func (r *Recording) WriteTrace(w io.Writer) error {
	h := r.stopped("WriteTrace")
	events := make([]traceEvent, 0, len(h.threads)+len(h.waits))
	for _, life := range h.threadsByID() {
		events = append(events, traceEvent{Phase: "M", Name: "thread_name", Process: 1, Thread: life.threadID, Args: traceArgs{Name: life.threadName}})
	}
	for _, w := range h.waits {
		args := traceArgs{Object: w.objectName(), Owner: h.ownerName(w)}
		if len(w.calls.frames) > 0 {
			args.At = w.calls.site.String()
		}
		events = append(events, traceEvent{"X", w.state.String(), 1, w.threadID, microseconds(h.offset(w.start)), microseconds(w.duration()), args})
	}
	return json.NewEncoder(w).Encode(map[string][]traceEvent{"traceEvents": events})
}

func microseconds(d time.Duration) float64 { return float64(d) / float64(time.Microsecond) }
