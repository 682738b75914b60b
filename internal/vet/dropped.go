package vet

import (
	"go/ast"
	"go/types"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/passes/inspect"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/jthreads/jthreads/internal/vet/api"
)

var interrupt = check("interrupt", `report an interruptible call that is used as a statement

The call has cleared the flag, so the interrupt is lost with its error.`,
	inspect.Analyzer, dropped(api.Interrupt, "the error of %s is dropped, and any interrupt with it; handle it, or write %q if that is meant"))

var result = check("result", `report a call that can refuse and is used as a statement

The code goes on as if TryLock, TryAcquire, Offer, Execute or their kin had succeeded.`,
	inspect.Analyzer, dropped(api.Answer, "%s can refuse, and its answer is dropped; test it, or write %q if that is meant"))

// dropped reports the statements that are calls with the given result. The message
// takes the function, and the assignment that would discard its results.
func dropped(lost api.Result, message string) func(*analysis.Pass, reporter) {
	return func(pass *analysis.Pass, report reporter) {
		for stmt := range inspector.All[*ast.ExprStmt](pass.ResultOf[inspect.Analyzer].(*inspector.Inspector)) {
			call, ok := ast.Unparen(stmt.X).(*ast.CallExpr)
			if !ok {
				continue
			}
			if callee := typeutil.Callee(pass.TypesInfo, call); api.ResultOf(callee) == lost {
				blanks := strings.Repeat("_, ", callee.(*types.Func).Signature().Results().Len()-1) + "_ ="
				report(call.Pos(), message, types.ExprString(call.Fun), blanks)
			}
		}
	}
}
