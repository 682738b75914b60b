package management

import (
	"bytes"
	"io"

	"github.com/google/pprof/profile"

	"github.com/jthreads/jthreads/jthread/dump"
	"github.com/jthreads/jthreads/status"
)

// WriteProfile writes the events for "go tool pprof": their count and nanoseconds by
// stack, with the labels thread and state.
//
// Java: Recording.dump.
func (r *Recording) WriteProfile(w io.Writer) error {
	// The profile's own Write drops the error of its last write.
	var encoded bytes.Buffer
	if err := r.stopped("WriteProfile").profile().Write(&encoded); err != nil {
		return err
	}
	_, err := encoded.WriteTo(w)
	return err
}

// unknownStack gives pprof something to list a wait under.
var unknownStack = []dump.Frame{{Function: "(stack unknown)"}}

func (h *history) profile() *profile.Profile {
	b := profileBuilder{locations: map[dump.Frame]*profile.Location{}, functions: map[dump.Frame]*profile.Function{}}
	b.SampleType = []*profile.ValueType{{Type: "waits", Unit: "count"}, {Type: "delay", Unit: "nanoseconds"}}
	b.PeriodType, b.Period = b.SampleType[0], 1
	b.TimeNanos, b.DurationNanos = h.start.UnixNano(), int64(h.offset(h.until))
	// It says that there is no binary to look for.
	b.Mapping = []*profile.Mapping{{ID: 1, HasFunctions: true, HasFilenames: true, HasLineNumbers: true, HasInlineFrames: true}}

	type key struct {
		calls  *calls
		thread string
		state  status.State
	}
	samples := map[key]*profile.Sample{}
	for _, w := range h.waits {
		k := key{w.calls, w.threadName, w.state}
		if samples[k] == nil {
			samples[k] = b.addSample(w)
		}
		samples[k].Value[0]++
		samples[k].Value[1] += int64(w.duration())
	}
	return &b.Profile
}

type profileBuilder struct {
	profile.Profile
	locations map[dump.Frame]*profile.Location
	functions map[dump.Frame]*profile.Function // by a frame with no line
}

func (b *profileBuilder) addSample(w wait) *profile.Sample {
	s := &profile.Sample{Value: []int64{0, 0}, Label: map[string][]string{"thread": {w.threadName}, "state": {w.state.String()}}}
	frames := w.calls.frames
	if len(frames) == 0 {
		frames = unknownStack
	}
	for _, f := range frames {
		if f.Elided == 0 {
			s.Location = append(s.Location, b.location(f))
		}
	}
	b.Sample = append(b.Sample, s)
	return s
}

func (b *profileBuilder) location(f dump.Frame) *profile.Location {
	if b.locations[f] == nil {
		line := profile.Line{Function: b.function(dump.Frame{Function: f.Function, File: f.File}), Line: int64(f.Line)}
		b.locations[f] = &profile.Location{ID: uint64(len(b.Location) + 1), Mapping: b.Mapping[0], Line: []profile.Line{line}}
		b.Location = append(b.Location, b.locations[f])
	}
	return b.locations[f]
}

func (b *profileBuilder) function(f dump.Frame) *profile.Function {
	if b.functions[f] == nil {
		b.functions[f] = &profile.Function{ID: uint64(len(b.Function) + 1), Name: f.Function, Filename: f.File}
		b.Function = append(b.Function, b.functions[f])
	}
	return b.functions[f]
}
