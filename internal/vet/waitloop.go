package vet

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/passes/inspect"
	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/jthreads/jthreads/internal/vet/api"
)

var waitLoop = check("waitloop", `report a wait on a monitor or condition that is in no loop

The notification may have come already, and another thread may change the state
before the waiter has its lock again.`,
	inspect.Analyzer, func(pass *analysis.Pass, report reporter) {
		for at := range pass.ResultOf[inspect.Analyzer].(*inspector.Inspector).Root().Preorder((*ast.CallExpr)(nil)) {
			if callAt(pass.TypesInfo, at).IsWait() && !startedOrDeferred(at) && !inLoop(pass.TypesInfo, at) {
				call := at.Node().(*ast.CallExpr)
				report(call.Pos(), "%s is in no loop, so what it waits for may not hold when it returns; write \"for !condition { ... }\" around it",
					types.ExprString(call.Fun))
			}
		}
	})

// callAt returns the library's call at the cursor, or the zero Call.
func callAt(info *types.Info, at inspector.Cursor) api.Call {
	c, _ := api.Lookup(typeutil.Callee(info, at.Node().(*ast.CallExpr)))
	return c
}

func startedOrDeferred(call inspector.Cursor) bool {
	kind, _ := call.ParentEdge()
	return kind == edge.GoStmt_Call || kind == edge.DeferStmt_Call
}

// inLoop reports whether the node's function can come back to it.
func inLoop(info *types.Info, node inspector.Cursor) bool {
	for at := range node.Enclosing() {
		switch kind, _ := at.ParentEdge(); kind {
		case edge.ForStmt_Cond, edge.ForStmt_Post, edge.ForStmt_Body, edge.RangeStmt_Body:
			return true
		case edge.FuncDecl_Body:
			return jumpsBackOver(info, at, node.Node().Pos())
		case edge.FuncLit_Body:
			if jumpsBackOver(info, at, node.Node().Pos()) {
				return true
			}
			if role, _ := at.Parent().ParentEdge(); role != edge.CallExpr_Args || !callAt(info, at.Parent().Parent()).IsSynchronized() {
				return false
			}
		}
	}
	return false
}

// jumpsBackOver reports whether body has a goto after pos to a label before it.
func jumpsBackOver(info *types.Info, body inspector.Cursor, pos token.Pos) bool {
	for at := range body.Preorder((*ast.BranchStmt)(nil)) {
		if jump := at.Node().(*ast.BranchStmt); jump.Tok == token.GOTO && info.Uses[jump.Label].Pos() < pos && pos < jump.Pos() {
			return true
		}
	}
	return false
}
