package lockflow

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/cfg"

	"github.com/jthreads/jthreads/internal/vet/api"
)

// branches is what a function's graph does not say of its choices.
type branches struct {
	conditions map[ast.Node]ast.Expr // by the node that ends a block; for a case, with its tag
	lastCases  map[ast.Stmt]bool     // of each select with no default, which cannot pass them by
	repeated   map[name]bool         // the conditions that are worth remembering
}

func (f *function) findBranches() branches {
	b := branches{map[ast.Node]ast.Expr{}, map[ast.Stmt]bool{}, map[name]bool{}}
	for n := range ast.Preorder(f.syntax) {
		switch n := n.(type) {
		case *ast.IfStmt:
			b.conditions[n.Cond] = n.Cond
		case *ast.ForStmt:
			if n.Cond != nil {
				b.conditions[n.Cond] = n.Cond
			}
		case *ast.SwitchStmt:
			for _, clause := range n.Body.List {
				for _, e := range clause.(*ast.CaseClause).List {
					if b.conditions[e] = e; n.Tag != nil {
						b.conditions[e] = &ast.BinaryExpr{X: n.Tag, Op: token.EQL, Y: e}
					}
				}
			}
		case *ast.SelectStmt:
			isDefault := func(clause ast.Stmt) bool { return clause.(*ast.CommClause).Comm == nil }
			if cases := n.Body.List; len(cases) > 0 && !slices.ContainsFunc(cases, isDefault) {
				b.lastCases[cases[len(cases)-1]] = true
			}
		}
	}

	for _, condition := range b.conditions {
		f.eachTest(condition, func(test ast.Expr) {
			n, _ := f.canonical(test)
			_, seen := b.repeated[n]
			// A flag may have been set, and an error may be returned.
			b.repeated[n] = seen || f.isLocalFlagOrError(test)
		})
	}
	return b
}

// eachTest calls f for each of the tests that !, && and || join in condition.
func (f *function) eachTest(condition ast.Expr, visit func(ast.Expr)) {
	switch e := ast.Unparen(condition).(type) {
	case *ast.UnaryExpr:
		if e.Op == token.NOT {
			f.eachTest(e.X, visit)
			return
		}
	case *ast.BinaryExpr:
		if e.Op == token.LAND || e.Op == token.LOR {
			f.eachTest(e.X, visit)
			f.eachTest(e.Y, visit)
			return
		}
	}
	visit(ast.Unparen(condition))
}

func (f *function) isLocalFlagOrError(test ast.Expr) bool {
	if comparison, ok := test.(*ast.BinaryExpr); ok {
		return api.IsError(f.info.TypeOf(comparison.X)) && f.isStable(test)
	}
	return f.isStable(test)
}

// canonical returns the name of a condition, and what that is when test is true.
func (f *function) canonical(test ast.Expr) (condition name, holds bool) {
	e, ok := test.(*ast.BinaryExpr)
	if !ok {
		return f.name(test), true
	}
	x, op, y, holds := e.X, e.Op, e.Y, true
	switch op {
	case token.NEQ:
		op, holds = token.EQL, false
	case token.GEQ:
		op, holds = token.LSS, false
	case token.GTR:
		x, op, y = y, token.LSS, x
	case token.LEQ:
		x, op, y, holds = y, token.LSS, x, false
	}
	if op == token.EQL && f.info.Types[x].IsNil() {
		x, y = y, x
	}
	return f.name(&ast.BinaryExpr{X: x, Op: op, Y: y}), holds
}

// isStable reports whether only an assignment in the function can change test.
func (f *function) isStable(test ast.Expr) bool {
	if f.info.Types[test].Value != nil || f.info.Types[test].IsNil() {
		return true
	}
	switch e := ast.Unparen(test).(type) {
	case *ast.Ident:
		return isLocal(f.info.Uses[e])
	case *ast.BinaryExpr:
		return f.isStable(e.X) && f.isStable(e.Y)
	}
	return false
}

// branch returns where the paths go from b, which ends by testing condition.
func (t *Trace) branch(b *cfg.Block, condition ast.Expr, states []state) []point {
	// A field or a call may give another answer once the lock is held, as in
	// double-checked locking. It is trusted only to say whether to lock and unlock.
	guards := b.Succs[0].Kind != cfg.KindForBody && contains(b.Succs[0].Stmt, t.changedAt)
	yes, no := t.decide(condition, states, guards)
	return append(points(b.Succs[0], yes), points(b.Succs[1], no)...)
}

// decide returns the states in which condition is true, and those in which it is false.
func (t *Trace) decide(condition ast.Expr, states []state, trustAll bool) (yes, no []state) {
	if len(states) > maxStates {
		states = []state{lost}
	}
	condition = ast.Unparen(condition)
	switch e := condition.(type) {
	case *ast.UnaryExpr:
		if e.Op == token.NOT {
			no, yes = t.decide(e.X, states, trustAll)
			return yes, no
		}
	case *ast.BinaryExpr:
		switch e.Op {
		case token.LAND:
			first, no := t.decide(e.X, states, trustAll)
			yes, second := t.decide(e.Y, first, trustAll)
			return yes, append(no, second...)
		case token.LOR:
			yes, first := t.decide(e.X, states, trustAll)
			second, no := t.decide(e.Y, first, trustAll)
			return append(yes, second...), no
		}
	}
	for _, s := range states {
		ifTrue, ifFalse := t.test(condition, s, trustAll)
		yes, no = append(yes, ifTrue...), append(no, ifFalse...)
	}
	return yes, no
}

// test is decide for one test and one state.
func (t *Trace) test(test ast.Expr, s state, trustAll bool) (yes, no []state) {
	n, holds := t.canonical(test)
	if value := t.info.Types[test].Value; value != nil {
		return either(constant.BoolVal(value), []state{s}, nil)
	}
	if call := t.attempt(test); call != nil {
		s = t.operands(call, s)
		return []state{s.add(1)}, []state{s}
	}
	if e, ok := test.(*ast.BinaryExpr); ok && t.info.Types[e.Y].IsNil() && t.attempt(e.X) != nil {
		s = t.operands(t.attempt(e.X), s)
		return either(holds, []state{s.add(1)}, []state{s})
	}

	trusted := trustAll && !t.callsSomething(test) || t.isStable(test)
	if trusted && (s.facts.know(n, true) || s.facts.know(n, false)) {
		return either(s.facts.know(n, holds), []state{s}, nil)
	}
	if s = t.operand(test, s); trusted && t.branches.repeated[n] {
		return []state{s.with(n, holds)}, []state{s.with(n, !holds)}
	}
	return []state{s}, []state{s}
}

// either returns a and b, in that order if inOrder.
func either(inOrder bool, a, b []state) (first, second []state) {
	if inOrder {
		return a, b
	}
	return b, a
}

func (f *function) callsSomething(test ast.Expr) bool {
	for n := range ast.Preorder(test) {
		if call, ok := n.(*ast.CallExpr); ok {
			if _, builtin := f.callee(call.Fun).(*types.Builtin); !builtin {
				return true
			}
		}
	}
	return false
}
