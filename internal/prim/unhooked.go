//go:build !jthreads_hooked

package prim

const hooked = false
