package lockflow

import (
	"go/ast"
	"go/constant"
	"go/types"
	"regexp"

	"github.com/jthreads/jthreads/internal/vet/api"
)

// step returns the states that can follow s once n has run.
func (t *Trace) step(n ast.Node, s state) []state {
	switch n := n.(type) {
	case *ast.AssignStmt, *ast.ValueSpec, *ast.IncDecStmt:
		return t.assign(n, s)
	case *ast.GoStmt: // Another goroutine has holds of its own.
	case *ast.DeferStmt:
		s = t.operands(n.Call, s)
		switch e := t.effects(n.Call.Fun, n.Call.Args)[t.lock]; {
		case e.Kind == varies, e.Kind == tries, t.mayUnlock(n.Call):
			s = t.lose(e, s)
		default:
			s.deferred += e.Holds
		}
	case *ast.ReturnStmt:
		before := s.facts
		s.facts = "" // Returning the result of an attempt is no test of it.
		for _, result := range n.Results {
			s = t.value(result, s)
		}
		t.exit(n, before, s)
		return nil
	default:
		s = t.value(n, s)
	}
	return []state{s.checked()}
}

func (t *Trace) assign(n ast.Node, s state) []state {
	targets, values := assignment(n)
	if len(values) == 1 {
		if call := t.attempt(values[0]); call != nil {
			return t.assignAttempt(targets, t.change(targets, t.operands(call, s)))
		}
	}
	for i, value := range values {
		if id, ok := targets[i].(*ast.Ident); !ok || t.aliases[t.info.Defs[id]] == nil {
			s = t.value(value, s)
		}
	}
	s = t.change(targets, s)
	for i, target := range targets {
		if field, ok := target.(*ast.SelectorExpr); ok && s.mayHold() && holdFlag.MatchString(field.Sel.Name) {
			return []state{lost} // Another function will see the flag, and unlock.
		}
		if !t.branches.repeated[t.name(target)] {
			continue
		}
		if _, declared := n.(*ast.ValueSpec); declared && len(values) == 0 {
			s = s.with(t.name(target), false)
		} else if len(values) == len(targets) && t.info.Types[values[i]].Value != nil {
			s = s.with(t.name(target), constant.BoolVal(t.info.Types[values[i]].Value))
		}
	}
	return []state{s}
}

// change returns s once the targets have new values.
func (t *Trace) change(targets []ast.Expr, s state) state {
	for _, target := range targets {
		if id, ok := target.(*ast.Ident); ok && t.aliases[t.info.Defs[id]] != nil {
			continue
		}
		changed := t.name(target)
		s.facts = s.facts.without(changed)
		if s = t.operand(target, s); t.lock.has(changed) { // The name now means another lock.
			if s.lost || s.onReturn() != 0 {
				return t.lose(effect{Holds: min(s.onReturn(), 0)}, state{})
			}
			s = state{facts: s.facts}
		}
	}
	return s
}

// attempt returns e if it is a call that may fail to take the lock, and otherwise nil.
func (t *Trace) attempt(e ast.Expr) *ast.CallExpr {
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok && t.effects(call.Fun, call.Args)[t.lock].Kind == tries {
		return call
	}
	return nil
}

// assignAttempt returns the states after an attempt has succeeded and failed, whose
// results are a bool, an error or both.
func (t *Trace) assignAttempt(results []ast.Expr, s state) []state {
	took, failed := s.add(1), s
	for _, result := range results {
		v := t.name(result)
		if took = took.with(tellsOfHold(v), true); t.info.TypeOf(result) == nil {
			continue // It is blank.
		}
		if !api.IsError(t.info.TypeOf(result)) {
			took, failed = took.with(v, true), failed.with(v, false)
		} else if took = took.with(isNil(v), true); len(results) == 1 {
			failed = failed.with(isNil(v), false)
		}
	}
	return []state{took, failed}
}

// value returns s once n has been evaluated, and its value has gone somewhere that
// is not followed.
func (t *Trace) value(n ast.Node, s state) state {
	ast.Inspect(n, func(n ast.Node) bool {
		switch e := n.(type) {
		case *ast.CallExpr:
			s = t.call(e, s)
		case *ast.BinaryExpr:
			s = t.operand(e.Y, t.operand(e.X, s))
		case *ast.Ident, *ast.SelectorExpr, *ast.IndexExpr, *ast.FuncLit:
			s = t.operand(e.(ast.Expr), s)
			if n := t.name(e.(ast.Expr)); t.lock == n || t.lock == n+readLock || t.lock.within(n) && s.mayHold() {
				s = lost
			}
		default:
			return true
		}
		return false
	})
	return s
}

// operand is value for an expression that is only looked into or passed to a call.
func (t *Trace) operand(e ast.Expr, s state) state {
	if typ := t.info.TypeOf(e); typ != nil {
		if _, isFunc := typ.Underlying().(*types.Signature); isFunc {
			if later := t.effects(e, nil)[t.lock]; later.Holds != 0 || later.Kind == varies || later.Kind == tries {
				s = t.lose(later, s) // Nobody knows when it will be called.
			}
		}
	}
	return t.parts(e, s)
}

// parts evaluates what e is made of.
func (t *Trace) parts(e ast.Expr, s state) state {
	if literal, ok := t.resolve(e).(*ast.FuncLit); ok {
		t.heldAround[literal] = t.heldAround[literal] || s.mayHold()
		return s
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		if s.facts.know(tellsOfHold(t.name(e)), true) {
			return lost // It is being tested in a way that is not understood.
		}
		return s
	case *ast.SelectorExpr:
		return t.operand(e.X, s)
	case *ast.IndexExpr:
		return t.operand(e.Index, t.operand(e.X, s))
	case *ast.StarExpr:
		return t.operand(e.X, s)
	case *ast.UnaryExpr:
		return t.operand(e.X, s)
	}
	return t.value(e, s)
}

// operands evaluates the function and the arguments of a call.
func (t *Trace) operands(call *ast.CallExpr, s state) state {
	s = t.parts(call.Fun, s)
	builtin, _ := t.callee(call.Fun).(*types.Builtin)
	for _, arg := range call.Args {
		if t.isStatic(call.Fun) || builtin != nil && builtin.Name() != "append" {
			s = t.operand(arg, s)
		} else {
			s = t.value(arg, s)
		}
	}
	return s
}

func (t *Trace) call(call *ast.CallExpr, s state) state {
	e := t.effects(call.Fun, call.Args)[t.lock]
	if e.Kind == synchronize {
		if t.operands(call, s.add(1)).lost {
			return lost
		}
		s.released = true
		return s
	}
	s = t.operands(call, s)
	switch {
	case e.Kind == varies, e.Kind == tries, t.mayUnlock(call) && s.mayHold():
		return t.lose(e, s)
	case e.Kind == needsHold:
		soFar, seen := t.released[call]
		t.released[call] = (soFar || !seen) && s.released && !s.mayHold()
	}
	return s.add(e.Holds)
}

// lose gives up on a path at a call whose effect is e or more.
func (t *Trace) lose(e effect, s state) state {
	if !s.lost && e.Holds < 0 {
		t.least = min(t.least, s.onReturn()+e.Holds)
	}
	return lost
}

// Some code shows only by its names that it deals with a lock.
var (
	unlocker = regexp.MustCompile(`(?i)unlock|release`)
	holdFlag = regexp.MustCompile(`^(hold|holding|held|locked)$|(Hold|Holding|Held|Locked)$`)
)

// mayUnlock reports whether call runs unknown code with a telling name.
func (t *Trace) mayUnlock(call *ast.CallExpr) bool {
	callee := t.callee(call.Fun)
	_, known := t.libraryCall(call.Fun)
	return callee != nil && !known && !t.isStatic(call.Fun) && unlocker.MatchString(callee.Name())
}
