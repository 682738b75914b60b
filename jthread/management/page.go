package management

import (
	"bufio"
	"cmp"
	_ "embed"
	"html/template"
	"io"
	"path"
	"strconv"
	"strings"
	"sync"
	"time"
)

var (
	//go:embed page.html
	pageSource string
	//go:embed page.js
	pageScript string
)

var pageTemplate = sync.OnceValue(func() *template.Template {
	script := func() template.JS { return template.JS(pageScript) }
	return template.Must(template.New("page").Funcs(template.FuncMap{"brief": brief, "script": script}).Parse(pageSource))
})

// WriteHTML writes a page that needs no other file and no network: the most contended
// locks, and a timeline of each thread's states.
//
// Java: the threads view of VisualVM or Mission Control.
func (r *Recording) WriteHTML(w io.Writer) error {
	buffered := bufio.NewWriter(w)
	return cmp.Or(pageTemplate().Execute(buffered, newPage(r.stopped("WriteHTML"))), buffered.Flush())
}

// A page is a history arranged for page.html.
type page struct {
	Start          time.Time
	Length         time.Duration
	Waits, Dropped int
	Locks          []*contendedLock // the worst
	OtherLocks     int
	Timeline       timeline
}

// A timeline is what page.js draws. Its times are nanoseconds into the recording, and
// its texts are indexes in Texts, where 0 is the empty one.
type timeline struct {
	Length, DroppedUntil time.Duration
	Texts                []string
	Rows                 []*row

	indexes map[string]int64
}

// A row is a thread. Each wait is its start, length, state, 1 if it is for a lock, and
// the texts of its object, owner and stack.
type row struct {
	ID         uint64
	Name       string
	Start, End time.Duration
	Waits      [][7]int64
}

func (t *timeline) text(s string) int64 {
	i, ok := t.indexes[s]
	if !ok {
		i = int64(len(t.Texts))
		t.Texts, t.indexes[s] = append(t.Texts, s), i
	}
	return i
}

const maxLocks = 10

func newPage(h *history) *page {
	p := &page{Start: h.start, Length: h.offset(h.until), Waits: len(h.waits), Dropped: h.dropped}
	t := &p.Timeline
	*t = timeline{Length: p.Length, DroppedUntil: h.offset(h.droppedUntil), Rows: []*row{}, indexes: map[string]int64{}}
	t.text("")

	rows, stacks := map[uint64]*row{}, map[*calls]int64{}
	for _, life := range h.threadsByID() {
		rows[life.threadID] = &row{life.threadID, life.threadName, h.offset(life.start), h.offset(life.end), [][7]int64{}}
		t.Rows = append(t.Rows, rows[life.threadID])
	}
	for _, w := range h.waits {
		if _, ok := stacks[w.calls]; !ok {
			stacks[w.calls] = t.text(w.calls.text())
		}
		var forLock int64
		if w.forLock {
			forLock = 1
		}
		r := rows[w.threadID]
		r.Waits = append(r.Waits, [7]int64{
			int64(h.offset(w.start)), int64(w.duration()), int64(w.state), forLock,
			t.text(w.objectName()), t.text(h.ownerName(w)), stacks[w.calls],
		})
	}

	locks := h.contendedLocks()
	p.Locks, p.OtherLocks = locks[:min(len(locks), maxLocks)], max(0, len(locks)-maxLocks)
	for _, l := range p.Locks {
		l.Text, l.Share = t.text(l.Object), 100*float64(l.Total)/float64(max(1, locks[0].Total))
	}
	return p
}

// text returns a line for each frame, without its directories.
func (c *calls) text() string {
	lines := make([]string, len(c.frames))
	for i, f := range c.frames {
		if lines[i] = f.String(); f.File != "" {
			lines[i] = shortName(f.Function) + "  " + path.Base(f.File) + ":" + strconv.Itoa(f.Line)
		}
	}
	return strings.Join(lines, "\n")
}

func shortName(function string) string { return function[strings.LastIndexByte(function, '/')+1:] }

// brief returns d to three figures.
func brief(d time.Duration) string {
	unit := time.Nanosecond
	for d/unit >= 1000 {
		unit *= 10
	}
	return d.Round(unit).String()
}
