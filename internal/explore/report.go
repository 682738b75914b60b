//go:build jthreads_explore

package explore

import (
	"cmp"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"text/tabwriter"

	"github.com/jthreads/jthreads/internal/prim"
)

// A report is the record of a replayed schedule. Finding source lines is slow,
// so a search has a nil report, whose methods do nothing.
type report struct {
	schedule schedule
	failure  string
	steps    []step

	names    [maxTasks]string
	waiting  [maxTasks]string // where each task's next step is
	accesses map[access]string
}

type step struct {
	task              int
	op, result, where string
}

type access struct {
	mark   *prim.Mark
	task   int
	effect prim.Effect
}

func (t *task) String() string { return cmp.Or(t.name, fmt.Sprint("goroutine ", t.index)) }

func (rep *report) arrive(t *task) {
	if rep != nil {
		rep.waiting[t.index] = where()
	}
}

func (rep *report) step(t *task) {
	if rep != nil {
		rep.steps = append(rep.steps, step{task: t.index, op: t.op, where: rep.waiting[t.index]})
	}
}

func (rep *report) result(text string) {
	if rep != nil {
		rep.steps[len(rep.steps)-1].result = text
	}
}

func (rep *report) synced(m *prim.Mark, effect prim.Effect, value uint64) {
	if rep == nil {
		return
	}
	verb := "is"
	if effect&prim.Write != 0 {
		verb = "<-"
	}
	rep.result(fmt.Sprintf("v%d %s %#x", m.Index, verb, value))
}

func (rep *report) accessed(m *prim.Mark, t *task, effect prim.Effect) {
	if rep == nil {
		return
	}
	if rep.accesses == nil {
		rep.accesses = map[access]string{}
	}
	rep.accesses[access{m, t.index, effect}] = where()
}

// race describes t's access to m, and the earlier one that it is not ordered after.
func (rep *report) race(m *prim.Mark, t *task, effect prim.Effect, other *task, earlier prim.Effect) string {
	if rep == nil {
		return ""
	}
	noun := map[prim.Effect]string{prim.Read: "read", prim.Write: "write"}
	return fmt.Sprintf("\n  %s by %v at %s\n  %s by %v at %s",
		noun[earlier], other, rep.accesses[access{m, other.index, earlier}], noun[effect], t, where())
}

// blocked describes the tasks that have not ended.
func (rep *report) blocked(tasks []task) string {
	var b strings.Builder
	for i := range tasks {
		if t := &tasks[i]; rep != nil && !t.ended {
			fmt.Fprintf(&b, "\n  %v is in %s at %s", t, t.op, rep.waiting[i])
		}
	}
	return b.String()
}

// nameTasks comes last, because a thread is named only when its body begins.
func (rep *report) nameTasks(tasks []task) {
	for i := 0; rep != nil && i < len(tasks); i++ {
		rep.names[i] = tasks[i].String()
	}
}

// String lists the last steps, and then the failure.
func (rep *report) String() string {
	const shown = 1000
	var b strings.Builder
	fmt.Fprintf(&b, "schedule %v\n", rep.schedule)
	w := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	for i := max(0, len(rep.steps)-shown); i < len(rep.steps); i++ {
		s := rep.steps[i]
		fmt.Fprintf(w, "%d\t%s\t%s\t%s\t%s\n", i, rep.names[s.task], s.op, s.result, s.where)
	}
	w.Flush()
	if rep.failure == "" {
		return b.String() + "passed"
	}
	return b.String() + "failed: " + rep.failure
}

// where names the caller's innermost frames in the library, and its line in the
// scenario.
func where() string {
	const libraryFrames = 3
	var pcs [64]uintptr
	var places []string
	frames := runtime.CallersFrames(pcs[:runtime.Callers(2, pcs[:])])
	for more := true; more; {
		var f runtime.Frame
		f, more = frames.Next()
		dir, inScenario := filepath.Base(filepath.Dir(f.File)), strings.HasSuffix(f.File, "_test.go")
		inLibrary := strings.Contains(f.Function, "/jthreads/") && dir != "prim" && dir != "explore"
		if inScenario || inLibrary && len(places) < libraryFrames {
			places = append(places, fmt.Sprintf("%s:%d", filepath.Base(f.File), f.Line))
		}
		more = more && !inScenario
	}
	return strings.Join(places, " < ")
}
