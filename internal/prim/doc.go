// Package prim holds the shared variables, locks and blocking operations that
// the rest of the library is built from. They come in three builds:
//
//   - Normally they are the standard library's, and cost nothing extra.
//   - Under the race detector they order nothing that it can see, so they hide
//     no race of the user's; see package race.
//   - Under the jthreads_explore tag each one yields to a scheduler, which runs
//     the library through every interleaving.
//
// Library code shares memory and blocks only through this package.
package prim
