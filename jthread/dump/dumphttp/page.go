package dumphttp

import (
	"bufio"
	"cmp"
	_ "embed"
	"html/template"
	"io"
	"slices"
	"strings"

	"github.com/jthreads/jthreads/internal/describe"
	"github.com/jthreads/jthreads/jthread/dump"
	"github.com/jthreads/jthreads/status"
)

//go:embed page.html
var pageSource string

var pageTemplate = template.Must(template.New("page").Parse(pageSource))

// A page is a snapshot arranged for page.html.
type page struct {
	*dump.Snapshot
	Deadlocks, JoinCycles [][]*row
	Abandoned             []*row // their owners have ended
	Groups                []*group
}

// A group is the threads with one state and one stack.
type group struct {
	State status.State
	Stack string
	Rows  []*row
}

// A row is a thread, linked to the one in its way.
type row struct {
	*dump.Thread
	Anchor int
	Owner  *row
}

var verbs = map[dump.WaitKind]string{
	dump.WaitEnter:   "waits to enter",
	dump.WaitReenter: "waits to re-enter",
	dump.WaitNotify:  "waits to be notified on",
	dump.WaitLock:    "waits to lock",
	dump.WaitPark:    "is parked on",
}

// Verb says how r waits. It is empty for a join, whose object is its Owner.
func (r *row) Verb() string { return verbs[r.Wait.Kind] }

// ShortName is how r is named beside each of its waiters, who can be thousands.
func (r *row) ShortName() string {
	const longest = 60
	runes := 0
	for i := range r.Name {
		if runes++; runes > longest {
			return r.Name[:i] + "…"
		}
	}
	return r.Name
}

// stateOrder puts first the states that explain a hang.
var stateOrder = map[status.State]int{status.Blocked: 0, status.Runnable: 1, status.Waiting: 2, status.TimedWaiting: 3}

func writePage(s *dump.Snapshot, w io.Writer) error {
	buffered := bufio.NewWriter(w)
	return cmp.Or(pageTemplate.Execute(buffered, newPage(s)), buffered.Flush())
}

func newPage(s *dump.Snapshot) page {
	rows, byGoroutine := make([]*row, len(s.Threads)), map[uint64]*row{}
	for i := range s.Threads {
		rows[i] = &row{Thread: &s.Threads[i], Anchor: i}
		byGoroutine[rows[i].Goroutine] = rows[i]
	}
	delete(byGoroutine, 0) // An Owner of 0 is nobody, not a thread that has yet to run.

	p := page{
		Snapshot:   s,
		Deadlocks:  members(s.Deadlocks, byGoroutine),
		JoinCycles: members(s.JoinCycles, byGoroutine),
		Groups:     grouped(rows),
	}
	for _, r := range rows {
		if r.Wait == nil {
			continue
		}
		r.Owner = byGoroutine[r.Wait.Owner]
		if r.Wait.OwnerEnded && describe.Object(r.Wait.Object).NeedsItsOwner() {
			p.Abandoned = append(p.Abandoned, r)
		}
	}
	return p
}

func members(cycles [][]uint64, byGoroutine map[uint64]*row) [][]*row {
	rows := make([][]*row, len(cycles))
	for i, cycle := range cycles {
		for _, g := range cycle {
			rows[i] = append(rows[i], byGoroutine[g])
		}
	}
	return rows
}

// grouped returns the groups by state, and within a state the largest first.
func grouped(rows []*row) []*group {
	type key struct {
		state status.State
		stack string
	}
	var groups []*group
	found := map[key]*group{}
	for _, r := range rows {
		lines := make([]string, len(r.Stack))
		for i, f := range r.Stack {
			lines[i] = f.String()
		}
		k := key{r.State, strings.Join(lines, "\n")}
		if found[k] == nil {
			found[k] = &group{State: k.state, Stack: k.stack}
			groups = append(groups, found[k])
		}
		found[k].Rows = append(found[k].Rows, r)
	}
	slices.SortStableFunc(groups, func(a, b *group) int {
		return cmp.Or(stateOrder[a.State]-stateOrder[b.State], len(b.Rows)-len(a.Rows))
	})
	return groups
}
