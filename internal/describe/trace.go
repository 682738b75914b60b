package describe

import (
	"bytes"
	"strconv"
)

// A Trace is one goroutine's part of what runtime.Stack prints, whatever
// GOTRACEBACK says:
//
//	goroutine 7 [chan receive, 2 minutes, synctest bubble 1 labels:{"k": "v"}]:
//	main.(*T[...]).f(0x1, {0x2, 0x3})
//		/my dir/main.go:12 +0x1d
//	main.inlined(...)
//		/my dir/main.go:20
//	...37 frames elided...
//	created by main.main in goroutine 1
//		/my dir/main.go:5 +0x25
//
// From Go 1.27 the labels come after the bracket. Under
// GODEBUG=tracebackancestors, its creators' traces follow.
type Trace []byte

const createdBy = "created by "

// Status returns the runtime's word for what the goroutine is doing.
func (t Trace) Status() string {
	_, word, _ := bytes.Cut(t, []byte("["))
	for _, end := range []string{"]", ",", " labels:"} {
		word, _, _ = bytes.Cut(word, []byte(end))
	}
	return string(word)
}

// InBubble reports whether the goroutine is in a synctest bubble.
func (t Trace) InBubble() bool {
	for _, end := range []string{"]", " labels:"} {
		t, _, _ = bytes.Cut(t, []byte(end))
	}
	return bytes.Contains(t, []byte(", synctest bubble "))
}

// StartedAsThread reports whether Thread.Start made the goroutine.
func (t Trace) StartedAsThread() bool {
	_, creator, _ := bytes.Cut(t, []byte("\n"+createdBy))
	return bytes.HasPrefix(creator, []byte(module+"internal/prim.")) ||
		bytes.HasPrefix(creator, []byte(module+"internal/thread.(*osThread)."))
}

// A Parser reads traces. Its frames share their strings with each other, and
// none with the listing, which is far larger.
type Parser struct {
	names  map[string]string
	frames []Frame // reused
}

// Stack returns the visible frames of t, in a slice that the next call overwrites.
func (p *Parser) Stack(t Trace) []Frame { return Visible(p.parse(t)) }

// parse returns every frame of t, in a slice that the next call overwrites.
func (p *Parser) parse(t Trace) []Frame {
	p.frames = p.frames[:0]
	_, body, _ := bytes.Cut(t, []byte("\n"))
	for line := range bytes.Lines(body) {
		line = bytes.TrimSuffix(line, []byte("\n"))
		if bytes.HasPrefix(line, []byte(createdBy)) || bytes.HasPrefix(line, []byte("[originating ")) {
			break
		}
		if position, ok := bytes.CutPrefix(line, []byte("\t")); ok {
			p.place(position)
		} else if count, ok := bytes.CutPrefix(line, []byte("...")); ok {
			p.frames = append(p.frames, Frame{Elided: leadingNumber(count)})
		} else {
			// Arguments are hexadecimal, in braces. A C function has none.
			if args := bytes.LastIndexByte(line, '('); args > 0 {
				line = line[:args]
			}
			p.frames = append(p.frames, Frame{Function: p.intern(line)})
		}
	}
	return p.frames
}

// place gives the last frame its file and line. A path may hold colons, but
// nothing after the line number does.
func (p *Parser) place(position []byte) {
	if colon := bytes.LastIndexByte(position, ':'); colon >= 0 && len(p.frames) > 0 {
		f := &p.frames[len(p.frames)-1]
		f.File, f.Line = p.intern(position[:colon]), leadingNumber(position[colon+1:])
	}
}

func (p *Parser) intern(name []byte) string {
	s, ok := p.names[string(name)]
	if !ok {
		if s = string(name); p.names == nil {
			p.names = map[string]string{}
		}
		p.names[s] = s
	}
	return s
}

// leadingNumber returns the first word of text as a number, or 0.
func leadingNumber(text []byte) int {
	word, _, _ := bytes.Cut(text, []byte(" "))
	n, _ := strconv.Atoi(string(word))
	return n
}
