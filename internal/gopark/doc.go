// Package gopark links to the runtime's gopark and goready. It is the only
// package that uses go:linkname, and is empty on a version of Go that it has not
// been checked against.
//
// To admit a new version, confirm in its runtime that
//
//   - both functions keep their signatures (go.dev/issue/67401 promises that);
//   - park_m calls commit on the system stack once the goroutine is waiting, and
//     runs the goroutine again if that reports false;
//   - nothing takes a goroutine that waits for sync.Cond to have a sudog;
//
// then widen the constraints here and in package park, and run make test and
// make stress on it. The tests of package park check the two reasons.
package gopark
