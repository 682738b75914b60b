package lockflow

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/jthreads/jthreads/internal/vet/api"
)

// A name spells an expression so that two spellings of one lock or condition are
// equal: embedded fields are written out, aliases are followed, and & and * are
// left out. Each variable and field is in braces, so that one name is part of
// another just if its expression is.
//
//	{s#120}.{accounts}[{i#131}].{mu}    s.accounts[i].mu, with where s and i are declared
//	{main.registry}.{rw}/read           the read lock of a package's variable
//	{$0}.{mu}                           in a summary, of the first parameter
type name string

const (
	readLock  name = "/read"
	localMark name = "#"
)

func (n name) has(part name) bool { return strings.Contains(string(n), string(part)) }

// within reports whether n is outer or is reached from it.
func (n name) within(outer name) bool { return strings.HasPrefix(string(n), string(outer)) }

type namer struct {
	info *types.Info
	// aliases holds the value of each local variable that only stands for a
	// function or an address, and is never changed.
	aliases map[types.Object]ast.Expr
}

func newNamer(info *types.Info, root inspector.Cursor) namer {
	nm := namer{info, map[types.Object]ast.Expr{}}
	changed := map[types.Object]bool{}
	for at := range root.Preorder((*ast.AssignStmt)(nil), (*ast.ValueSpec)(nil), (*ast.UnaryExpr)(nil), (*ast.RangeStmt)(nil)) {
		targets, values := assignment(at.Node())
		if address, ok := at.Node().(*ast.UnaryExpr); ok && address.Op == token.AND {
			targets = []ast.Expr{address.X}
		}
		for i, target := range targets {
			id, _ := ast.Unparen(target).(*ast.Ident)
			if v := info.Defs[id]; v == nil {
				changed[info.Uses[id]] = true
			} else if len(values) == len(targets) && isLocal(v) && nm.canStandFor(v, values[i]) {
				nm.aliases[v] = values[i]
			}
		}
	}
	for v, value := range nm.aliases {
		// A copy of a variable that changes is no alias of it.
		if id, _ := ast.Unparen(value).(*ast.Ident); changed[v] || id != nil && changed[info.Uses[id]] {
			delete(nm.aliases, v)
		}
	}
	return nm
}

// assignment returns what n assigns to, and the values if it has them.
func assignment(n ast.Node) (targets, values []ast.Expr) {
	switch n := n.(type) {
	case *ast.AssignStmt:
		return n.Lhs, n.Rhs
	case *ast.IncDecStmt:
		return []ast.Expr{n.X}, nil
	case *ast.ValueSpec:
		for _, id := range n.Names {
			targets = append(targets, id)
		}
		return targets, n.Values
	case *ast.RangeStmt:
		for _, target := range []ast.Expr{n.Key, n.Value} {
			if target != nil {
				targets = append(targets, target)
			}
		}
	}
	return targets, nil
}

func isLocal(v types.Object) bool { return v.Pkg() != nil && v.Parent() != v.Pkg().Scope() }

func (nm namer) canStandFor(v types.Object, value ast.Expr) bool {
	_, isFunc := v.Type().Underlying().(*types.Signature)
	_, isPointer := v.Type().Underlying().(*types.Pointer)
	isLock := api.IsLock(api.TypeName(v.Type()))
	switch value := ast.Unparen(value).(type) {
	case *ast.FuncLit:
		return true
	case *ast.SelectorExpr:
		return isFunc || isLock
	case *ast.Ident:
		return isFunc || isPointer || isLock
	case *ast.UnaryExpr:
		_, fresh := value.X.(*ast.CompositeLit)
		return value.Op == token.AND && !fresh && (isPointer || isLock)
	case *ast.CallExpr:
		return isLock && nm.readLockOf(value) != nil
	}
	return false
}

// resolve returns what e stands for.
func (nm namer) resolve(e ast.Expr) ast.Expr {
	e = ast.Unparen(e)
	if id, ok := e.(*ast.Ident); ok && nm.aliases[nm.info.Uses[id]] != nil {
		return nm.resolve(nm.aliases[nm.info.Uses[id]])
	}
	return e
}

// readLockOf returns l.ReadLock if call calls it, and otherwise nil.
func (nm namer) readLockOf(call *ast.CallExpr) *ast.SelectorExpr {
	if c, _ := api.Lookup(typeutil.Callee(nm.info, call)); c.Name != "ReadLock" {
		return nil
	}
	method, _ := ast.Unparen(call.Fun).(*ast.SelectorExpr)
	return method
}

func (nm namer) name(e ast.Expr) name {
	e = nm.resolve(e)
	if value := nm.info.Types[e].Value; value != nil {
		return name(fmt.Sprintf("{=%x}", value.ExactString())) // Hexadecimal hides its punctuation.
	}
	switch e := e.(type) {
	case *ast.Ident:
		if obj := nm.info.ObjectOf(e); obj != nil {
			return nameOf(obj)
		}
	case *ast.SelectorExpr:
		if nm.info.Selections[e] == nil {
			return nm.name(e.Sel)
		}
		return nm.receiver(e) + name(".{"+e.Sel.Name+"}")
	case *ast.StarExpr:
		return nm.name(e.X)
	case *ast.UnaryExpr:
		if e.Op == token.AND {
			return nm.name(e.X)
		}
	case *ast.IndexExpr:
		return nm.name(e.X) + "[" + nm.name(e.Index) + "]"
	case *ast.BinaryExpr:
		return "<" + nm.name(e.X) + name(e.Op.String()) + nm.name(e.Y) + ">"
	case *ast.CallExpr:
		if method := nm.readLockOf(e); method != nil {
			return nm.receiver(method) + readLock
		}
		n := "(" + nm.name(e.Fun)
		for _, arg := range e.Args {
			n += nm.name(arg)
		}
		return n + ")"
	}
	return name(fmt.Sprintf("{%s%d}", localMark, e.Pos())) // like no other
}

func nameOf(obj types.Object) name {
	switch {
	case obj.Pkg() == nil:
		return name("{" + obj.Name() + "}")
	case isLocal(obj):
		return name(fmt.Sprintf("{%s%s%d}", obj.Name(), localMark, obj.Pos()))
	}
	return name("{" + obj.Pkg().Path() + "." + obj.Name() + "}")
}

// receiver names what e selects from, through any embedded fields.
func (nm namer) receiver(e *ast.SelectorExpr) name {
	n, selection := nm.name(e.X), nm.info.Selections[e]
	t, path := selection.Recv(), selection.Index()
	for _, i := range path[:len(path)-1] {
		if p, ok := t.Underlying().(*types.Pointer); ok {
			t = p.Elem()
		}
		field := t.Underlying().(*types.Struct).Field(i)
		n, t = n+name(".{"+field.Name()+"}"), field.Type()
	}
	return n
}
