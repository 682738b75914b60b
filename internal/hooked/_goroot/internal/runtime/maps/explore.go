package maps

import _ "unsafe" // for go:linkname

// exploreSeed is runtime.ExploreSeed.
//
//go:linkname exploreSeed
func exploreSeed() uint64
