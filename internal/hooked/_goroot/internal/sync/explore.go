package sync

import "runtime"

func exploring() bool     { return runtime.Exploring() }
func exploreSeed() uint64 { return runtime.ExploreSeed() }
