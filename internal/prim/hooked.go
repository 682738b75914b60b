//go:build jthreads_hooked

package prim

// hooked is true in the build of package explore, where goroutines take turns.
const hooked = true
