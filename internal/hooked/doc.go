// Package hooked builds tests on a standard library in which a synctest bubble can be
// run one goroutine at a time. It is the build behind package explore and jexplore.
//
// The toolchain's files are not changed. A build is given an overlay of three parts:
// copies of some of those files with one-line hooks (hooks.go), the code that the
// hooks call (_goroot), and the packages below this one. Those go into the standard
// library too, so that a module which has never heard of this one can be explored.
//
//   - engine runs schedules, and takes a finding from the search to its report;
//   - search chooses schedules, shrinks them and turns them into tokens;
//   - report writes a finding down;
//   - child runs one test again in a new process.
//
// The hooks decide nothing, and change seldom, since a change to them rebuilds
// everything. Files that use what the overlay adds have the build tag jthreads_hooked.
package hooked
