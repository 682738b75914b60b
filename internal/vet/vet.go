// Package vet holds the checks of jvet. Each would rather miss a fault than raise a
// false alarm.
package vet

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
)

// Checks are all of them.
var Checks = []*analysis.Analyzer{interrupt, result, waitLoop, lockLeak, unheld}

// A reporter reports one finding of a check.
type reporter func(at token.Pos, format string, args ...any)

// check makes an analyzer whose messages start with its name, and heed ignore comments.
func check(name, doc string, needs *analysis.Analyzer, run func(*analysis.Pass, reporter)) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name:     name,
		Doc:      doc,
		Requires: []*analysis.Analyzer{needs},
		Run: func(pass *analysis.Pass) (any, error) {
			run(pass, func(at token.Pos, format string, args ...any) {
				if !ignored(pass, name, at) {
					pass.Report(analysis.Diagnostic{Pos: at, Category: name, Message: name + ": " + fmt.Sprintf(format, args...)})
				}
			})
			return nil, nil
		},
	}
}

// ignored reports whether a comment "//jvet:ignore check,check why" covers at. It
// does if it is on that line or the one before, or before the package clause.
func ignored(pass *analysis.Pass, check string, at token.Pos) bool {
	file := pass.Files[slices.IndexFunc(pass.Files, func(f *ast.File) bool { return f.FileStart <= at && at <= f.FileEnd })]
	lines := pass.Fset.File(at)
	for _, group := range file.Comments {
		for _, comment := range group.List {
			rest, ok := strings.CutPrefix(comment.Text, "//jvet:ignore ")
			if checks, _, _ := strings.Cut(rest, " "); !ok || !slices.Contains(strings.Split(checks, ","), check) {
				continue
			}
			if above := lines.Line(at) - lines.Line(comment.Pos()); above == 0 || above == 1 || comment.Pos() < file.Package {
				return true
			}
		}
	}
	return false
}
