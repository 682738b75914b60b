package lockflow

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/cfg"
)

// A Trace is what one function does with one lock.
type Trace struct {
	Lock   string // as a message should call it
	Unlock string // the function that releases it

	Exits          []Exit // of the paths that are not lost
	ReleasesInLoop bool   // a loop takes it, releases it and goes round again

	*function
	lock        name
	takenAt     []token.Pos            // the calls that take it
	changedAt   []token.Pos            // those that take or release it
	least, most int                    // of the holds that a return leaves
	lost        bool                   // on some path that returns
	released    map[*ast.CallExpr]bool // before a call that needs a hold, on every path
	heldAround  map[ast.Node]bool      // the literals that are made while it may be held
}

// An Exit is one way to reach a return.
type Exit struct {
	Pos     token.Pos
	Holds   int  // after the deferred calls
	Locked  bool // the path has taken the lock
	Outcome Outcomes
}

func newTrace(f *function, lock name) *Trace {
	return &Trace{function: f, lock: lock, released: map[*ast.CallExpr]bool{}, heldAround: map[ast.Node]bool{}}
}

// note records a call in the function that has an effect on the lock.
func (t *Trace) note(call *ast.CallExpr, e effect) {
	takes := e.Holds > 0 || e.Kind == tries
	if takes || e.Holds < 0 {
		t.changedAt = append(t.changedAt, call.Pos())
	}
	called := types.ExprString(call.Fun)
	if takes {
		t.takenAt = append(t.takenAt, call.Pos())
		if t.Lock == "" {
			t.Lock = "the lock that " + called + " takes"
			if method, ok := call.Fun.(*ast.SelectorExpr); ok && t.lock.within(t.name(method.X)) && strings.Contains(method.Sel.Name, "Lock") {
				t.Lock = types.ExprString(method.X)
			}
		}
	} else if e.Holds < 0 {
		t.Unlock = cmp.Or(t.Unlock, called)
	}
}

// Function returns the function's name, or "" for a literal.
func (t *Trace) Function() string {
	if t.object == nil {
		return ""
	}
	return t.object.Name()
}

// Unreliable reports whether some path of the function releases a lock that it has
// not taken. That may be this lock by another name, or two conditions may be linked
// in a way that was not seen, so the exits may be wrong.
func (t *Trace) Unreliable() bool { return t.unreliable }

// Unheld returns the calls that need a hold where every path has released them all.
func (t *Trace) Unheld() []*ast.CallExpr {
	for f := t.function; f.outer != nil; f = f.outer {
		if around := f.outer.traces[t.lock]; around != nil && around.heldAround[f.syntax] {
			return nil
		}
	}
	var calls []*ast.CallExpr
	for call, released := range t.released {
		if released {
			calls = append(calls, call)
		}
	}
	slices.SortFunc(calls, func(a, b *ast.CallExpr) int { return cmp.Compare(a.Pos(), b.Pos()) })
	return calls
}

// A point is a state at the start of a block.
type point struct {
	block *cfg.Block
	state
}

// maxStates, for each block, bounds the work on a function with many conditions.
const maxStates = 64

// explore follows every path through the function.
func (t *Trace) explore() {
	seen, states := map[point]bool{}, map[*cfg.Block]int{}
	for todo := []point{{block: t.graph.Blocks[0]}}; len(todo) > 0; {
		p := todo[0]
		if todo = todo[1:]; !seen[p] && states[p.block] >= maxStates {
			p.state = lost
		}
		if !seen[p] {
			seen[p] = true
			states[p.block]++
			todo = append(todo, t.through(p.block, p.state)...)
		}
	}
}

// through returns where the paths go that enter b in the state s.
func (t *Trace) through(b *cfg.Block, s state) []point {
	switch b.Kind {
	case cfg.KindSelectAfterCase:
		if t.branches.lastCases[b.Stmt] {
			return nil
		}
	case cfg.KindForBody, cfg.KindRangeBody:
		t.ReleasesInLoop = t.ReleasesInLoop || s.locked && s.onReturn() == 0 && contains(b.Stmt, t.takenAt)
		targets, _ := assignment(b.Stmt)
		s = t.change(targets, s)
	}

	states := []state{s}
	for _, n := range b.Nodes {
		if condition, ok := t.branches.conditions[n]; ok {
			return t.branch(b, condition, states)
		}
		var next []state
		for _, s := range states {
			next = append(next, t.step(n, s)...)
		}
		if states = next; len(states) > maxStates {
			states = []state{lost}
		}
	}
	var next []point
	for _, succ := range b.Succs {
		next = append(next, points(succ, states)...)
	}
	return next
}

func points(b *cfg.Block, states []state) []point {
	points := make([]point, len(states))
	for i, s := range states {
		points[i] = point{b, s}
	}
	return points
}

func contains(n ast.Node, positions []token.Pos) bool {
	return slices.ContainsFunc(positions, func(pos token.Pos) bool { return n.Pos() <= pos && pos < n.End() })
}

// exit records a path that has reached ret, whose results were computed from before.
func (t *Trace) exit(ret *ast.ReturnStmt, before facts, s state) {
	if s.lost {
		t.lost = true
		return
	}
	if len(t.Exits) == 0 && t.least == 0 {
		t.least, t.most = s.onReturn(), s.onReturn()
	}
	t.least, t.most = min(t.least, s.onReturn()), max(t.most, s.onReturn())
	t.Exits = append(t.Exits, Exit{ret.Pos(), s.onReturn(), s.locked, t.outcome(ret, before)})
}
