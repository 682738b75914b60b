package packaging

import (
	"fmt"
	"go/parser"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/packages"
)

func read(t *testing.T, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func submatches(pattern, text string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

func codeSpans(text string) []string { return submatches("`([^`]+)`", text) }

// portingTable returns the rows of the look-up table, each with its Java and its Go.
func portingTable(t *testing.T) (rows [][2]string) {
	_, section, _ := strings.Cut(read(t, root, "docs", "porting.md"), "\n## Java to Go\n")
	section, _, _ = strings.Cut(section, "\n## ")
	for _, row := range submatches(`(?m)^\|(.*)\|$`, section) {
		java, answer, _ := strings.Cut(row, "|")
		rows = append(rows, [2]string{strings.TrimSpace(java), strings.TrimSpace(answer)})
	}
	require.NotEmpty(t, rows)
	return rows
}

// java-calls.tsv lists the threading methods that 26 Java libraries call, with how many
// libraries and classes call each.
func TestPortingTableAnswersEveryJavaMethod(t *testing.T) {
	construction := regexp.MustCompile(`^(new|extends|implements) ([\w.]+)(.*)`)
	var types, answered []string
	for _, row := range portingTable(t) {
		if strings.HasPrefix(row[0], "**") {
			types = codeSpans(row[0])
			continue
		}
		require.NotEmpty(t, row[1], row[0])
		for _, method := range codeSpans(row[0]) {
			if m := construction.FindStringSubmatch(method); m != nil && m[1] == "new" {
				answered = append(answered, m[2]+".<init>"+m[3])
			} else if m != nil {
				answered = append(answered, m[2]+".<extends>")
			}
			for _, name := range types {
				answered = append(answered, name+"."+method)
			}
		}
	}
	methods := submatches(`(?m)^(\S+)\t\d+\t\d+$`, read(t, "testdata", "java-calls.tsv"))
	require.Greater(t, len(methods), 400)
	assert.Empty(t, slices.DeleteFunc(methods, func(method string) bool { return slices.Contains(answered, method) }))
}

func TestGoOfThePortingTableCompiles(t *testing.T) {
	if testing.Short() {
		t.Skip("runs the go command")
	}
	file, err := filepath.Abs(filepath.Join("testdata", "porting", "scope.go"))
	require.NoError(t, err)
	source := read(t, file)
	for _, row := range portingTable(t) {
		for _, code := range codeSpans(row[1]) {
			if _, err := parser.ParseExpr(code); err == nil {
				code = "(" + code + ")" // A type can then stand alone.
			}
			source += fmt.Sprintf("func _() { %s }\n", code)
		}
	}
	loaded, err := packages.Load(&packages.Config{
		Mode: packages.NeedTypes | packages.NeedSyntax | packages.NeedImports, Overlay: map[string][]byte{file: []byte(source)},
	}, "./testdata/porting")
	require.NoError(t, err)

	// The table has values and types where a program would have statements.
	harmless, lines := regexp.MustCompile(`is not used$|is not an expression$|^declared and not used`), strings.Split(source, "\n")
	require.NotEmpty(t, loaded[0].TypeErrors)
	for _, e := range loaded[0].TypeErrors {
		assert.Regexp(t, harmless, e.Msg, lines[e.Fset.Position(e.Pos).Line-1])
	}
	for _, e := range loaded[0].Errors {
		assert.NotEqual(t, packages.ParseError, e.Kind, e)
	}
}

func TestEachRecipeIsAnExample(t *testing.T) {
	examples := read(t, root, "jthread", "concurrent", "recipes_example_test.go")
	recipes := submatches("(?s)```go\n(.*?)```", read(t, root, "docs", "recipes.md"))
	require.Len(t, recipes, strings.Count(examples, "\nfunc Example"))
	for _, recipe := range recipes {
		assert.Contains(t, examples, recipe)
	}
}
