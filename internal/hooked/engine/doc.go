// Package engine explores a test. It is compiled only as part of the hooked standard
// library, whose additions to packages runtime and testing it uses.
//
// A run executes one schedule. The test's goroutine, the root, resumes one goroutine
// of the bubble at a time. Before each operation that goroutine calls the run, which
// decides whether this is a step, and if so who takes the next. No two parts of this
// code ever run at once, so it has no locks.
package engine
