// Package explore runs a test under thousands of schedules, to find the one that breaks
// it, explain it and replay it.
//
// [Test] is [testing/synctest.Test], many times over, with one goroutine running at a
// time in an order that it chooses. It controls this library, go statements, channels and
// select, packages sync, sync/atomic and context, timers, map order and the top-level
// functions of math/rand, in the test's code and in all that it imports. It does not see
// plain memory accesses, I/O, or goroutines that were started outside the body.
//
// Plain go test runs it, with or without -race. The first Test of a package builds that
// package's tests again, on a standard library with hooks, and the bodies run in that
// binary. The toolchain's own files are not changed.
//
// docs/exploring.md is the manual.
//
// Java: Lincheck's model checker, and Fray.
package explore
