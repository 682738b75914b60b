package lockflow

import (
	"go/ast"
	"go/constant"
	"go/types"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/jthreads/jthreads/internal/vet/api"
)

// Outcomes is a set of what results can tell a caller.
type Outcomes uint8

// The outcomes.
const (
	Success Outcomes = 1 << iota // a nil error, or true
	Failure                      // an error, false, a negative number or nil
	Unclear
)

// outcome returns what the results of ret say.
func (f *function) outcome(ret *ast.ReturnStmt, known facts) Outcomes {
	results := f.signature.Results()
	if len(ret.Results) != results.Len() && len(ret.Results) != 0 {
		return Unclear
	}
	var verdicts, hints Outcomes // from errors and bools; from other results
	for i := range results.Len() {
		v, n := results.At(i), nameOf(results.At(i))
		var e ast.Expr
		if len(ret.Results) > 0 {
			e = ast.Unparen(ret.Results[i])
			n = f.name(e)
		}
		literal := f.info.Types[e]
		switch {
		case api.IsError(v.Type()):
			verdicts |= judge(literal.IsNil() || known.know(isNil(n), true), known.know(isNil(n), false) || f.makesError(e))
		case types.Identical(v.Type(), types.Typ[types.Bool]):
			if literal.Value != nil {
				known = known.with(n, constant.BoolVal(literal.Value))
			}
			verdicts |= judge(known.know(n, true), known.know(n, false))
		case literal.IsNil(), literal.Value != nil && literal.Value.Kind() == constant.Int && constant.Sign(literal.Value) < 0:
			hints = Failure
		}
	}
	switch {
	case verdicts&Failure != 0, verdicts == 0 && hints == Failure:
		return Failure
	case verdicts == Success && hints == 0:
		return Success
	}
	return Unclear
}

func judge(succeeded, failed bool) Outcomes {
	switch {
	case succeeded:
		return Success
	case failed:
		return Failure
	}
	return Unclear
}

// makesError reports whether e is an error that is surely not nil.
func (f *function) makesError(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.UnaryExpr, *ast.CompositeLit:
		return !types.IsInterface(f.info.TypeOf(e))
	case *ast.CallExpr:
		callee := typeutil.StaticCallee(f.info, e)
		return callee != nil && (callee.FullName() == "errors.New" || callee.FullName() == "fmt.Errorf")
	case *ast.SelectorExpr:
		return f.info.Selections[e] == nil // another package's sentinel
	case *ast.Ident:
		v, ok := f.info.Uses[e].(*types.Var)
		return ok && !isLocal(v)
	}
	return false
}
