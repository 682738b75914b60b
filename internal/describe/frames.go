// Package describe turns stacks and the objects of waits into the plain data that
// dumps and recordings show.
package describe

import (
	"runtime"
	"slices"
	"strings"
)

const module = "github.com/jthreads/jthreads/"

// A Frame is one call in a stack. It converts to a dump.Frame.
type Frame struct {
	Function string
	File     string
	Line     int
	Elided   int
}

// Visible removes this library's workings from a stack, in place. What is left
// begins with the user's own call, or with the public function that they called.
func Visible(stack []Frame) []Frame {
	top := 0
	for i, f := range stack {
		if f.helps() {
			continue
		}
		if !f.ours() || f.runsUserCode() {
			break
		}
		if f.public() {
			top = i
			break
		}
		if i > 0 && stack[i-1].helps() { // Even one that has called us back, as sync.Cond does.
			top = i
		}
	}
	return slices.DeleteFunc(stack[top:], Frame.internal)
}

// Calls returns the visible frames of a result of [runtime.Callers].
func Calls(pcs []uintptr) []Frame {
	var stack []Frame
	for frames, more := runtime.CallersFrames(pcs), len(pcs) > 0; more; {
		var f runtime.Frame
		if f, more = frames.Next(); f.Function != "runtime.goexit" && f.Function != "runtime.main" { // A trace has neither.
			stack = append(stack, Frame{Function: f.Function, File: f.File, Line: f.Line})
		}
	}
	return Visible(stack)
}

// Site returns the call by which a stack entered the library, or if there is none
// its innermost call. It returns the zero Frame for an empty stack.
func Site(stack []Frame) Frame {
	if len(stack) == 0 {
		return Frame{}
	}
	return stack[max(0, slices.IndexFunc(stack, func(f Frame) bool { return !f.ours() }))]
}

// helps reports whether f is in a standard package that the library's waits call.
func (f Frame) helps() bool {
	pkg, _, _ := strings.Cut(f.Function, ".")
	return strings.HasPrefix(pkg, "internal/") ||
		slices.Contains([]string{"runtime", "sync", "sync/atomic", "time", "context", "math/rand/v2"}, pkg)
}

// runsUserCode reports whether what f calls is the user's choice, even if it is
// a standard function such as WaitGroup.Wait.
func (f Frame) runsUserCode() bool {
	return f.Function == module+"internal/thread.(*Thread).runBody" || f.Function == module+"internal/thread.Interruptible"
}

// ours reports whether f is in the library, and not in its tests or examples.
func (f Frame) ours() bool {
	name, ok := strings.CutPrefix(f.Function, module)
	return ok && !strings.HasPrefix(name, "examples/") && !strings.HasSuffix(f.File, "_test.go")
}

func (f Frame) internal() bool { return strings.HasPrefix(f.Function, module+"internal/") && f.ours() }

// public reports whether f, which is ours, is a function that users can call.
func (f Frame) public() bool {
	_, name, _ := strings.Cut(f.Function[len(module):], ".")
	for part := range strings.SplitSeq(strings.ReplaceAll(name, "[...]", ""), ".") {
		if part = strings.TrimLeft(part, "(*"); part == "" || part[0] < 'A' || part[0] > 'Z' {
			return false
		}
	}
	return !f.internal()
}
