// Package race tells the race detector which happens-before edges exist.
//
// The library's own atomics and locks would order goroutines that Java leaves
// unordered, and so hide users' races. Package prim conceals them between
// [Disable] and [Enable], and each promised edge is declared with an [Edge].
//
// The jthreads_unmasked build tag turns all of this off, so that the detector
// checks the library's own protocols instead.
package race
