package goid

import (
	"runtime"
	"strings"
)

// RuntimeOwned reports whether the caller is one of the goroutines on which the
// runtime runs finalizers, cleanups, calls from C, or main. Those never exit,
// though [Stacks] omits them between callbacks.
func RuntimeOwned() bool {
	var few [64]uintptr
	pcs := few[:]
	n := runtime.Callers(0, pcs)
	for n == len(pcs) {
		pcs = make([]uintptr, 4*n)
		n = runtime.Callers(0, pcs)
	}
	// Every stack ends in runtime.goexit, below the function that it began with.
	first := runtime.FuncForPC(pcs[n-2] - 1).Name()
	return strings.HasPrefix(first, "runtime.") && first != "runtime.corostart"
}
