package atomic

import (
	"runtime"
	"unsafe"
)

func exploreRead(p unsafe.Pointer)  { runtime.ExploreStep(runtime.ExploreRead, uintptr(p)) }
func exploreWrite(p unsafe.Pointer) { runtime.ExploreStep(runtime.ExploreWrite, uintptr(p)) }
