package api

import (
	"go/types"
	"iter"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"
	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/types/typeutil"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// exported yields pkg's functions, and the methods of its types, promoted ones too.
func exported(pkg *types.Package) iter.Seq[*types.Func] {
	var funcs []*types.Func
	for _, name := range pkg.Scope().Names() {
		switch obj := pkg.Scope().Lookup(name).(type) {
		case *types.Func:
			funcs = append(funcs, obj)
		case *types.TypeName:
			for _, method := range typeutil.IntuitiveMethodSet(obj.Type(), nil) {
				if obj.Exported() {
					funcs = append(funcs, method.Obj().(*types.Func))
				}
			}
		}
	}
	return slices.Values(slices.DeleteFunc(funcs, func(fn *types.Func) bool { return !fn.Exported() }))
}

func TestEveryCallThatReturnsABoolOrAnErrorIsListed(t *testing.T) {
	if testing.Short() {
		t.Skip("runs the go command")
	}
	pkgs, err := packages.Load(&packages.Config{Mode: packages.NeedName}, Module+"...")
	require.NoError(t, err)
	var public []string
	for _, pkg := range pkgs {
		if IsPublic(pkg.PkgPath) {
			public = append(public, pkg.PkgPath)
		} else if pkg.Name != "main" {
			assert.Contains(t, pkg.PkgPath, "/internal/", "IsPublic does not know this package")
		}
	}
	pkgs, err = packages.Load(&packages.Config{Mode: packages.NeedTypes}, public...)
	require.NoError(t, err)

	unused := maps.Clone(results)
	for _, pkg := range pkgs {
		require.Empty(t, pkg.Errors)
		for fn := range exported(pkg.Types) {
			if !reports(fn) {
				continue
			}
			c, known := Lookup(fn)
			assert.True(t, known || results[fn.Name()] == Optional, "%v is in a package that Lookup ignores", fn)
			assert.NotEqual(t, Unlisted, ResultOf(fn), "add %v to the table in results.go", fn)
			delete(unused, c.Name)
			delete(unused, c.Receiver+"."+c.Name)

			if returned := fn.Signature().Results(); ResultOf(fn) == Interrupt {
				assert.True(t, IsError(returned.At(returned.Len()-1).Type()), "%v cannot return an interrupt", fn)
			}
		}
	}
	assert.Empty(t, unused, "no such calls")
}
