// Package api is what jvet knows of this library's public calls.
package api

import (
	"go/types"
	"strings"
)

// Module is the prefix of the library's import paths.
const Module = "github.com/jthreads/jthreads/"

// IsPublic reports whether path names a package that users import.
func IsPublic(path string) bool {
	rest, ours := strings.CutPrefix(path, Module)
	top, _, _ := strings.Cut(rest, "/")
	return ours && !strings.HasSuffix(rest, "_test") &&
		(top == "jthread" || top == "monitor" || top == "locksupport" || top == "status")
}

// A Call is an exported function or method of the library.
type Call struct {
	Receiver string // the name of its type, or "" for a function
	Name     string
}

// Lookup returns the Call that obj is, if it is one.
func Lookup(obj types.Object) (Call, bool) {
	fn, ok := obj.(*types.Func)
	if !ok || !fn.Exported() || fn.Pkg() == nil || !IsPublic(fn.Pkg().Path()) {
		return Call{}, false
	}
	c := Call{Name: fn.Name()}
	if recv := fn.Signature().Recv(); recv != nil {
		c.Receiver = TypeName(recv.Type())
	}
	return c, true
}

// TypeName returns the name of t, or of what it points to, if that is a type of
// the library, and otherwise "".
func TypeName(t types.Type) string {
	if p, ok := types.Unalias(t).(*types.Pointer); ok {
		t = p.Elem()
	}
	if n, ok := types.Unalias(t).(*types.Named); ok && n.Obj().Pkg() != nil && IsPublic(n.Obj().Pkg().Path()) {
		return n.Obj().Name()
	}
	return ""
}

// IsLock reports whether the named type is a monitor or a lock.
func IsLock(typeName string) bool {
	return typeName == "Monitor" || typeName == "ReentrantLock" || typeName == "ReentrantRWLock" || typeName == "Lock"
}

// IsWait reports whether c waits on a monitor or a condition.
func (c Call) IsWait() bool {
	return c.Receiver == "Monitor" && strings.HasPrefix(c.Name, "Wait") ||
		c.Receiver == "Condition" && strings.HasPrefix(c.Name, "Await")
}

// IsSynchronized reports whether c is Monitor.Synchronized.
func (c Call) IsSynchronized() bool { return c == Call{"Monitor", "Synchronized"} }
