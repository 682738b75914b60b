// Package lockflow follows each monitor and lock along the paths of each function.
//
// It counts holds from the function's entry, remembers the conditions that are
// tested more than once, and applies a summary of each helper, from whatever
// package. A path on which it cannot tell what has become of the lock is lost, and
// nothing is concluded from it.
package lockflow

import (
	"go/ast"
	"go/types"
	"maps"
	"reflect"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/passes/ctrlflow"
	"golang.org/x/tools/go/analysis/passes/inspect"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/cfg"

	"github.com/jthreads/jthreads/internal/vet/api"
)

// Analyzer returns a *Trace for each function and each lock that it uses.
var Analyzer = &analysis.Analyzer{
	Name:       "lockflow",
	Doc:        "follow monitors and locks along the paths of each function",
	Requires:   []*analysis.Analyzer{inspect.Analyzer, ctrlflow.Analyzer},
	FactTypes:  []analysis.Fact{new(summary)},
	ResultType: reflect.TypeFor[[]*Trace](),
	Run:        run,
}

// A pkg is the package being analysed.
type pkg struct {
	namer
	pass     *analysis.Pass
	declared map[*types.Func]*function
	literals map[*ast.FuncLit]*function
}

// A function is a declaration or a literal.
type function struct {
	*pkg
	syntax    ast.Node
	object    *types.Func // nil for a literal
	outer     *function   // around a literal
	signature *types.Signature
	graph     *cfg.CFG

	begun      bool
	branches   branches
	traces     map[name]*Trace
	unreliable bool // see Trace.Unreliable
	summary    summary
}

func run(pass *analysis.Pass) (any, error) {
	var traces []*Trace
	if !usesLibrary(pass.Pkg, map[*types.Package]bool{}) {
		return traces, nil
	}
	root := pass.ResultOf[inspect.Analyzer].(*inspector.Inspector).Root()
	p := &pkg{newNamer(pass.TypesInfo, root), pass, map[*types.Func]*function{}, map[*ast.FuncLit]*function{}}
	for _, f := range p.collect(root, nil) {
		f.analyse()
		for _, lock := range slices.Sorted(maps.Keys(f.traces)) {
			traces = append(traces, f.traces[lock])
		}
		if f.object != nil && len(f.summary) > 0 {
			pass.ExportObjectFact(f.object, &f.summary)
		}
	}
	return traces, nil
}

func usesLibrary(p *types.Package, seen map[*types.Package]bool) bool {
	if seen[p] {
		return false
	}
	seen[p] = true
	return api.IsPublic(p.Path()) || slices.ContainsFunc(p.Imports(), func(p *types.Package) bool { return usesLibrary(p, seen) })
}

// collect registers and returns the functions under within, which is in outer.
func (p *pkg) collect(within inspector.Cursor, outer *function) []*function {
	var all []*function
	graphs := p.pass.ResultOf[ctrlflow.Analyzer].(*ctrlflow.CFGs)
	within.Inspect([]ast.Node{(*ast.FuncDecl)(nil), (*ast.FuncLit)(nil)}, func(at inspector.Cursor) bool {
		if at == within {
			return true
		}
		f := &function{pkg: p, syntax: at.Node(), outer: outer}
		switch n := at.Node().(type) {
		case *ast.FuncDecl:
			if n.Body == nil {
				return false
			}
			f.object = p.info.Defs[n.Name].(*types.Func)
			f.signature, f.graph = f.object.Signature(), graphs.FuncDecl(n)
			p.declared[f.object] = f
		case *ast.FuncLit:
			f.signature, f.graph = p.info.TypeOf(n).(*types.Signature), graphs.FuncLit(n)
			p.literals[n] = f
		}
		all = append(append(all, f), p.collect(at, f)...)
		return false
	})
	return all
}

// analyse traces f's locks, once. A recursive call finds an empty summary.
func (f *function) analyse() {
	if f.begun {
		return
	}
	f.begun = true
	f.findLocks()
	if len(f.traces) == 0 {
		return
	}
	f.branches = f.findBranches()
	for _, t := range f.traces {
		t.explore()
		f.unreliable = f.unreliable || t.least < 0
	}
	f.summarise()
}

// findLocks begins a Trace for each lock that a call in f or its literals affects.
func (f *function) findLocks() {
	f.traces = map[name]*Trace{}
	for n := range ast.Preorder(f.syntax) {
		if call, ok := n.(*ast.CallExpr); ok {
			for lock, e := range f.effects(call.Fun, call.Args) {
				if f.traces[lock] == nil {
					f.traces[lock] = newTrace(f, lock)
				}
				f.traces[lock].note(call, e)
			}
		}
	}
}
