package lockflow

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/jthreads/jthreads/internal/vet/api"
)

// An effect is what a call does to one lock.
type effect struct {
	Kind  effectKind
	Holds int // how many it adds; if that varies, the least
}

type effectKind uint8

const (
	always      effectKind = iota // it adds Holds
	varies                        // it adds Holds or more, or the caller may act on how many there are
	tries                         // it adds one if its results say so
	synchronize                   // it holds the lock while it calls its argument
	needsHold                     // it panics without one
)

// A summary is a function's effects, in terms of its parameters. It leaves out the
// locks whose holds end as they began.
type summary map[name]effect

// AFact implements analysis.Fact.
func (*summary) AFact() {}

// GobEncode uses JSON, which sorts keys: a fact must always encode the same.
func (s *summary) GobEncode() ([]byte, error) { return json.Marshal(s) }

// GobDecode undoes GobEncode.
func (s *summary) GobDecode(data []byte) error { return json.Unmarshal(data, s) }

// someLock stands in a summary for the locks that the caller cannot name.
const someLock name = "{?}"

// maxSummary keeps summaries from doubling with each level of calls.
const maxSummary = 32

func parameter(i int) name { return name(fmt.Sprintf("{$%d}", i)) }

func (f *function) summarise() {
	var own []*types.Var
	if recv := f.signature.Recv(); recv != nil {
		own = append(own, recv)
	}
	var renaming []string
	for i, v := range slices.AppendSeq(own, f.signature.Params().Variables()) {
		renaming = append(renaming, string(nameOf(v)), string(parameter(i)))
	}
	rename := strings.NewReplacer(renaming...)

	f.summary = summary{}
	locks, unnamed := false, false
	for lock, t := range f.traces {
		e := effect{always, t.least}
		if t.lost || t.least != t.most || t.most > 0 && f.unreliable {
			e.Kind = varies
		}
		locks = locks || t.most > 0
		switch lock = name(rename.Replace(string(lock))); {
		case e == effect{}:
		case lock == someLock, f.object != nil && lock.has(localMark), len(f.traces) > maxSummary:
			unnamed = unnamed || e.Holds < 0
		default:
			f.summary[lock] = e
		}
	}
	if unnamed && !locks { // Otherwise it probably released what it took.
		f.summary[someLock] = effect{varies, -1}
	}
}

// callee returns the function, method or variable that a call of fun calls, if it
// has a name.
func (p *pkg) callee(fun ast.Expr) types.Object {
	return typeutil.Callee(p.info, &ast.CallExpr{Fun: p.resolve(fun)})
}

// libraryCall returns the call of the library that fun is, if it is one.
func (p *pkg) libraryCall(fun ast.Expr) (api.Call, bool) {
	// The interface locks.Lock has two of its methods from sync.Locker.
	if method, ok := p.resolve(fun).(*ast.SelectorExpr); ok && api.TypeName(p.info.TypeOf(method.X)) == "Lock" {
		return api.Call{Receiver: "Lock", Name: method.Sel.Name}, true
	}
	return api.Lookup(p.callee(fun))
}

// effects returns what a call of fun with args does.
func (p *pkg) effects(fun ast.Expr, args []ast.Expr) summary {
	var actual []name
	if method, ok := p.resolve(fun).(*ast.SelectorExpr); ok {
		if s := p.info.Selections[method]; s != nil && s.Kind() == types.MethodVal {
			actual = append(actual, p.receiver(method))
		}
	}
	formal := p.summaryOf(fun)
	effects := summary{}
	for _, arg := range args {
		actual = append(actual, p.name(arg))
	}
	for lock, e := range formal {
		for i, arg := range actual {
			lock = name(strings.ReplaceAll(string(lock), string(parameter(i)), string(arg)))
		}
		effects[lock] = e
	}
	for _, arg := range p.handedOver(fun, args) {
		for _, lock := range []name{p.name(arg), p.name(arg) + readLock} {
			if _, known := effects[lock]; !known {
				effects[lock] = effect{Kind: varies}
			}
		}
	}
	return effects
}

// handedOver returns the arguments that are locks, and go where no summary follows them.
func (p *pkg) handedOver(fun ast.Expr, args []ast.Expr) []ast.Expr {
	var locks []ast.Expr
	signature, _ := p.info.TypeOf(fun).Underlying().(*types.Signature)
	for i, arg := range args {
		if !isLock(p.info.TypeOf(arg)) {
			continue
		}
		if signature == nil || !p.isStatic(fun) || i >= signature.Params().Len() || !isLock(signature.Params().At(i).Type()) {
			locks = append(locks, arg)
		}
	}
	return locks
}

func isLock(t types.Type) bool { return api.IsLock(api.TypeName(t)) }

// isStatic reports whether it is known what code a call of fun runs.
func (p *pkg) isStatic(fun ast.Expr) bool {
	_, literal := p.resolve(fun).(*ast.FuncLit)
	return literal || typeutil.StaticCallee(p.info, &ast.CallExpr{Fun: p.resolve(fun)}) != nil
}

func (p *pkg) summaryOf(fun ast.Expr) summary {
	var f *function
	if literal, ok := p.resolve(fun).(*ast.FuncLit); ok {
		f = p.literals[literal]
	} else if callee, ok := p.callee(fun).(*types.Func); ok {
		if c, _ := p.libraryCall(fun); api.IsLock(c.Receiver) {
			return builtIn(c)
		}
		if f = p.declared[callee.Origin()]; f == nil {
			var imported summary
			p.pass.ImportObjectFact(callee.Origin(), &imported)
			return imported
		}
	} else {
		return nil
	}
	f.analyse()
	return f.summary
}

// builtIn returns the summary of a method of a monitor or lock.
func builtIn(c api.Call) summary {
	lock, method := parameter(0), c.Name
	for _, read := range []string{"RLock", "RUnlock"} {
		if strings.Contains(method, read) {
			lock, method = lock+readLock, strings.Replace(method, read, read[1:], 1)
		}
	}
	switch {
	case method == "Lock":
		return summary{lock: {always, 1}}
	case method == "Unlock":
		return summary{lock: {always, -1}}
	case method == "HoldsLock", method == "IsHeldByCurrentThread", method == "HoldCount", method == "Locker":
		return summary{lock: {Kind: varies}}
	case method == "ReadHoldCount":
		return summary{lock + readLock: {Kind: varies}}
	case strings.HasPrefix(method, "Lock"), strings.HasPrefix(method, "TryLock"):
		return summary{lock: {Kind: tries}}
	case c.IsSynchronized():
		return summary{lock: {Kind: synchronize}}
	case c.IsWait(), strings.HasPrefix(method, "Notify"):
		return summary{lock: {Kind: needsHold}}
	}
	return nil
}
