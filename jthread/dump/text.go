package dump

import (
	"bufio"
	"cmp"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/jthreads/jthreads/internal/describe"
	"github.com/jthreads/jthreads/status"
)

// WriteText writes s in jstack's format, and returns the first error from w.
// Names are escaped as in a Go string, with \x22 for a quote and \x3c for '<'.
//
// Java: jstack -l.
func (s *Snapshot) WriteText(w io.Writer) error {
	p := printer{w: bufio.NewWriter(w), threads: make(map[uint64]*Thread, len(s.Threads))}
	p.line(s.Time.Format(time.DateTime))
	p.line("Full thread dump jthreads (", escape(s.GoVersion), "):\n")
	for i := range s.Threads {
		t := &s.Threads[i]
		p.threads[t.Goroutine] = t
		p.entry(t)
		p.line()
	}
	p.deadlocks(s.Deadlocks)
	p.joinCycles(s.JoinCycles)
	p.abandoned(s.Threads)
	p.line("<EndOfDump>")
	return p.w.Flush()
}

// String returns t's entry as [Snapshot.WriteText] prints it.
//
// Java: ThreadInfo.toString.
func (t Thread) String() string {
	var text strings.Builder
	p := printer{w: bufio.NewWriter(&text)}
	p.entry(&t)
	p.w.Flush()
	return text.String()
}

// String returns f as a dump prints it, such as "main.run(/src/main.go:12)".
//
// Java: StackTraceElement.toString.
func (f Frame) String() string {
	switch {
	case f.Elided != 0:
		return "...(" + strconv.Itoa(f.Elided) + " frames elided)"
	case f.File == "":
		return escape(f.Function) + "(Unknown Source)"
	}
	return escape(f.Function) + "(" + escape(f.File) + ":" + strconv.Itoa(f.Line) + ")"
}

// String returns o as a dump prints it, such as
// "<0x000000c000012340> (a monitor.Monitor)".
//
// Java: LockInfo.toString.
func (o Object) String() string { return "<" + o.address() + "> (a " + escape(o.Type) + ")" }

func (o Object) address() string {
	digits := strconv.FormatUint(o.Address, 16)
	return "0x" + strings.Repeat("0", 16-len(digits)) + digits
}

// A printer writes a dump. It does without package fmt, whose pool of buffers
// would order its callers for the race detector.
type printer struct {
	w       *bufio.Writer      // keeps the first error for Flush
	threads map[uint64]*Thread // by goroutine
}

func (p printer) line(parts ...string) {
	for _, part := range parts {
		_, _ = p.w.WriteString(part)
	}
	_ = p.w.WriteByte('\n')
}

// phrases has HotSpot's words for each status: one phrase ends the header, and
// the other follows the state.
var phrases = map[status.Word]struct{ header, detail string }{
	status.WordSleeping:              {"waiting on condition", " (sleeping)"},
	status.WordInObjectWait:          {"in Object.wait()", " (on object monitor)"},
	status.WordInObjectWaitTimed:     {"in Object.wait()", " (on object monitor)"},
	status.WordParked:                {"waiting on condition", " (parking)"},
	status.WordParkedTimed:           {"waiting on condition", " (parking)"},
	status.WordBlockedOnMonitorEnter: {"waiting for monitor entry", " (on object monitor)"},
}

var verbs = map[WaitKind]string{
	WaitEnter:   "waiting to lock",
	WaitReenter: "waiting to re-lock in wait()",
	WaitNotify:  "waiting on",
	WaitJoin:    "waiting on",
	WaitLock:    "parking to wait for ",
	WaitPark:    "parking to wait for ",
}

// plainTID marks the tid of a goroutine with no thread ID, since analysers need
// each tid to be different.
const plainTID = 1 << 56

func (p printer) entry(t *Thread) {
	phrase, daemon := phrases[t.Status], ""
	if t.Wait != nil && t.Wait.Kind == WaitReenter {
		phrase.header = phrases[status.WordInObjectWait].header
	}
	if t.Daemon {
		daemon = " daemon"
	}
	p.line(quote(t.Name), " #", strconv.FormatUint(t.ID, 10), daemon, " prio=", strconv.Itoa(t.Priority),
		" tid=0x", strconv.FormatUint(cmp.Or(t.ID, plainTID|t.Goroutine), 16),
		" nid=0x", strconv.FormatUint(cmp.Or(uint64(t.NativeID), t.Goroutine), 16),
		" ", cmp.Or(phrase.header, "runnable"))
	p.line("   java.lang.Thread.State: ", t.State.String(), phrase.detail)
	p.stack(t)

	heading := "\n   Locked ownable synchronizers:\n"
	for _, o := range t.Locked {
		if o.Type != describe.MonitorType {
			p.line(heading, "\t- ", o.String())
			heading = ""
		}
	}
}

// stack prints t's frames. Which of them took a monitor is not recorded, so all
// are listed under the top one.
func (p printer) stack(t *Thread) {
	top := min(1, len(t.Stack))
	p.frames(t.Stack[:top])
	if w := t.Wait; w != nil {
		p.line("\t- ", cmp.Or(verbs[w.Kind], verbs[WaitPark]), " ", w.Object.String())
		if w.OwnerEnded {
			p.line("\t- owner has ended")
		} else if w.OwnerSetAside {
			p.line("\t- owner is set aside by Attach")
		}
	}
	for _, o := range t.Locked {
		if o.Type == describe.MonitorType {
			p.line("\t- locked ", o.String())
		}
	}
	p.frames(t.Stack[top:])
}

func (p printer) frames(frames []Frame) {
	for _, f := range frames {
		p.line("\tat ", f.String())
	}
}
